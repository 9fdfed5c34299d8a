package dev.backprop.core.metrics;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.FormulaLoss;
import dev.backprop.api.Task;
import java.util.Map;

/** Minus the logarithm of the probability given to the true class. */
public final class CrossEntropy extends FormulaLoss {
  /**
   * The least probability counted, so that one confident mistake does not make the mean infinite.
   */
  private static final double FLOOR = 1e-15;

  public CrossEntropy() {
    super(
        "cross-entropy",
        "-(target * log(max(output, floor)) + (1 - target) * log(max(1 - output, floor)))",
        Map.of("floor", FLOOR));
  }

  @Override
  public String description() {
    return "Loss: minus the logarithm of the true class's probability";
  }

  @Override
  public boolean isLogLikelihood() {
    return true;
  }

  @Override
  public boolean appliesTo(Task task) {
    return task == Task.CLASSIFICATION;
  }

  @Override
  public Tally tally() {
    return ErrorMetric.meanOfExamples((outputs, targets) -> {
      double all = 0;
      double right = 0;
      for (int i = 0; i < outputs.length; i++) {
        all += Math.max(outputs[i], 0);
        right += Math.max(outputs[i], 0) * targets[i];
      }
      return 0 - Math.log(Math.max(FLOOR, all > 0 ? right / all : 1.0 / outputs.length));
    });
  }
}
