package dev.backprop.runtime.internal.model;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How wrong a model was about one target on rows that it had not learnt from, which gives conformal
 * intervals (Vovk et al., 2005). A row's score is its absolute error or, for a class, one minus the
 * probability given to the true one.
 *
 * @param count how many rows there were
 * @param scores in order; of many, the largest in each of equal runs
 */
public record Calibration(int count, List<Double> scores) {
  private static final int MAX_SCORES = 1000;

  public Calibration {
    if (scores.isEmpty() || count < scores.size()) {
      throw new IllegalArgumentException("a calibration has no scores, or more than rows");
    }
  }

  /** The fault of asking for an interval from a model that has no calibration. */
  public static InputException absent() {
    return new InputException(
        "the model holds no errors on validation rows, which an interval needs; train it again,"
            + " with split.validation above 0");
  }

  /** Whether its mean score is below another's by more than chance explains. */
  public boolean isClearlyBelow(Calibration other) {
    double mean = other.mean(score -> score);
    double variance = other.mean(score -> (score - mean) * (score - mean));
    return mean - mean(score -> score) > 3 * Math.sqrt(variance / count + variance / other.count);
  }

  private double mean(ToDoubleFunction<Double> term) {
    return scores.stream().mapToDouble(term).average().orElseThrow();
  }

  /** Whether there were enough rows for a level. */
  public boolean allows(double level) {
    return rank(level) <= count;
  }

  /** The allowance keeps a product such as 0.9 × 10 from being rounded up past a whole number. */
  private long rank(double level) {
    return Math.max(1, (long) Math.ceil(level * (count + 1.0) - 1e-9));
  }

  public static Calibration of(double[] sorted) {
    int kept = Math.min(MAX_SCORES, sorted.length);
    return new Calibration(
        sorted.length,
        IntStream.rangeClosed(1, kept)
            .mapToObj(
                run -> sorted[Math.toIntExact(Math.ceilDiv((long) run * sorted.length, kept)) - 1])
            .toList());
  }

  /**
   * The score that a new row stays within, with at least the given chance.
   *
   * @throws InputException if the level is out of range, or needs more rows than there were
   */
  public double bound(double level) {
    if (!(level > 0 && level < 1)) {
      throw new InputException(
          "the interval is "
              + Cells.spell(level)
              + "; give a chance above 0 and below 1, such as 0.9");
    }
    if (!allows(level)) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "an interval of %s needs more than the model's %d validation rows; ask for up to"
                  + " %.3f, or train on more rows",
              Cells.spell(level),
              count,
              Math.floor(1000.0 * count / (count + 1)) / 1000));
    }
    return scores.get(Math.toIntExact(Math.ceilDiv(rank(level) * scores.size(), count)) - 1);
  }
}
