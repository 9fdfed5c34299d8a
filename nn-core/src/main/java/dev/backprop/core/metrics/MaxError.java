package dev.backprop.core.metrics;

import dev.backprop.api.ErrorMetric;

/** The largest absolute error of any output. */
public final class MaxError implements ErrorMetric {
  @Override
  public String name() {
    return "max-error";
  }

  @Override
  public String description() {
    return "Largest absolute error";
  }

  @Override
  public Tally tally() {
    return new Tally() {
      private double largest;

      @Override
      public void add(double[] outputs, double[] targets) {
        for (int i = 0; i < outputs.length; i++) {
          largest = Math.max(largest, Math.abs(outputs[i] - targets[i]));
        }
      }

      @Override
      public double value() {
        return largest;
      }
    };
  }
}
