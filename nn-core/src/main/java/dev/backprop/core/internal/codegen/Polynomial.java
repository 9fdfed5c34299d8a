package dev.backprop.core.internal.codegen;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A polynomial that approximates a function, found when a kernel first needs it. */
final class Polynomial {
  /** From the constant term up. */
  private final double[] coefficients;

  private Polynomial(double[] coefficients) {
    this.coefficients = coefficients;
  }

  /** The first terms of a power series. */
  static Polynomial series(int terms, IntToDoubleFunction coefficient) {
    return new Polynomial(IntStream.range(0, terms).mapToDouble(coefficient).toArray());
  }

  /**
   * Interpolates a function on [−radius, radius] at Chebyshev points, which comes within a small
   * factor of the least possible error. An even number of terms keeps 0 out of the points.
   */
  static Polynomial fit(int terms, double radius, DoubleUnaryOperator function) {
    double[] values = new double[terms];
    Arrays.setAll(values, point -> function.applyAsDouble(radius * cosine(1, point, terms)));
    double[] coefficients = new double[terms];
    double[] previous = new double[terms + 1];
    double[] chebyshev = new double[terms + 1];
    chebyshev[0] = 1;
    for (int degree = 0; degree < terms; degree++) {
      double weight = 0;
      for (int point = 0; point < terms; point++) {
        weight += values[point] * cosine(degree, point, terms);
      }
      int factor = degree == 0 ? 1 : 2;
      double[] next = new double[terms + 1];
      for (int power = 0; power < terms; power++) {
        coefficients[power] +=
            factor * weight / terms * chebyshev[power] / StrictMath.pow(radius, power);
        next[power + 1] += factor * chebyshev[power];
        next[power] -= previous[power];
      }
      previous = chebyshev;
      chebyshev = next;
    }
    return new Polynomial(coefficients);
  }

  private static double cosine(int degree, int point, int terms) {
    return StrictMath.cos(Math.PI * (degree * (2 * point + 1) % (4 * terms)) / (2 * terms));
  }

  /** Evaluates the even and odd terms apart, which halves the chain of dependent steps. */
  Real at(Code code, Real argument) {
    Real x = code.let(argument);
    Real square = code.let(x.times(x));
    return everyOther(code, 1, square).timesPlus(x, everyOther(code, 0, square));
  }

  private Real everyOther(Code code, int first, Real square) {
    Real coefficient = code.constant(coefficients[first]);
    return first + 2 >= coefficients.length
        ? coefficient
        : everyOther(code, first + 2, square).timesPlus(square, coefficient);
  }
}
