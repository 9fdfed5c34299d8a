package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.StopReason;
import dev.backprop.core.DivergenceException;
import dev.backprop.core.internal.engine.Workers;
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
final class Fitting {
  private final Job job;
  private final Setup setup;
  private final List<Design> designs;
  private final Fit.Audience audience;
  private final List<Optional<Checkpoints.Slot>> slots;

  private final boolean mayDiverge;
  private final int total;

  /** By fold, and then by design. */
  private final @Nullable Fit[] fits;

  private final AtomicReferenceArray<@Nullable DivergenceException> divergences;
  private final AtomicInteger next = new AtomicInteger(1);

  private volatile boolean failed;

  /** With {@code mayDiverge}, a design that diverges is left out while another remains. */
  Fitting(
      Job job,
      Setup setup,
      List<Design> designs,
      boolean mayDiverge,
      Fit.Audience audience,
      List<Optional<Checkpoints.Slot>> slots) {
    this.setup = setup;
    this.designs = designs;
    this.mayDiverge = mayDiverge;
    this.audience = audience;
    this.slots = slots;
    this.job = job;
    total = designs.size() * setup.problem().partition().folds();
    fits = new Fit[total];
    divergences = new AtomicReferenceArray<>(designs.size());
  }

  /** For each design that remains, its networks by fold. A cancelled run may have fewer of both. */
  List<List<Fit>> run() {
    try (Workers workers = new Workers(job.threads)) {
      if (total == 1) {
        return List.of(List.of(fit(0, workers)));
      }
      // Listeners follow the first network, and are called on the thread that started the run.
      workers.run(
          total - 1, (task, worker) -> train(next.getAndIncrement(), worker), () -> train(0, 0));
    }
    List<Integer> sound =
        IntStream.range(0, designs.size())
            .filter(design -> divergences.get(design) == null && fits[design] != null)
            .boxed()
            .toList();
    if (sound.isEmpty()) {
      throw requireNonNull(divergences.get(0));
    }
    IntStream.range(0, designs.size())
        .filter(design -> divergences.get(design) != null)
        .forEach(
            design ->
                job.note(
                    "left out the candidate "
                        + designs.get(design).describe()
                        + ", which diverged"));
    List<Integer> folds =
        IntStream.range(0, total / designs.size())
            .filter(
                fold ->
                    fold == 0
                        || sound.stream()
                            .allMatch(design -> isWhole(fits[fold * designs.size() + design])))
            .boxed()
            .toList();
    return sound.stream()
        .map(
            design ->
                folds.stream()
                    .map(fold -> requireNonNull(fits[fold * designs.size() + design]))
                    .toList())
        .map(Fit::withEpochsChosenByEachOther)
        .toList();
  }

  private static boolean isWhole(@Nullable Fit fit) {
    return fit != null && fit.finish.reason() != StopReason.CANCELLED;
  }

  private void train(int task, int worker) {
    int design = task % designs.size();
    if (task > 0 && (failed || job.isCancelled())) {
      return;
    }
    try (Workers alone = new Workers(1)) {
      fits[task] = fit(task, alone);
      job.networkEnded(worker == 0);
    } catch (RuntimeException | Error e) {
      if (mayDiverge && e instanceof DivergenceException divergence) {
        divergences.set(design, divergence);
        return;
      }
      failed = true;
      throw e;
    }
  }

  private Fit fit(int task, Workers workers) {
    return new Lesson(
            setup,
            designs.get(task % designs.size()),
            task / designs.size(),
            workers,
            () -> failed || job.isCancelled(),
            slots.get(task))
        .run(task == 0 ? audience : Fit.Audience.NONE);
  }
}
