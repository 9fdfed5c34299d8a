package dev.backprop.api;

import java.util.function.DoubleUnaryOperator;

/** Finds the properties of a transfer function by sampling it. */
final class Probes {
  private static final int NEAR_EXPONENT = 30;
  private static final int FAR_EXPONENT = 60;

  private Probes() {}

  static Range range(DoubleUnaryOperator function) {
    return new Range(0 - highest(function.andThen(y -> -y)), highest(function));
  }

  /** A function still rising between ±2^30 and ±2^60 counts as unbounded. */
  private static double highest(DoubleUnaryOperator function) {
    double near = Double.NEGATIVE_INFINITY;
    for (int step = -256; step <= 256; step++) {
      near = higher(near, function.applyAsDouble(step / 32.0));
    }
    double far = near;
    for (int exponent = 4; exponent <= FAR_EXPONENT; exponent++) {
      double x = Math.scalb(1.0, exponent);
      far = higher(higher(far, function.applyAsDouble(x)), function.applyAsDouble(-x));
      near = exponent <= NEAR_EXPONENT ? far : near;
    }
    return far - near <= 0.01 * (1 + Math.abs(near)) ? far + 0.0 : Double.POSITIVE_INFINITY;
  }

  private static double higher(double best, double candidate) {
    return candidate > best ? candidate : best;
  }

  /** One over the root mean square of the slope, for standard normal nets. */
  static double gain(DoubleUnaryOperator derivative) {
    double squares = 0;
    double weights = 0;
    for (int step = -32; step < 32; step++) {
      double x = (step + 0.5) / 8;
      double weight = StrictMath.exp(-x * x / 2);
      double slope = derivative.applyAsDouble(x);
      squares += weight * slope * slope;
      weights += weight;
    }
    double gain = Math.sqrt(weights / squares);
    // Rounded, so that the last bit of Math.exp in a plugin cannot change the initial weights.
    return Double.isNaN(gain) ? 1 : Math.rint(Math.min(4, gain) * 4096) / 4096;
  }
}
