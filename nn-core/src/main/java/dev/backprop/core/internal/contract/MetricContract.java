package dev.backprop.core.internal.contract;

import static dev.backprop.core.internal.contract.Rules.require;
import static dev.backprop.core.internal.contract.Rules.requireNone;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Loss;
import dev.backprop.api.Task;
import dev.backprop.core.internal.plugin.Slopes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** What {@link ErrorMetric} and {@link Loss} promise. */
final class MetricContract {
  private static final int ROWS = 300;
  private static final int WIDTH = 3;

  private MetricContract() {}

  static void check(ErrorMetric metric, Rules rules) {
    List<Task> tasks = Stream.of(Task.values()).filter(metric::appliesTo).toList();
    rules.check(
        "ranks right answers above wrong ones",
        () -> {
          require(!tasks.isEmpty(), () -> "it applies to no task");
          for (Task task : tasks) {
            double right = measure(metric, task, 0, 0);
            double wrong = measure(metric, task, 0, 0.9);
            require(
                Double.isFinite(right) && Double.isFinite(wrong),
                () ->
                    "for "
                        + task
                        + " it gives "
                        + right
                        + " when right and "
                        + wrong
                        + " when wrong; both must be finite. If it does not suit this task,"
                        + " override appliesTo");
            require(
                metric.higherIsBetter()
                    ? right >= wrong
                    : right <= wrong || Math.abs(right) <= Math.abs(wrong),
                () ->
                    "for "
                        + task
                        + " it gives "
                        + right
                        + " when right and "
                        + wrong
                        + " when wrong, though higherIsBetter is "
                        + metric.higherIsBetter());
          }
        });
    if (metric instanceof Loss loss) {
      rules.check("has the right gradient", () -> requireNone(Slopes.faultOf(loss)));
      rules.check(
          "is finite at extremes",
          () -> {
            for (double output :
                loss.isLogLikelihood()
                    ? new double[] {0, 1e-300, 1}
                    : new double[] {0, 1, -1000, 1000, -1e15, 1e15}) {
              for (double target : new double[] {0, 1}) {
                require(
                    Double.isFinite(loss.loss(output, target))
                        && Double.isFinite(loss.gradient(output, target)),
                    () ->
                        "at output = "
                            + output
                            + " and target = "
                            + target
                            + " it gives "
                            + loss.loss(output, target)
                            + " with a gradient of "
                            + loss.gradient(output, target));
              }
            }
          });
    }
    rules.checkRepeatable(
        "values",
        20,
        seed -> tasks.stream().mapToDouble(task -> measure(metric, task, seed, 0.6)).toArray());
  }

  /**
   * Measures made-up answers, of which the given share is noise. Like a run, it reuses its arrays.
   */
  private static double measure(ErrorMetric metric, Task task, int seed, double noise) {
    Random random = new Random(seed);
    ErrorMetric.Tally tally = metric.tally();
    double[] outputs = new double[WIDTH];
    double[] targets = new double[WIDTH];
    for (int row = 0; row < ROWS; row++) {
      int label = random.nextInt(WIDTH);
      double[] guess = random.doubles(WIDTH, 0.1, 1).toArray();
      double total = task == Task.CLASSIFICATION ? DoubleStream.of(guess).sum() : 0.2;
      Arrays.setAll(
          targets,
          i -> task == Task.CLASSIFICATION ? (i == label ? 1 : 0) : 1 + 4 * random.nextDouble());
      Arrays.setAll(outputs, i -> (1 - noise) * targets[i] + noise * guess[i] / total);
      double[][] before = {outputs.clone(), targets.clone()};
      tally.add(outputs, targets);
      require(
          Arrays.deepEquals(before, new double[][] {outputs, targets}),
          () -> "its tally changed the arrays that it was given, which belong to the caller");
    }
    return tally.value();
  }
}
