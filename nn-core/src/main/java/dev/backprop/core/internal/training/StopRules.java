package dev.backprop.core.internal.training;

import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * When a run ends.
 *
 * @param error the goal for the training RMS; 0 for none
 * @param patience 0 for none
 * @param convergence the fraction by which the training loss must fall in each window
 */
public record StopRules(
    int epochs, double error, int patience, OptionalDouble convergence, int window) {
  /** The epoch limit of a pipeline whose rules give none, so that every run ends. */
  private static final int LAST_RESORT = 1_000_000;

  /** By default a run waits about this many examples for an improvement. */
  private static final int PATIENT_EXAMPLES = 200_000;

  private static final double DEFAULT_CONVERGENCE = 1e-3;

  /** An epoch over few rows is a small step, so the defaults count examples more than epochs. */
  static StopRules of(Plan plan, Settings.Learning learning, int trainingRows, boolean validates) {
    int wait = Math.max(20, Math.min(1000, PATIENT_EXAMPLES / trainingRows));
    Settings.Stop stop = learning.stop().orElse(null);
    if (stop == null) {
      return new StopRules(
          Math.min(10_000, 20 * wait),
          0,
          validates ? wait : 0,
          OptionalDouble.of(DEFAULT_CONVERGENCE),
          wait);
    }
    if (stop.patience().isPresent() && !validates) {
      throw plan.fault(
          "training.stop.patience",
          "this rule needs validation rows; set split.validation above 0");
    }
    return new StopRules(
        stop.epochs().orElse(LAST_RESORT),
        stop.error().orElse(0.0),
        stop.patience().orElse(0),
        stop.convergence().map(OptionalDouble::of).orElse(OptionalDouble.empty()),
        stop.window().orElse(wait));
  }

  /** The rules as a pipeline would state them. */
  Settings.Stop stated() {
    return new Settings.Stop(
        Optional.of(epochs),
        Optional.of(error).filter(goal -> goal > 0),
        Optional.of(patience).filter(wait -> wait > 0),
        convergence.stream().boxed().findAny(),
        Optional.of(window).filter(_ -> convergence.isPresent()));
  }
}
