package dev.backprop.runtime.internal.codegen;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The body of a method being generated. Statements are emitted as they are called. An expression
 * ({@link Real}, {@link Index}) is emitted wherever it is used, so pass one that is used twice
 * through {@code let}.
 */
public final class Code {
  private static final int OBJECTS = 0;
  private static final int INTEGERS = 1;
  private static final int NUMBERS = 2;
  private static final int PART_ARGUMENT = 3;

  final Program program;
  final CodeBuilder out;
  final Target target;

  Code(Program program, CodeBuilder out, Target target) {
    this.program = program;
    this.out = out;
    this.target = target;
  }

  public Target target() {
    return target;
  }

  /** The number of elements that a {@link Real} holds. */
  public int lanes() {
    return target.lanes();
  }

  /** A view of the same method in which a {@link Real} is a single number. */
  public Code scalar() {
    return scalar(target.precision());
  }

  /** As {@link #scalar()}, computing in the given precision. */
  public Code scalar(Precision precision) {
    return new Code(program, out, new Target(precision, 0, target.fused()));
  }

  /** The array, of the target's precision, in a slot of the object arguments. */
  public Buffer buffer(int slot) {
    return buffer(slot, target.precision());
  }

  /** An array of any precision. Only scalar code converts between the two. */
  public Buffer buffer(int slot, Precision precision) {
    boolean wide = precision == Precision.FLOAT64;
    ClassDesc element = wide ? CD_double : CD_float;
    ClassDesc array = element.arrayType();
    return new Buffer(slot, local(array, object(slot, array)), element, Index.of(0));
  }

  /** A row, only to be read, of the {@code double[][]} in a slot of the object arguments. */
  public Buffer row(int slot, Index number) {
    ClassDesc array = CD_double.arrayType();
    return new Buffer(
        slot,
        local(
            array,
            () -> {
              object(slot, array.arrayType()).run();
              number.emit(out);
              out.aaload();
            }),
        CD_double,
        Index.of(0));
  }

  /** An element of the {@code int[]} in a slot of the object arguments. */
  public Index lookUp(int slot, Index position) {
    return element(object(slot, CD_int.arrayType()), position);
  }

  /** The argument in a slot of the integers. */
  public Index integer(int slot) {
    return element(() -> out.aload(out.parameterSlot(INTEGERS)), Index.of(slot));
  }

  /** The argument in a slot of the numbers, in every lane. */
  public Real number(int slot) {
    return let(
        spread(() -> {
          out.aload(out.parameterSlot(NUMBERS));
          out.loadConstant(slot);
          out.daload();
          convert(CD_double, target.element());
        }));
  }

  /**
   * As {@link #constant}, at less cost to the JIT, for formulas. It must not start a {@link
   * Variable}: one that holds an object at first stays boxed throughout its loop.
   */
  Real coefficient(double value) {
    if (!target.isVector()) {
      return constant(value);
    }
    String field = program.constant(target, value);
    return new Real(this, () -> out.getstatic(Program.SELF, field, target.real()));
  }

  public Real constant(double value) {
    return spread(() -> {
      if (target.isDouble()) {
        out.loadConstant(value);
      } else {
        out.loadConstant((float) value);
      }
    });
  }

  /** Calls a method from doubles to a double on the object in a slot. For scalar code only. */
  public Function<List<Real>, Real> method(int slot, Class<?> owner, String name) {
    ClassDesc type = ClassDesc.of(owner.getName());
    int receiver = local(type, object(slot, type));
    return arguments ->
        new Real(
            this,
            () -> {
              out.aload(receiver);
              for (Real argument : arguments) {
                argument.emit();
                convert(target.element(), CD_double);
              }
              out.invokeinterface(
                  type,
                  name,
                  MethodTypeDesc.of(CD_double, Collections.nCopies(arguments.size(), CD_double)));
              convert(CD_double, target.element());
            });
  }

  /** Evaluates now, once. */
  public Real let(Real value) {
    return variable(value).get();
  }

  /** Evaluates now, once. */
  public Index let(Index value) {
    return value.isConstant() ? value : indexIn(local(CD_int, () -> value.emit(out)));
  }

