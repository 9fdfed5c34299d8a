package dev.backprop.api;

import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleBiFunction;

/**
 * A measure of how far a model's outputs lie from the targets. A metric that has a gradient is a
 * {@link Loss}, and can be trained on.
 *
 * <p>A metric is thread-safe; each of its tallies is used by one thread.
 */
public interface ErrorMetric extends Plugin {
  /** Starts a new measurement. */
  Tally tally();

  /** Whether the metric means anything for this task. */
  default boolean appliesTo(Task task) {
    return true;
  }

  /** True for a score, such as r2; false for an error. */
  default boolean higherIsBetter() {
    return false;
  }

  /** A running measurement. */
  interface Tally {
    /**
     * Counts one example. The arrays are of equal length and belong to the caller, who reuses them.
     *
     * <p>For regression they hold one value for each target column, in its own units. For
     * classification this is called once for each target column, with one value for each class: the
     * model's output on a scale of 0 to 1, and a target of 1 for the true class and 0 for the
     * others. A true class that the model does not know has all targets 0.
     */
    void add(double[] outputs, double[] targets);

    /**
     * What the framework calls for classification, with the position of the target column. Override
     * it for a metric such as AUC, which must keep the columns apart.
     */
    default void add(int column, double[] outputs, double[] targets) {
      add(outputs, targets);
    }

    /** The metric over the examples so far, of which there is at least one. */
    double value();
  }

  /** A tally of the mean of {@code error(output, target)} over all outputs of all examples. */
  static Tally mean(DoubleBinaryOperator error) {
    return meanOfExamples((outputs, targets) -> {
      double sum = 0;
      for (int i = 0; i < outputs.length; i++) {
        sum += error.applyAsDouble(outputs[i], targets[i]);
      }
      return sum / outputs.length;
    });
  }

  /** A tally of the mean of {@code error(outputs, targets)} over all examples. */
  static Tally meanOfExamples(ToDoubleBiFunction<double[], double[]> error) {
    return new Tally() {
      private double sum;
      private long count;

      @Override
      public void add(double[] outputs, double[] targets) {
        sum += error.applyAsDouble(outputs, targets);
        count++;
      }

      @Override
      public double value() {
        return sum / count;
      }
    };
  }
}
