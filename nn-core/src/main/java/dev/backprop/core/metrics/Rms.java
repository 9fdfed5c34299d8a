package dev.backprop.core.metrics;

import dev.backprop.api.ErrorMetric;

/** The root of the mean squared error, over all examples and outputs. */
public final class Rms implements ErrorMetric {
  @Override
  public String name() {
    return "rms";
  }

  @Override
  public String description() {
    return "Root mean square error";
  }

  @Override
  public Tally tally() {
    Tally squares = ErrorMetric.mean((output, target) -> (output - target) * (output - target));
    return new Tally() {
      @Override
      public void add(double[] outputs, double[] targets) {
        squares.add(outputs, targets);
      }

      @Override
      public double value() {
        return Math.sqrt(squares.value());
      }
    };
  }
}
