package dev.backprop.core.metrics;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Task;

/** The fraction of labels that are wrong. The first of several equal outputs is the label. */
public final class ErrorRate implements ErrorMetric {
  @Override
  public String name() {
    return "error_rate";
  }

  @Override
  public String description() {
    return "Fraction of labels that are wrong";
  }

  @Override
  public boolean appliesTo(Task task) {
    return task == Task.CLASSIFICATION;
  }

  @Override
  public Tally tally() {
    return ErrorMetric.meanOfExamples((outputs, targets) -> {
      int chosen = 0;
      for (int i = 1; i < outputs.length; i++) {
        chosen = outputs[i] > outputs[chosen] ? i : chosen;
      }
      return 1 - targets[chosen];
    });
  }
}
