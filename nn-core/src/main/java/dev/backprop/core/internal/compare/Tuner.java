package dev.backprop.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.core.Leaderboard;
import dev.backprop.core.internal.pipeline.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a {@link Leaderboard}, by successive halving (Karnin et al., 2013) over seeds. */
public final class Tuner {
  private static final int FIRST_SEEDS = 2;

  private final Trials runner;

  public Tuner(Trials runner) {
    this.runner = runner;
  }

  public Leaderboard tune(
      Map<String, Plan> plans, int seeds, Optional<String> metric, Consumer<String> finished) {
    Trials.requireSize(plans.size(), seeds);
    Plan first = plans.values().iterator().next();
    Map<String, List<Trial>> trials = new LinkedHashMap<>();
    Map<String, Plan> running = new LinkedHashMap<>();
    plans.forEach((name, plan) -> running.put(name, plan.withFixedTest()));
    for (int done = 0; ; ) {
      int upTo = Math.min(seeds, Math.max(FIRST_SEEDS, 2 * done));
      Iterator<List<Trial>> round =
          runner.run(running, first.settings().seed() + done, upTo - done, finished).iterator();
      running
          .keySet()
          .forEach(
              name -> trials.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(round.next()));
      done = upTo;
      ComparisonMetric yardstick =
          ComparisonMetric.of(
              plans.values(), Trial.sound(trials.values()), List.of("validation"), metric);
      List<Leaderboard.Entry> ranked = ranked(trials, yardstick);
      if (done == seeds || running.size() == 1) {
        return leaderboard(ranked, requireNonNull(trials.get(ranked.get(0).name())), yardstick);
      }
      int survivors = Math.max(2, (running.size() + 1) / 2);
      running
          .keySet()
          .retainAll(
              ranked.stream()
                  .map(Leaderboard.Entry::name)
                  .filter(running::containsKey)
                  .limit(survivors)
                  .toList());
    }
  }

  /**
   * Those that never diverged come first, then those that lasted longer. A tie goes to the earlier.
   */
  private static List<Leaderboard.Entry> ranked(
      Map<String, List<Trial>> trials, ComparisonMetric yardstick) {
    return trials.entrySet().stream()
        .map(entry -> {
          List<Trial> runs = entry.getValue();
          double[] figures = Comparer.defined(runs.stream().mapToDouble(yardstick::figure));
          return new Leaderboard.Entry(
              entry.getKey(),
              runs.size(),
              runs.size() - Trial.sound(List.of(runs)).size(),
              Statistics.mean(figures),
              Statistics.deviation(figures),
              Statistics.median(Comparer.defined(runs.stream().mapToDouble(Trial::seconds))));
        })
        .sorted(
            Comparator.<Leaderboard.Entry>comparingDouble(
                    entry -> (double) entry.diverged() / entry.runs())
                .thenComparing(Leaderboard.Entry::runs, Comparator.reverseOrder())
                .thenComparingDouble(
                    entry -> yardstick.higherIsBetter() ? -entry.mean() : entry.mean()))
        .toList();
  }

  private static Leaderboard leaderboard(
      List<Leaderboard.Entry> ranked, List<Trial> ofWinner, ComparisonMetric yardstick) {
    Trial shown =
        Trial.sound(List.of(ofWinner)).stream()
            .findFirst()
            .orElseThrow(() ->
                new InputException(
                    "every run diverged; lower the trainer's learning-rate, or try several with"
                        + " --vary"));
    return new Leaderboard(
        yardstick.metric(),
        yardstick.part(),
        ranked,
        shown.pipeline(),
        Optional.ofNullable(shown.parts().get("test")));
  }
}
