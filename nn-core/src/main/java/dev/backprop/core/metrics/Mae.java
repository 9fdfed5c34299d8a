package dev.backprop.core.metrics;

import dev.backprop.api.ErrorMetric;

/** The mean absolute error, over all examples and outputs. */
public final class Mae implements ErrorMetric {
  @Override
  public String name() {
    return "mae";
  }

  @Override
  public String description() {
    return "Mean absolute error";
  }

  @Override
  public Tally tally() {
    return ErrorMetric.mean((output, target) -> Math.abs(output - target));
  }
}
