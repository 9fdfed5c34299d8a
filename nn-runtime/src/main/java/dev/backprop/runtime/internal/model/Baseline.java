package dev.backprop.runtime.internal.model;

import dev.backprop.api.ErrorMetric;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The scores of the trivial model, which gives one answer to every row.
 *
 * @param scores the mean of each target, or how common each class is
 * @param byMetric for a metric under which another answer does better, that answer
 */
public record Baseline(List<Double> scores, Map<String, List<Double>> byMetric) {
  /** How many quantiles of each target stand for its rows. Each is also tried as the answer. */
  private static final int POINTS = 200;

  /**
   * Another answer must gain this share of the error, which is more than so few points can miss by.
   */
  private static final double CLEAR = 0.002;

  public static Baseline of(List<Double> scores) {
    return new Baseline(scores, Map.of());
  }

  public List<Double> under(PluginUse<ErrorMetric> metric) {
    return byMetric.getOrDefault(metric.saved().toString(), scores);
  }

  /**
   * With the best answer under a metric of quantities, from a sample of each target's training
   * values.
   */
  public Baseline fittedTo(PluginUse<ErrorMetric> metric, List<double[]> samples) {
    List<double[]> sorted =
        samples.stream().map(sample -> DoubleStream.of(sample).sorted().toArray()).toList();
    List<double[]> rows =
        IntStream.range(0, POINTS)
            .mapToObj(point ->
                sorted.stream()
                    .mapToDouble(values -> values[(int) ((point + 0.5) / POINTS * values.length)])
                    .toArray())
            .toList();
    ToDoubleFunction<double[]> error =
        answer -> {
          ErrorMetric.Tally tally = metric.plugin().tally();
          rows.forEach(row -> tally.add(answer.clone(), row.clone()));
          return metric.plugin().higherIsBetter() ? -tally.value() : tally.value();
        };
    double usual = error.applyAsDouble(scores.stream().mapToDouble(Double::doubleValue).toArray());
    double least = usual - CLEAR * Math.abs(usual);
    Map<String, List<Double>> all = new TreeMap<>(byMetric);
    for (double[] row : rows) {
      double own = error.applyAsDouble(row);
      if (own < least) {
        least = own;
        all.put(metric.saved().toString(), DoubleStream.of(row).boxed().toList());
      }
    }
    return new Baseline(scores, all);
  }
}