  public Variable variable(Real initial) {
    return new Variable(local(target.real(), initial::emit));
  }

  /** Runs the body for {@code from}, {@code from + step} and so on, while below {@code to}. */
  public void loop(Index from, Index to, int step, Consumer<Index> body) {
    if (from.isConstant() && to.isConstant() && to.constant() - from.constant() <= step) {
      if (from.constant() < to.constant()) {
        body.accept(from);
      }
      return;
    }
    Index limit = let(to);
    int counter = local(CD_int, () -> from.emit(out));
    Label done = out.newLabel();
    Label again = out.newBoundLabel();
    out.iload(counter);
    limit.emit(out);
    out.if_icmpge(done);
    body.accept(indexIn(counter));
    out.iinc(counter, step);
    out.goto_(again);
    out.labelBinding(done);
  }

  /** Runs the body at the start of each vector that covers {@code count} elements. */
  public void eachVector(Index count, Consumer<Index> body) {
    loop(Index.of(0), count, lanes(), body);
  }

  /**
   * Runs the body as a method of its own, which receives one index and shares no other local. It
   * may hold up to {@link HotSpot#MAX_PART_CALLS} vector operations.
   */
  public void part(Index argument, BiConsumer<Code, Index> body) {
    String part =
        program.part(inner ->
            body.accept(
                new Code(program, inner, target),
                Index.computed(to -> to.iload(to.parameterSlot(PART_ARGUMENT)))));
    for (int parameter = OBJECTS; parameter < PART_ARGUMENT; parameter++) {
      out.aload(out.parameterSlot(parameter));
    }
    argument.emit(out);
    out.invokestatic(Program.SELF, part, Program.PART);
  }

  /** One number in every lane. */
  Real spread(Runnable element) {
    if (!target.isVector()) {
      return new Real(this, element);
    }
    return new Real(
        this,
        () -> {
          pushSpecies();
          element.run();
          invokeStatic(target.real(), "broadcast", target.real(), Target.SPECIES, target.element());
        });
  }

  void pushSpecies() {
    out.getstatic(target.real(), "SPECIES_" + target.vectorBits(), Target.SPECIES);
  }

  void pushOperator(String name, String kind) {
    out.getstatic(
        Target.vectorApi("VectorOperators"), name, Target.vectorApi("VectorOperators$" + kind));
  }

  /** Calls a method of a vector. */
  void invoke(ClassDesc owner, String name, ClassDesc result, ClassDesc... arguments) {
    program.countVectorCall(out);
    out.invokevirtual(owner, name, MethodTypeDesc.of(result, arguments));
  }

  void invokeStatic(ClassDesc owner, String name, ClassDesc result, ClassDesc... arguments) {
    if (target.isVector()) {
      program.countVectorCall(out);
    }
    out.invokestatic(owner, name, MethodTypeDesc.of(result, arguments));
  }

  void convert(ClassDesc from, ClassDesc to) {
    if (!from.equals(to)) {
      out.conversion(TypeKind.from(from), TypeKind.from(to));
    }
  }

  int local(ClassDesc type, Runnable value) {
    value.run();
    int local = out.allocateLocal(TypeKind.from(type));
    out.storeLocal(TypeKind.from(type), local);
    return local;
  }

  private static Index indexIn(int local) {
    return Index.computed(to -> to.iload(local));
  }

  private Index element(Runnable array, Index position) {
    return indexIn(
        local(
            CD_int,
            () -> {
              array.run();
              position.emit(out);
              out.iaload();
            }));
  }

  private Runnable object(int slot, ClassDesc type) {
    return () -> {
      out.aload(out.parameterSlot(OBJECTS));
      out.loadConstant(slot);
      out.aaload();
      out.checkcast(type);
    };
  }

  /** A local that can be assigned again, such as an accumulator. */
  public final class Variable {
    private final int local;

    private Variable(int local) {
      this.local = local;
    }

    /** Its value at the place where the expression is used. */
    public Real get() {
      return new Real(Code.this, () -> out.loadLocal(TypeKind.from(target.real()), local));
    }

    public void set(Real value) {
      value.emit();
      out.storeLocal(TypeKind.from(target.real()), local);
    }
  }
}
