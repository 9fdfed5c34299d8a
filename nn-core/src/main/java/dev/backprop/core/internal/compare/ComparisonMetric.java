package dev.backprop.core.internal.compare;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The metric, and the rows, that runs are judged by. */
record ComparisonMetric(String metric, String part, boolean higherIsBetter) {
  /** Takes the first of some parts that every run has, and otherwise the training rows. */
  static ComparisonMetric of(
      Collection<Plan> plans, List<Trial> sound, List<String> parts, Optional<String> wanted) {
    String part =
        parts.stream()
            .filter(name -> sound.stream().allMatch(trial -> trial.parts().containsKey(name)))
            .findFirst()
            .orElse("train");
    if (sound.isEmpty()) {
      return new ComparisonMetric(wanted.orElse("error"), part, false);
    }
    Plan first = plans.iterator().next();
    Optional<String> common =
        first
            .criteria()
            .filter(own ->
                plans.stream()
                    .allMatch(
                        plan -> plan.criteria().map(Choice::saved).anyMatch(own.saved()::equals)))
            .map(Choice::name)
            .filter(sound.get(0).on("train").metrics()::containsKey)
            .findFirst();
    String metric = shared(sound, wanted.or(() -> common));
    return new ComparisonMetric(
        metric, part, first.metricNamed(metric, List.of(first)).plugin().higherIsBetter());
  }

  private static String shared(List<Trial> trials, Optional<String> wanted) {
    Set<String> shared = new LinkedHashSet<>(trials.get(0).on("train").metrics().keySet());
    trials.forEach(trial -> shared.retainAll(trial.on("train").metrics().keySet()));
    return shared.stream()
        .filter(name ->
            wanted.isEmpty() || Suggestions.folded(name).equals(Suggestions.folded(wanted.get())))
        .findFirst()
        .orElseThrow(() ->
            new InputException(
                "the pipelines have no metric in common"
                    + wanted.map(name -> " named " + Cells.quote(name)).orElse("")
                    + "; compare pipelines of one task"));
  }

  /** NaN for a run that diverged. */
  double figure(Trial trial) {
    return trial.stop().isPresent() ? trial.on(part).metric(metric) : Double.NaN;
  }
}
