package dev.backprop.core;

import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Pipelines trained on the same seeds, and so on the same splits, with each set against the first.
 *
 * @param metric the name of the metric compared
 * @param part the rows that it was measured on: test, or failing that validation, or train
 */
public record Comparison(String metric, String part, List<Entry> entries) {
  public Comparison {
    entries = List.copyOf(entries);
  }

  /** How a pipeline stands against the first. */
  public enum Verdict {
    /** This is the first. */
    REFERENCE,
    BETTER,
    WORSE,
    /** The difference could be chance, at the 5% level. */
    NOISE,
    /** Fewer than two seeds gave both pipelines a figure. */
    UNDECIDED
  }

  /**
   * One pipeline. Its figures leave out the runs that diverged, and are NaN where none is left.
   *
   * @param deviation the standard deviation over seeds
   * @param seconds the median time that a run spent in its epochs
   * @param difference the mean, over seeds, of its figure minus the first pipeline's
   * @param wins the seeds on which it beat the first pipeline
   * @param p the chance of so large a difference between equally good pipelines
   */
  public record Entry(
      String name,
      List<Run> runs,
      double mean,
      double deviation,
      double seconds,
      double difference,
      int wins,
      double p,
      Verdict verdict) {
    public Entry {
      runs = List.copyOf(runs);
    }

    public long diverged() {
      return runs.stream().filter(run -> run.stop().isEmpty()).count();
    }
  }

  /**
   * One run.
   *
   * @param stop empty if it diverged
   * @param figure the metric compared; NaN if it diverged
   * @param parts its evaluation on the train, validation and test rows that it had
   * @param curve its epochs
   */
  public record Run(
      long seed,
      Optional<StopReason> stop,
      double seconds,
      double figure,
      Map<String, Evaluation> parts,
      List<TrainingListener.Epoch> curve) {
    public Run {
      parts = Collections.unmodifiableMap(new LinkedHashMap<>(parts));
      curve = List.copyOf(curve);
    }
  }
}
