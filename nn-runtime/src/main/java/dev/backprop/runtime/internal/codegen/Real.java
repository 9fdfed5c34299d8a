package dev.backprop.runtime.internal.codegen;

import java.util.Arrays;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/** A floating-point expression, with one value in each lane. Every operation is exactly rounded. */
public final class Real {
  private static final Type MATH = Type.getType(Math.class);

  final Code code;
  private final Runnable emitter;

  Real(Code code, Runnable emitter) {
    this.code = code;
    this.emitter = emitter;
  }

  public Real plus(Real other) {
    return arithmetic("add", GeneratorAdapter.ADD, other);
  }

  public Real plus(double value) {
    return plus(code.coefficient(value));
  }

  public Real minus(Real other) {
    return arithmetic("sub", GeneratorAdapter.SUB, other);
  }

  public Real times(Real other) {
    return arithmetic("mul", GeneratorAdapter.MUL, other);
  }

  public Real times(double value) {
    return times(code.coefficient(value));
  }

  public Real over(Real other) {
    return arithmetic("div", GeneratorAdapter.DIV, other);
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
    return code.target.isVector()
        ? function("neg")
        : then(() -> code.out.math(GeneratorAdapter.NEG, code.target.element()));
  }

  public Real sqrt() {
    if (code.target.isVector()) {
      return function("sqrt");
    }
    return then(() -> {
      code.out.cast(code.target.element(), Type.DOUBLE_TYPE);
      code.out.invokeStatic(MATH, new Method("sqrt", "(D)D"));
      code.out.cast(Type.DOUBLE_TYPE, code.target.element());
    });
  }

  /** In each lane, {@code then} if this is less than {@code other}, and else {@code otherwise}. */
  public Real ifLess(Real other, Real then, Real otherwise) {
    return select("LT", GeneratorAdapter.LT, other, then, otherwise);
  }

  /** As {@link #ifLess}, with a tie giving {@code then}. */
  public Real ifAtMost(Real other, Real then, Real otherwise) {
    return select("LE", GeneratorAdapter.LE, other, then, otherwise);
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
            code.out.invokeStatic(
                target.box(), new Method(name, target.integral(), new Type[] {target.element()}));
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
          code.out.push(0);
          code.invoke(
              code.target.real(),
              "convertShape",
              Target.VECTOR,
              Target.vectorApi("VectorOperators$Conversion"),
              Target.SPECIES,
              Type.INT_TYPE);
          code.out.checkCast(other.target.real());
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

  private Real arithmetic(String method, int operation, Real other) {
    if (code.target.isVector()) {
      return function(method, other);
    }
    return then(() -> {
      other.emit();
      code.out.math(operation, code.target.element());
    });
  }

  /** A method that has the same name on a vector as in {@link Math}. */
  private Real function(String name, Real... others) {
    Target target = code.target;
    return then(() -> {
      for (Real other : others) {
        other.emit();
      }
      Type[] arguments = new Type[target.isVector() ? others.length : others.length + 1];
      Arrays.fill(arguments, target.isVector() ? Target.VECTOR : target.element());
      if (target.isVector()) {
        code.invoke(target.real(), name, target.real(), arguments);
      } else {
        code.out.invokeStatic(MATH, new Method(name, target.element(), arguments));
      }
    });
  }

  private Real select(String operator, int comparison, Real other, Real then, Real otherwise) {
    Target target = code.target;
    GeneratorAdapter out = code.out;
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
      out.ifCmp(target.element(), comparison, holds);
      otherwise.emit();
      out.goTo(done);
      out.mark(holds);
      then.emit();
      out.mark(done);
    });
  }
}
