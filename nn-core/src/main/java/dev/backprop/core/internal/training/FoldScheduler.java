package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.StopReason;
import dev.backprop.core.DivergenceException;
import dev.backprop.core.internal.checkpoint.Checkpoints;
import dev.backprop.runtime.internal.kernel.Workers;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Trains each design on each fold. One network gets every thread; several get one each, which
 * wastes less.
 */
final class FoldScheduler {
  private final RunContext context;
  private final PreparedData prepared;
  private final List<NetworkSpec> specs;
  private final FittedNetwork.Audience audience;
  private final List<Optional<Checkpoints.Slot>> slots;

  private final boolean mayDiverge;
  private final int total;

  /** By fold, and then by design. */
  private final @Nullable FittedNetwork[] fits;

  private final AtomicReferenceArray<@Nullable DivergenceException> divergences;
  private final AtomicInteger next = new AtomicInteger(1);

  private volatile boolean failed;

  /** With {@code mayDiverge}, a design that diverges is left out while another remains. */
  FoldScheduler(
      RunContext context,
      PreparedData prepared,
      List<NetworkSpec> specs,
      boolean mayDiverge,
      FittedNetwork.Audience audience,
      List<Optional<Checkpoints.Slot>> slots) {
    this.prepared = prepared;
    this.specs = specs;
    this.mayDiverge = mayDiverge;
    this.audience = audience;
    this.slots = slots;
    this.context = context;
    total = specs.size() * prepared.problem().partition().folds();
    fits = new FittedNetwork[total];
    divergences = new AtomicReferenceArray<>(specs.size());
  }

  /** For each design that remains, its networks by fold. A cancelled run may have fewer of both. */
  List<List<FittedNetwork>> run() {
    try (Workers workers = new Workers(context.threads)) {
      if (total == 1) {
        return List.of(List.of(fit(0, workers)));
      }
      // Listeners follow the first network, and are called on the thread that started the run.
      workers.run(total, (task, worker) -> train(task == 0 ? 0 : next.getAndIncrement(), worker));
    }
    List<Integer> sound =
        IntStream.range(0, specs.size())
            .filter(spec -> divergences.get(spec) == null && fits[spec] != null)
            .boxed()
            .toList();
    if (sound.isEmpty()) {
      throw requireNonNull(divergences.get(0));
    }
    IntStream.range(0, specs.size())
        .filter(spec -> divergences.get(spec) != null)
        .forEach(spec ->
            context.note(
                "left out the candidate " + specs.get(spec).describe() + ", which diverged"));
    List<Integer> folds =
        IntStream.range(0, total / specs.size())
            .filter(fold ->
                fold == 0
                    || sound.stream().allMatch(spec -> isWhole(fits[fold * specs.size() + spec])))
            .boxed()
            .toList();
    return sound.stream()
        .map(spec ->
            folds.stream().map(fold -> requireNonNull(fits[fold * specs.size() + spec])).toList())
        .map(FittedNetwork::withEpochsChosenByEachOther)
        .toList();
  }

  private static boolean isWhole(@Nullable FittedNetwork fit) {
    return fit != null && fit.finish.reason() != StopReason.CANCELLED;
  }

  private void train(int task, int worker) {
    int spec = task % specs.size();
    if (task > 0 && (failed || context.isCancelled())) {
      return;
    }
    try (Workers alone = new Workers(1)) {
      fits[task] = fit(task, alone);
      context.networkEnded(worker == 0);
    } catch (RuntimeException | Error e) {
      if (mayDiverge && e instanceof DivergenceException divergence) {
        divergences.set(spec, divergence);
        return;
      }
      failed = true;
      throw e;
    }
  }

  private FittedNetwork fit(int task, Workers workers) {
    return new NetworkTraining(
            prepared,
            specs.get(task % specs.size()),
            task / specs.size(),
            workers,
            () -> failed || context.isCancelled(),
            slots.get(task))
        .run(task == 0 ? audience : FittedNetwork.Audience.NONE);
  }
}
