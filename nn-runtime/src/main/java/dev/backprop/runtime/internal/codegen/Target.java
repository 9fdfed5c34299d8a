package dev.backprop.runtime.internal.codegen;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.constant.ClassDesc;

/**
 * What a kernel is compiled for.
 *
 * @param vectorBits the width of a vector, or 0 for plain loops
 * @param fused whether the processor multiplies and adds in one rounding
 */
public record Target(Precision precision, int vectorBits, boolean fused) {
  private static final ClassDesc FLOATS = vectorApi("FloatVector");
  private static final ClassDesc DOUBLES = vectorApi("DoubleVector");
  static final ClassDesc VECTOR = vectorApi("Vector");
  static final ClassDesc SPECIES = vectorApi("VectorSpecies");
  static final ClassDesc MASK = vectorApi("VectorMask");

  public int lanes() {
    return isVector() ? vectorBits / (isDouble() ? Double.SIZE : Float.SIZE) : 1;
  }

  public boolean isDouble() {
    return precision == Precision.FLOAT64;
  }

  boolean isVector() {
    return vectorBits > 0;
  }

  ClassDesc element() {
    return isDouble() ? CD_double : CD_float;
  }

  ClassDesc integralElement() {
    return isDouble() ? CD_long : CD_int;
  }

  /** The JVM type of a {@link Real}. */
  ClassDesc real() {
    return !isVector() ? element() : isDouble() ? DOUBLES : FLOATS;
  }

  /** The JVM type of {@link Bits}. */
  ClassDesc integral() {
    return isVector() ? vectorApi(isDouble() ? "LongVector" : "IntVector") : integralElement();
  }

  ClassDesc box() {
    return isDouble() ? CD_Double : CD_Float;
  }

  static ClassDesc vectorApi(String simpleName) {
    return ClassDesc.of("jdk.incubator.vector", simpleName);
  }
}
