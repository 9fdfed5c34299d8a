package dev.backprop.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.InputException;
import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.Comparison;
import dev.backprop.core.Comparison.Entry;
import dev.backprop.core.Comparison.Run;
import dev.backprop.core.Comparison.Verdict;
import dev.backprop.core.DivergenceException;
import dev.backprop.core.Evaluation;
import dev.backprop.core.TrainingResult;
import dev.backprop.core.internal.engine.Workers;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.plugin.Suggestions;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.core.internal.training.Runs;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a {@link Comparison}. Each run takes one thread, and the runs share out all of them. */
public final class Comparer {
  /** The most runs in one comparison. */
  public static final int MAX_RUNS = 100_000;

  private static final double SIGNIFICANCE = 0.05;

  private final Runs runs;
  private final Resources resources;

  /** A run as it ended, before the metric to compare is known. */
  private record Trial(
      long seed,
      Optional<StopReason> stop,
      double seconds,
      Map<String, Evaluation> parts,
      List<TrainingListener.Epoch> curve,
      boolean redrawsSplit) {}

  @Inject
  Comparer(Runs runs, Resources resources) {
    this.runs = runs;
    this.resources = resources;
  }

  /**
   * The seeds count up from the first plan's. {@code finished} hears of each run, on any thread.
   */
  public Comparison compare(
      Map<String, Plan> plans, int seeds, Optional<String> metric, Consumer<String> finished) {
    if (plans.isEmpty() || seeds < 1 || (long) seeds * plans.size() > MAX_RUNS) {
      throw new InputException(
          "a comparison has from 1 to "
              + MAX_RUNS
              + " runs, not "
              + plans.size()
              + " pipelines times "
              + seeds
              + " seeds");
    }
    List<String> names = List.copyOf(plans.keySet());
    List<Plan> all = List.copyOf(plans.values());
    Trial[][] trials = new Trial[all.size()][seeds];
    AtomicInteger next = new AtomicInteger();
    AtomicBoolean failed = new AtomicBoolean();
    Thread caller = Thread.currentThread();
    try (Workers workers = new Workers(resources.threads())) {
      // Taking the pipelines in turn spreads the JIT's warm-up, and any load, evenly over them.
      workers.run(
          all.size() * seeds,
          (task, worker) -> {
            int number = next.getAndIncrement();
            int plan = number % all.size();
            long seed = all.get(0).settings().seed() + number / all.size();
            if (!failed.get() && !caller.isInterrupted()) {
              try {
                trials[plan][number / all.size()] =
                    trial(
                        all.get(plan).withSeed(seed), () -> failed.get() || caller.isInterrupted());
                finished.accept(names.get(plan));
              } catch (RuntimeException | Error e) {
                if (!failed.getAndSet(true)) {
                  throw e;
                }
              }
            }
          });
    }
    if (caller.isInterrupted()) {
      throw new CancellationException("the comparison was interrupted");
    }
    return summarise(names, all.get(0), trials, metric);
  }

  private Trial trial(Plan plan, BooleanSupplier cancelled) {
    List<TrainingListener.Epoch> curve = new ArrayList<>();
    long seed = plan.settings().seed();
    try {
      TrainingResult result = runs.train(plan, List.of(curve::add), cancelled, 1);
      boolean ordered =
          Boolean.TRUE.equals(
              ((Map<?, ?>) requireNonNull(result.model().pipeline().get("split"))).get("ordered"));
      return new Trial(
          seed,
          Optional.of(result.stop()),
          result.seconds(),
          result.parts(),
          curve,
          !ordered && plan.settings().test().isEmpty() && result.parts().size() > 1);
    } catch (DivergenceException e) {
      return new Trial(seed, Optional.empty(), Double.NaN, Map.of(), curve, false);
    }
  }

  private static Comparison summarise(
      List<String> names, Plan first, Trial[][] trials, Optional<String> wanted) {
    List<Trial> sound =
        Stream.of(trials).flatMap(Stream::of).filter(trial -> trial.stop().isPresent()).toList();
    String part =
        Stream.of("test", "validation")
            .filter(name -> sound.stream().allMatch(trial -> trial.parts().containsKey(name)))
            .findFirst()
            .orElse("train");
    String metric = sound.isEmpty() ? wanted.orElse("error") : metric(sound, wanted);
    boolean higherIsBetter =
        !sound.isEmpty()
            && first.settings().metrics().stream()
                .filter(choice -> choice.name().equals(metric))
                .findFirst()
                .orElseGet(() -> first.byDefault(ErrorMetric.class, metric))
                .plugin()
                .higherIsBetter();
    double overlap =
        sound.stream()
            .filter(trial -> trial.redrawsSplit() && !part.equals("train"))
            .mapToDouble(trial -> (double) on(trial, part).rows() / on(trial, "train").rows())
            .max()
            .orElse(0);

    List<List<Run>> runs =
        Stream.of(trials)
            .map(
                row ->
                    Stream.of(row)
                        .map(
                            trial ->
                                new Run(
                                    trial.seed(),
                                    trial.stop(),
                                    trial.seconds(),
                                    trial.stop().isPresent()
                                        ? on(trial, part).metric(metric)
                                        : Double.NaN,
                                    trial.parts(),
                                    trial.curve()))
                        .toList())
            .toList();
    List<double[]> differences =
        runs.stream()
            .map(
                row ->
                    defined(
                        IntStream.range(0, row.size())
                            .mapToDouble(
                                seed -> row.get(seed).figure() - runs.get(0).get(seed).figure())))
            .toList();
    double[] p =
        Statistics.adjusted(
            IntStream.range(0, runs.size())
                .mapToDouble(
                    index ->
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
    return new Comparison(metric, part, entries);
  }

  private static String metric(List<Trial> trials, Optional<String> wanted) {
    Set<String> shared = new LinkedHashSet<>(on(trials.get(0), "train").metrics().keySet());
    trials.forEach(trial -> shared.retainAll(on(trial, "train").metrics().keySet()));
    return shared.stream()
        .filter(
            name ->
                wanted.isEmpty()
                    || Suggestions.folded(name).equals(Suggestions.folded(wanted.get())))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "the pipelines have no metric in common"
                        + wanted.map(name -> " named " + Cells.quote(name)).orElse("")
                        + "; compare pipelines of one task"));
  }

  private static Evaluation on(Trial trial, String part) {
    return requireNonNull(trial.parts().get(part));
  }

  private static double[] defined(DoubleStream values) {
    return values.filter(value -> !Double.isNaN(value)).toArray();
  }
}
