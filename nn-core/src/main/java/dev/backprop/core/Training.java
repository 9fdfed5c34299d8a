package dev.backprop.core;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.internal.checkpoint.Checkpoint;
import dev.backprop.core.internal.checkpoint.Checkpoints;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.run.Runs;
import dev.backprop.core.internal.training.Inspector;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.core.internal.training.RunResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A run that has been checked and can be started, watched, and cancelled from another thread. */
public final class Training {
  private final Runs runs;
  private final Plan plan;

  private final List<TrainingListener> listeners = new CopyOnWriteArrayList<>();
  private volatile boolean cancelled;
  private volatile @Nullable Watcher watcher;

  private volatile @Nullable Path checkpoint;
  private volatile boolean resumes;
  private volatile @Nullable Duration interval;

  Training(Runs runs, Plan plan) {
    this.runs = runs;
    this.plan = plan;
  }

  /** Adds a listener, after those that the pipeline names. */
  public Training listen(TrainingListener listener) {
    listeners.add(listener);
    return this;
  }

  /** Lets a watcher look inside the run's first network, in place of any earlier watcher. */
  public Training watch(Watcher inside) {
    watcher = inside;
    return this;
  }

  /**
   * Makes the run save its state to a file every few seconds, and when it is cancelled. The file
   * replaces an earlier checkpoint and nothing else, opens as a model, and is the caller's to
   * delete.
   */
  public Training checkpoint(Path file) {
    checkpoint = file;
    resumes = false;
    return this;
  }

  /**
   * As {@link #checkpoint}, and goes on from what the file holds, to the very model of an unbroken
   * run. The run is refused if its settings or its data are not those of the checkpoint.
   */
  public Training resume(Path file) {
    checkpoint = file;
    resumes = true;
    return this;
  }

  /** How often to save; by default every two seconds, or less often if saving is slow. */
  public Training checkpointEvery(Duration time) {
    interval = time;
    return this;
  }

  /**
   * Whether a checkpoint is of a run with these settings.
   *
   * @throws InputException if the file is not a whole checkpoint
   */
  public boolean canResume(Path file) {
    return Checkpoints.changes(plan, Checkpoint.read(file)).isEmpty();
  }

  /** The data files that the run will read. */
  public List<Path> files() {
    return plan.files();
  }

  /**
   * Loads the data and trains, on the calling thread and as many more as the job can use.
   *
   * @throws InputException for a fault in the data, or a {@link DivergenceException}
   * @throws CancellationException if it is cancelled before the data has loaded
   */
  public TrainingResult run() {
    Thread thread = Thread.currentThread();
    Resources resources = runs.resources();
    RunResult result =
        runs.train(
            plan,
            new RunContext.Oversight(
                List.copyOf(listeners),
                Optional.ofNullable(watcher)
                    .<Inspector>map(own ->
                        (prepared, spec, objective) ->
                            new WatcherListener(own, resources, prepared, spec, objective)),
                Optional.ofNullable(checkpoint)
                    .map(file ->
                        new Checkpoints.Request(file, Optional.ofNullable(interval), resumes)),
                () -> cancelled || thread.isInterrupted()));
    return new TrainingResult(
        new Model(result.model(), resources),
        result.finish().reason(),
        result.finish().epochs(),
        result.finish().keptEpoch(),
        result.effort().seconds(),
        result.effort().examples(),
        requireNonNull(result.parts().get("train")),
        Optional.ofNullable(result.parts().get("validation")),
        Optional.ofNullable(result.parts().get("test")),
        result.skill(),
        result.notes(),
        result.effort().vectorShare(),
        result.candidates(),
        result.pipeline());
  }

  /**
   * Makes {@link #run} return soon, with the best model so far and {@link StopReason#CANCELLED}.
   * Interrupting its thread does the same.
   */
  public void cancel() {
    cancelled = true;
  }
}
