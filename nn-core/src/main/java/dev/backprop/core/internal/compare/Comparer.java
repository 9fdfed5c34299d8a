package dev.backprop.core.internal.compare;

import dev.backprop.core.Comparison;
import dev.backprop.core.Comparison.Entry;
import dev.backprop.core.Comparison.Run;
import dev.backprop.core.Comparison.Verdict;
import dev.backprop.core.internal.pipeline.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Makes a {@link Comparison}. */
public final class Comparer {
  private static final double SIGNIFICANCE = 0.05;

  private final Trials runner;

  public Comparer(Trials runner) {
    this.runner = runner;
  }

  /**
   * The seeds count up from the first plan's. {@code finished} hears of each run, on any thread.
   */
  public Comparison compare(
      Map<String, Plan> plans, int seeds, Optional<String> metric, Consumer<String> finished) {
    Trials.requireSize(plans.size(), seeds);
    Plan first = plans.values().iterator().next();
    return summarise(
        List.copyOf(plans.keySet()),
        plans.values(),
        runner.run(plans, first.settings().seed(), seeds, finished),
        metric);
  }

  private static Comparison summarise(
      List<String> names,
      Collection<Plan> plans,
      List<List<Trial>> trials,
      Optional<String> wanted) {
    List<Trial> sound = Trial.sound(trials);
    ComparisonMetric yardstick =
        ComparisonMetric.of(plans, sound, List.of("test", "validation"), wanted);
    String part = yardstick.part();
    boolean higherIsBetter = yardstick.higherIsBetter();
    double overlap =
        sound.stream()
            .filter(trial -> trial.redrawsSplit() && !part.equals("train"))
            .mapToDouble(trial -> (double) trial.on(part).rows() / trial.on("train").rows())
            .max()
            .orElse(0);

    List<List<Run>> runs =
        trials.stream()
            .map(row ->
                row.stream()
                    .map(trial ->
                        new Run(
                            trial.seed(),
                            trial.stop(),
                            trial.seconds(),
                            yardstick.figure(trial),
                            trial.parts(),
                            trial.curve()))
                    .toList())
            .toList();
    List<double[]> differences =
        runs.stream()
            .map(row ->
                defined(
                    IntStream.range(0, row.size())
                        .mapToDouble(
                            seed -> row.get(seed).figure() - runs.get(0).get(seed).figure())))
            .toList();
    double[] p =
        Statistics.adjusted(
            IntStream.range(0, runs.size())
                .mapToDouble(index ->
                    index == 0
                        ? Double.NaN
                        : Statistics.pairedTest(differences.get(index), overlap))
                .toArray());
    List<Entry> entries = new ArrayList<>();
    for (int index = 0; index < runs.size(); index++) {
      double[] figures = defined(runs.get(index).stream().mapToDouble(Run::figure));
      double difference = Statistics.mean(differences.get(index));
      Verdict verdict =
          index == 0
              ? Verdict.REFERENCE
              : Double.isNaN(p[index])
                  ? Verdict.UNDECIDED
                  : p[index] >= SIGNIFICANCE
                      ? Verdict.NOISE
                      : (difference > 0) == higherIsBetter ? Verdict.BETTER : Verdict.WORSE;
      entries.add(
          new Entry(
              names.get(index),
              runs.get(index),
              Statistics.mean(figures),
              Statistics.deviation(figures),
              Statistics.median(defined(runs.get(index).stream().mapToDouble(Run::seconds))),
              difference,
              (int)
                  DoubleStream.of(differences.get(index))
                      .filter(gap -> higherIsBetter ? gap > 0 : gap < 0)
                      .count(),
              p[index],
              verdict));
    }
    return new Comparison(yardstick.metric(), part, entries);
  }

  static double[] defined(DoubleStream values) {
    return values.filter(value -> !Double.isNaN(value)).toArray();
  }
}
