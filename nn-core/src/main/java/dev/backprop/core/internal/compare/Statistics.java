package dev.backprop.core.internal.compare;

import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The statistics of a comparison. */
final class Statistics {
  private Statistics() {}

  static double mean(double[] values) {
    return DoubleStream.of(values).average().orElse(Double.NaN);
  }

  static double deviation(double[] values) {
    double mean = mean(values);
    return values.length < 2
        ? Double.NaN
        : Math.sqrt(
            DoubleStream.of(values).map(value -> (value - mean) * (value - mean)).sum()
                / (values.length - 1));
  }

  static double median(double[] values) {
    double[] sorted = DoubleStream.of(values).sorted().toArray();
    return sorted.length == 0
        ? Double.NaN
        : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /**
   * The two-sided p-value of a paired t-test; NaN for fewer than two differences.
   *
   * @param overlap the held-out rows over the training rows, where each seed draws its own split,
   *     and otherwise 0. Such splits share rows, which makes the plain test too sure; this is the
   *     correction of Nadeau and Bengio (2003).
   */
  static double pairedTest(double[] differences, double overlap) {
    int count = differences.length;
    if (count < 2) {
      return Double.NaN;
    }
    double mean = mean(differences);
    return mean == 0
        ? 1
        : studentTails(
            Math.abs(mean) / (deviation(differences) * Math.sqrt(1.0 / count + overlap)),
            count - 1);
  }

  /** For whole degrees of freedom, Student's distribution is a finite series in atan(t / √ν). */
  private static double studentTails(double t, int freedom) {
    double angle = Math.atan(t / Math.sqrt(freedom));
    double cosine = Math.cos(angle);
    boolean odd = freedom % 2 == 1;
    double term = odd ? cosine : 1;
    double sum = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
      sum += term;
      term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return Math.max(
        0, 1 - (odd ? 2 / Math.PI * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum));
  }

  /** Holm's adjustment, so that trying more pipelines does not find more flukes. NaN stays NaN. */
  static double[] adjusted(double[] p) {
    List<Integer> order =
        IntStream.range(0, p.length)
            .filter(index -> !Double.isNaN(p[index]))
            .boxed()
            .sorted(Comparator.comparingDouble(index -> p[index]))
            .toList();
    double[] adjusted = p.clone();
    double least = 0;
    for (int rank = 0; rank < order.size(); rank++) {
      least = Math.max(least, Math.min(1, p[order.get(rank)] * (order.size() - rank)));
      adjusted[order.get(rank)] = least;
    }
    return adjusted;
  }
}
