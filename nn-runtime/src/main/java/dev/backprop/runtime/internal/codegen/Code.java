package dev.backprop.runtime.internal.codegen;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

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
  final GeneratorAdapter out;
  final Target target;

  Code(Program program, GeneratorAdapter out, Target target) {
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
    Type array = Type.getType(wide ? double[].class : float[].class);
    return new Buffer(
        slot,
        local(array, object(slot, array)),
        wide ? Type.DOUBLE_TYPE : Type.FLOAT_TYPE,
        Index.of(0));
  }

  /** A row, only to be read, of the {@code double[][]} in a slot of the object arguments. */
  public Buffer row(int slot, Index number) {
    Type array = Type.getType(double[].class);
    return new Buffer(
        slot,
        local(
            array,
            () -> {
              object(slot, Type.getType(double[][].class)).run();
              number.emit(out);
              out.arrayLoad(array);
            }),
        Type.DOUBLE_TYPE,
        Index.of(0));
  }

  /** An element of the {@code int[]} in a slot of the object arguments. */
  public Index lookUp(int slot, Index position) {
    return element(object(slot, Type.getType(int[].class)), position);
  }

  /** The argument in a slot of the integers. */
  public Index integer(int slot) {
    return element(() -> out.loadArg(INTEGERS), Index.of(slot));
  }

  /** The argument in a slot of the numbers, in every lane. */
  public Real number(int slot) {
    return let(
        spread(() -> {
          out.loadArg(NUMBERS);
          out.push(slot);
          out.arrayLoad(Type.DOUBLE_TYPE);
          out.cast(Type.DOUBLE_TYPE, target.element());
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
    return new Real(this, () -> out.getStatic(Program.SELF, field, target.real()));
  }

  public Real constant(double value) {
    return spread(() -> {
      if (target.isDouble()) {
        out.push(value);
      } else {
        out.push((float) value);
      }
    });
  }

  /** Calls a method from doubles to a double on the object in a slot. For scalar code only. */
  public Function<List<Real>, Real> method(int slot, Class<?> owner, String name) {
    Type type = Type.getType(owner);
    int receiver = local(type, object(slot, type));
    return arguments ->
        new Real(
            this,
            () -> {
              out.loadLocal(receiver);
              for (Real argument : arguments) {
                argument.emit();
                out.cast(target.element(), Type.DOUBLE_TYPE);
              }
              out.invokeInterface(
                  type, new Method(name, "(" + "D".repeat(arguments.size()) + ")D"));
              out.cast(Type.DOUBLE_TYPE, target.element());
            });
  }

  /** Evaluates now, once. */
  public Real let(Real value) {
    return variable(value).get();
  }

  /** Evaluates now, once. */
  public Index let(Index value) {
    return value.isConstant() ? value : indexIn(local(Type.INT_TYPE, () -> value.emit(out)));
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
    int counter = local(Type.INT_TYPE, () -> from.emit(out));
    Label done = out.newLabel();
    Label again = out.mark();
    out.loadLocal(counter);
    limit.emit(out);
    out.ifICmp(GeneratorAdapter.GE, done);
    body.accept(indexIn(counter));
    out.iinc(counter, step);
    out.goTo(again);
    out.mark(done);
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
    Method part =
        program.part(inner ->
            body.accept(
                new Code(program, inner, target), Index.computed(to -> to.loadArg(PART_ARGUMENT))));
    out.loadArgs(OBJECTS, PART_ARGUMENT);
    argument.emit(out);
    out.invokeStatic(Program.SELF, part);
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
          out.invokeStatic(
              target.real(),
              new Method(
                  "broadcast", target.real(), new Type[] {Target.SPECIES, target.element()}));
        });
  }

  void pushSpecies() {
    out.getStatic(target.real(), "SPECIES_" + target.vectorBits(), Target.SPECIES);
  }

  void pushOperator(String name, String kind) {
    out.getStatic(
        Target.vectorApi("VectorOperators"), name, Target.vectorApi("VectorOperators$" + kind));
  }

  void invoke(Type owner, String name, Type result, Type... arguments) {
    out.invokeVirtual(owner, new Method(name, result, arguments));
  }

  int local(Type type, Runnable value) {
    value.run();
    int local = out.newLocal(type);
    out.storeLocal(local);
    return local;
  }

  private static Index indexIn(int local) {
    return Index.computed(to -> to.loadLocal(local));
  }

  private Index element(Runnable array, Index position) {
    return indexIn(
        local(
            Type.INT_TYPE,
            () -> {
              array.run();
              position.emit(out);
              out.arrayLoad(Type.INT_TYPE);
            }));
  }

  private Runnable object(int slot, Type type) {
    return () -> {
      out.loadArg(OBJECTS);
      out.push(slot);
      out.arrayLoad(Type.getType(Object.class));
      out.checkCast(type);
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
      return new Real(Code.this, () -> out.loadLocal(local));
    }

    public void set(Real value) {
      value.emit();
      out.storeLocal(local);
    }
  }
}
