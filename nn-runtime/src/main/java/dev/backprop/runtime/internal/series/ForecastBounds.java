package dev.backprop.runtime.internal.series;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Where one target has been, and so where a forecast may go: a quarter of its range beyond it, and
 * further with each step if that range has been growing.
 *
 * @param rise how fast the highest value grew, for each row, over the later half of the series
 * @param fall the same for the lowest
 * @param quickening how many times faster than that a forecast may move outwards
 */
public record ForecastBounds(
    double low,
    double high,
    double fall,
    double rise,
    double quickening,
    double mean,
    double deviation) {
  private static final double MARGIN = 0.25;

  private static final double QUICKENING = 5;

  /** One for each target, from the first rows of a series. */
  public static List<ForecastBounds> of(Sequence series, int targets, int rows) {
    return IntStream.range(0, targets)
        .mapToObj(column -> {
          double[] values = series.values(column, 0, rows).toArray();
          DoubleSummaryStatistics all = DoubleStream.of(values).summaryStatistics();
          DoubleSummaryStatistics early =
              DoubleStream.of(values).limit((values.length + 1) / 2).summaryStatistics();
          double mean = all.getAverage();
          double unit =
              Math.scalb(
                  1.0, Math.getExponent(Math.max(Double.MIN_NORMAL, all.getMax() - all.getMin())));
          ForecastBounds extent =
              new ForecastBounds(
                  all.getMin(),
                  all.getMax(),
                  2 * (early.getMin() - all.getMin()) / rows,
                  2 * (all.getMax() - early.getMax()) / rows,
                  QUICKENING,
                  mean,
                  Math.max(
                      Double.MIN_NORMAL,
                      unit
                          * Math.sqrt(
                              DoubleStream.of(values)
                                      .map(value -> (value - mean) / unit)
                                      .map(gap -> gap * gap)
                                      .sum()
                                  / values.length)));
          return extent.trends(rows) ? extent : extent.withoutTrend();
        })
        .toList();
  }

  /** This extent, stretched to take in some later values. */
  ForecastBounds with(DoubleSummaryStatistics later) {
    return new ForecastBounds(
        Math.min(low, later.getMin()),
        Math.max(high, later.getMax()),
        fall,
        rise,
        quickening,
        mean,
        deviation);
  }

  /** For a model with no skill, whose idea of the trend is worth nothing. */
  public ForecastBounds withoutTrend() {
    return new ForecastBounds(low, high, fall, rise, 0, mean, deviation);
  }

  /** Whether the later half of this many rows went well beyond the earlier. */
  private boolean trends(int rows) {
    return (fall + rise) * rows / 2 > 0.15 * (high - low);
  }

  /** Whether forecasts may follow a trend out of the range. */
  public boolean allowsTrend() {
    return quickening > 0;
  }

  /** A series that comes down to zero and never below, such as a count, stays that way. */
  double floor() {
    return low == 0 && !(allowsTrend() && fall > 0) ? 0 : Double.NEGATIVE_INFINITY;
  }

  /**
   * The nearest value to this that a forecast may have at a step. One that is NaN becomes the mean.
   *
   * @param start the last value before the forecast
   */
  double confine(double value, double start, int step) {
    double least = Math.min(low, start);
    double most = Math.max(high, start);
    double margin = MARGIN * (most - least);
    return Double.isNaN(value)
        ? mean
        : Math.max(
            least - margin - quickening * fall * step,
            Math.min(most + margin + quickening * rise * step, value));
  }

  /** Whether a value lies further beyond the range than half its width. */
  boolean isFarFrom(double value) {
    return Math.max(low - value, value - high) > (high - low) / 2;
  }
}
