package dev.backprop.core.internal.search;

import dev.backprop.api.Column;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.inference.Giveaways;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.FittedNetwork;
import dev.backprop.core.internal.training.NetworkSpec;
import dev.backprop.core.internal.training.NetworkTraining;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.runtime.internal.inference.TimeColumns;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.table.Rows;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Decides whether inputs that count the rows clearly help, by small networks with them and without.
 */
public final class CounterTrial {
  private static final int MAX_ROWS = 3000;
  private static final int STEPS = 500;
  private static final int BATCH = 32;

  /** A gain is clear if it is this many standard errors, and this share of the error. */
  private static final double CLEAR = 3;

  private static final double LEAST_GAIN = 0.03;

  /**
   * On few rows no gain is so many standard errors, and one that leaves this share of the error is
   * clear too.
   */
  private static final double LARGE = 0.25;

  private CounterTrial() {}

  /** The problem, with its counters in use if they help. No test row has a say. */
  public static SplitData decide(RunContext context, SplitData problem) {
    if (context.resumedInputs().entrySet().stream()
        .anyMatch(input ->
            input.getValue() && problem.facts().counters().contains(input.getKey().name()))) {
      return problem.usingCounters();
    }
    Rows rows = problem.partition().learning().sample(MAX_ROWS);
    if (problem.facts().counters().isEmpty() || givesOrderAway(problem)) {
      return problem;
    }
    Settings.Holdout stated = problem.partition().stated();
    SplitData trial =
        problem.on(
            stated.ordered().orElse(false)
                ? Partition.inOrder(rows, 3 * rows.size() / 4, stated)
                : Partition.inHalves(rows, context.plan.settings().seed(), stated));
    double[] without = errors(context, trial);
    double[] with = errors(context, trial.usingCounters());
    double[] gains =
        IntStream.range(0, with.length).mapToDouble(row -> without[row] - with[row]).toArray();
    double gain = DoubleStream.of(gains).average().orElse(0);
    double chance =
        Math.sqrt(DoubleStream.of(gains).map(each -> (each - gain) * (each - gain)).sum())
            / gains.length;
    double share = gain / DoubleStream.of(without).average().orElse(0);
    return (gain > CLEAR * chance && share > LEAST_GAIN) || (share > 1 - LARGE && gain > chance)
        ? problem.usingCounters()
        : problem;
  }

  private static boolean givesOrderAway(SplitData problem) {
    Roles roles = problem.roles();
    Column target = roles.targets().get(0);
    Rows all = problem.partition().learning();
    double[] truth = Giveaways.codes(all, roles.firstTarget(), target);
    return IntStream.range(0, roles.inputs().size())
        .filter(input -> problem.facts().counters().contains(roles.inputs().get(input).name()))
        .filter(input -> !TimeColumns.namesATime(roles.inputs().get(input).name()))
        .anyMatch(
            input -> Giveaways.isSortedBy(all.numbers(input).toArray(), truth, target.isText()));
  }

  /** The squared error of each held-out row. */
  private static double[] errors(RunContext context, SplitData trial) {
    PreparedData prepared =
        PreparedData.ofTable(context.plan, trial, Optional.empty(), context.kernels, note -> {});
    NetworkCandidate small =
        new NetworkCandidate(
            new NetworkCandidate.Plain(List.of(16)),
            new NetworkCandidate.Adam(0.03, BATCH, 0.1),
            STEPS * BATCH / Math.max(2 * BATCH, prepared.rowsOfAFold()));
    NetworkSpec spec = NetworkSpec.of(prepared, small.keepingLast().alone(context.plan), 0);
    List<FittedNetwork> fits;
    try (Workers workers = new Workers(1)) {
      fits =
          IntStream.range(0, trial.partition().folds())
              .mapToObj(fold ->
                  new NetworkTraining(
                          prepared, spec, fold, workers, context::isCancelled, Optional.empty())
                      .run(FittedNetwork.Audience.NONE))
              .toList();
    }
    context.throwIfCancelled();
    DoubleStream.Builder errors = DoubleStream.builder();
    for (HeldOut fold : Blend.of(prepared, List.of(fits)).heldOut()) {
      fold.eachRow((scores, answers, at, truth) ->
          errors.add(
              IntStream.range(0, truth.length)
                  .mapToDouble(score ->
                      (scores[at + score] - truth[score])
                          * (trial.classes().isEmpty() ? spec.targets().factor(score) : 1))
                  .map(error -> error * error)
                  .sum()));
    }
    return errors.build().toArray();
  }
}
