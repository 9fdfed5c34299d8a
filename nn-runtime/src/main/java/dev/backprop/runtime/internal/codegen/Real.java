package dev.backprop.runtime.internal.codegen;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.util.Arrays;

/** A floating-point expression, with one value in each lane. Every operation is exactly rounded. */
public final class Real {
  private static final ClassDesc MATH = ClassDesc.of(Math.class.getName());

  final Code code;
  private final Runnable emitter;

  Real(Code code, Runnable emitter) {
    this.code = code;
    this.emitter = emitter;
  }

  public Real plus(Real other) {
    return arithmetic("add", Opcode.FADD, Opcode.DADD, other);
  }

  public Real plus(double value) {
    return plus(code.coefficient(value));
  }

  public Real minus(Real other) {
    return arithmetic("sub", Opcode.FSUB, Opcode.DSUB, other);
  }

  public Real times(Real other) {
    return arithmetic("mul", Opcode.FMUL, Opcode.DMUL, other);
  }

  public Real times(double value) {
    return times(code.coefficient(value));
  }

  public Real over(Real other) {
    return arithmetic("div", Opcode.FDIV, Opcode.DDIV, other);
  }

  /** This times {@code factor} plus {@code addend}; in one rounding where the processor can. */
  public Real timesPlus(Real factor, Real addend) {
    return code.target.fused() ? function("fma", factor, addend) : times(factor).plus(addend);
  }

  public Real min(Real other) {
    return function("min", other);
  }

  public Real max(Real other) {
    return function("max", other);
  }

  public Real abs() {
    return function("abs");
  }

  public Real negated() {
    return code.target.isVector() ? function("neg") : then(() -> operate(Opcode.FNEG, Opcode.DNEG));
  }

  public Real sqrt() {
    if (code.target.isVector()) {
      return function("sqrt");
    }
    return then(() -> {
      code.convert(code.target.element(), CD_double);
      code.invokeStatic(MATH, "sqrt", CD_double, CD_double);
      code.convert(CD_double, code.target.element());
    });
  }

  /** In each lane, {@code then} if this is less than {@code other}, and else {@code otherwise}. */
  public Real ifLess(Real other, Real then, Real otherwise) {
    return select("LT", Opcode.IFLT, other, then, otherwise);
  }

  /** As {@link #ifLess}, with a tie giving {@code then}. */
  public Real ifAtMost(Real other, Real then, Real otherwise) {
    return select("LE", Opcode.IFLE, other, then, otherwise);
  }

  /** The IEEE 754 bits. */
  public Bits bits() {
    Target target = code.target;
    return new Bits(
        code,
        () -> {
          emit();
          if (target.isVector()) {
            code.invoke(
                target.real(),
                target.isDouble() ? "reinterpretAsLongs" : "reinterpretAsInts",
                target.integral());
          } else {
            String name = target.isDouble() ? "doubleToRawLongBits" : "floatToRawIntBits";
            code.invokeStatic(target.box(), name, target.integral(), target.element());
          }
        });
  }

  /** The first lanes as a vector of another view's precision. */
  Real convertedTo(Code other) {
    if (other.target.equals(code.target)) {
      return this;
    }
    return new Real(
        other,
        () -> {
          emit();
          code.pushOperator(other.target.isDouble() ? "F2D" : "D2F", "Conversion");
          other.pushSpecies();
          code.out.loadConstant(0);
          code.invoke(
              code.target.real(),
              "convertShape",
              Target.VECTOR,
              Target.vectorApi("VectorOperators$Conversion"),
              Target.SPECIES,
              CD_int);
          code.out.checkcast(other.target.real());
        });
  }

  void emit() {
    emitter.run();
  }

  private Real then(Runnable step) {
    return new Real(
        code,
        () -> {
          emit();
          step.run();
        });
  }

  private void operate(Opcode onFloats, Opcode onDoubles) {
    code.out.with(OperatorInstruction.of(code.target.isDouble() ? onDoubles : onFloats));
  }

  private Real arithmetic(String method, Opcode onFloats, Opcode onDoubles, Real other) {
    if (code.target.isVector()) {
      return function(method, other);
    }
    return then(() -> {
      other.emit();
      operate(onFloats, onDoubles);
    });
  }

  /** A method that has the same name on a vector as in {@link Math}. */
  private Real function(String name, Real... others) {
    Target target = code.target;
    return then(() -> {
      for (Real other : others) {
        other.emit();
      }
      ClassDesc[] arguments = new ClassDesc[target.isVector() ? others.length : others.length + 1];
      Arrays.fill(arguments, target.isVector() ? Target.VECTOR : target.element());
      if (target.isVector()) {
        code.invoke(target.real(), name, target.real(), arguments);
      } else {
        code.invokeStatic(MATH, name, target.element(), arguments);
      }
    });
  }

  private Real select(String operator, Opcode comparison, Real other, Real then, Real otherwise) {
    Target target = code.target;
    CodeBuilder out = code.out;
    if (target.isVector()) {
      return otherwise.then(() -> {
        then.emit();
        emit();
        code.pushOperator(operator, "Comparison");
        other.emit();
        code.invoke(
            target.real(),
            "compare",
            Target.MASK,
            Target.vectorApi("VectorOperators$Comparison"),
            Target.VECTOR);
        code.invoke(target.real(), "blend", target.real(), Target.VECTOR, Target.MASK);
      });
    }
    return then(() -> {
      Label holds = out.newLabel();
      Label done = out.newLabel();
      other.emit();
      // These count NaN as the greater, so that nothing holds of it.
      operate(Opcode.FCMPG, Opcode.DCMPG);
      out.branch(comparison, holds);
      otherwise.emit();
      out.goto_(done);
      out.labelBinding(holds);
      then.emit();
      out.labelBinding(done);
    });
  }
}
