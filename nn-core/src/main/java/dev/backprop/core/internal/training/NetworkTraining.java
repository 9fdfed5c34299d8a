package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.StopReason;
import dev.backprop.api.Trainer;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.internal.checkpoint.Checkpoints;
import dev.backprop.core.internal.engine.Examples;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.kernel.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** The training of one network, from its start or from where a checkpoint left it. */
public final class NetworkTraining {
  /**
   * The best of many epochs on fewer validation rows than this is largely luck, and flatters the
   * network. Such a fold keeps some stages of its training, for the other folds to choose among.
   */
  private static final int FEW_ROWS = 100;

  private static final int MAX_STAGED_PARAMETERS = 200_000;

  /** A checkpoint gives a reason by its place here. */
  private static final List<StopReason> REASONS =
      List.of(StopReason.EPOCHS, StopReason.ERROR, StopReason.CONVERGENCE, StopReason.PATIENCE);

  /** Each stage has this many times the epochs of the one before. */
  private static final double STAGE_GROWTH = 1.3;

  // The arrays of a saved state. Those of the objective have the prefix.
  private static final String VECTOR = "vector ";
  private static final String LOOP = "loop";
  private static final String FINISH = "finish";
  private static final String RESULT = "result";
  private static final String STAGE = "stage ";
  private static final String STAGES = "stages";

  private final PreparedData prepared;
  private final NetworkSpec spec;
  private final int fold;
  private final BooleanSupplier stopped;
  private final Optional<Checkpoints.Slot> slot;
  private final Map<String, double[]> saved;
  private final NetworkObjective objective;
  private final Validation validation;
  private final Optional<Loop.Monitored> monitored;
  private final List<FittedNetwork.Stage> stages = new ArrayList<>();
  private boolean running;

  /** The rows that choose the best weights, and their error under the objective's present ones. */
  public record Validation(int rows, DoubleSupplier error) {}

  /** For an objective whose rows are elsewhere. */
  public NetworkTraining(
      PreparedData prepared,
      NetworkSpec spec,
      NetworkObjective objective,
      Validation validation,
      BooleanSupplier stopped) {
    this.prepared = prepared;
    this.spec = spec;
    this.objective = objective;
    this.validation = validation;
    this.stopped = stopped;
    fold = 0;
    monitored = Optional.empty();
    slot = Optional.empty();
    saved = Map.of();
  }

  public NetworkTraining(
      PreparedData prepared,
      NetworkSpec spec,
      int fold,
      Workers workers,
      BooleanSupplier stopped,
      Optional<Checkpoints.Slot> slot) {
    this.prepared = prepared;
    this.spec = spec;
    this.fold = fold;
    this.stopped = stopped;
    this.slot = slot;
    saved = slot.map(Checkpoints.Slot::saved).orElse(Map.of());
    Examples examples = prepared.examples(spec);
    NetworkObjective own = prepared.objective(spec, examples, fold, workers, this::throwIfStopped);
    Examples heldOut = examples.where(prepared.problem().partition().heldOutBy(fold));
    objective = own;
    validation = new Validation(heldOut.rows(), () -> own.heldOutError(heldOut));
    monitored =
        spec.member()
            .training()
            .monitor()
            .map(metric ->
                new Monitor(
                    metric.plugin(),
                    spec,
                    prepared.problem().roles(),
                    heldOut.rows() > 0
                        ? prepared.problem().partition().heldOut(fold)
                        : prepared.problem().partition().learning()))
            .map(monitor ->
                new Loop.Monitored(
                    () -> monitor.measure(own, heldOut.rows() > 0 ? heldOut : own.examples()),
                    monitor.sign()));
    double[] figures = saved.getOrDefault(STAGES, new double[0]);
    for (int at = 0; at < figures.length; at += 2) {
      stages.add(
          new FittedNetwork.Stage(
              (int) figures[at], figures[at + 1], requireNonNull(saved.get(STAGE + at / 2))));
    }
  }

  /** Only epochs are broken off, so that a network always has weights to give. */
  private void throwIfStopped() {
    if (running && stopped.getAsBoolean()) {
      throw new CancellationException("the run was cancelled");
    }
  }

  /** Once stopped, it keeps the best parameters so far. */
  public FittedNetwork run(FittedNetwork.Audience audience) {
    Settings.Learning learning = spec.member().training();
    List<TrainingListener> following = new ArrayList<>(audience.listeners());
    audience
        .inspector()
        .ifPresent(inspector -> following.add(inspector.follow(prepared, spec, objective)));
    if (prepared.problem().partition().folds() > 1
        && learning.keep() == Settings.Keep.BEST
        && prepared.rowsHeldOut() < FEW_ROWS
        && objective.size() <= MAX_STAGED_PARAMETERS) {
      following.add(this::keepStage);
    }
    double[] ended = saved.get(FINISH);
    if (ended != null) {
      objective.parameters().write(requireNonNull(saved.get(RESULT)));
      announce(following);
      return ended(
          new TrainingListener.Finish(REASONS.get((int) ended[0]), (int) ended[1], (int) ended[2]),
          (int) ended[1]);
    }
    Loop loop =
        new Loop(
            objective,
            Optional.of(validation.error()).filter(_ -> validation.rows() > 0),
            monitored,
            spec.targets(),
            spec.rules(),
            learning,
            following);
    // A trainer may read its state as it starts, or may set it, so it is restored on both sides.
    restoreVectors();
    Trainer.Stepper stepper = learning.trainer().plugin().start(objective);
    restoreVectors();
    announce(following);
    if (saved.isEmpty()) {
      Settings.Network network = spec.member().network();
      if ((network.layers().isPresent() || network.head().isPresent())
          && Double.isNaN(objective.sampleLoss())) {
        throw prepared
            .plan()
            .fault(
                "network",
                "the loss is not a number before any training; look for a formula that is undefined"
                    + " for some values, as log(x) and sqrt(x) are below 0");
      }
      loop.begin(prepared.warmStart().isPresent());
    } else {
      loop.resume(requireNonNull(saved.get(LOOP)));
    }
    int first = loop.epochs();
    running = true;
    return ended(loop.run(stepper, () -> beforeEpoch(loop, first)), first);
  }

  private void announce(List<TrainingListener> listeners) {
    TrainingListener.Start start =
        new TrainingListener.Start(
            spec.layout().shape(), objective.rows(), validation.rows(), spec.rules().epochs());
    listeners.forEach(listener -> listener.started(start));
  }

  private void restoreVectors() {
    saved.forEach((name, values) -> {
      if (name.startsWith(VECTOR)) {
        objective.state(name.substring(VECTOR.length())).write(values);
      }
    });
  }

  private void keepStage(TrainingListener.Epoch epoch) {
    if (stages.isEmpty()
        || epoch.number() >= STAGE_GROWTH * stages.getLast().epoch()
        || epoch.number() == spec.rules().epochs()) {
      stages.add(
          new FittedNetwork.Stage(
              epoch.number(),
              epoch.validationError().orElseThrow()
                  * monitored.map(Loop.Monitored::sign).orElse(1.0),
              objective.parameters().read()));
    }
  }

  private void beforeEpoch(Loop loop, int first) {
    if (slot.isPresent()
        && loop.epochs() > first
        && (slot.get().isDue() || stopped.getAsBoolean())) {
      Map<String, double[]> vectors = objective.vectors();
      Map<String, double[]> state = new TreeMap<>(Map.of(LOOP, loop.state()));
      vectors.forEach((name, values) -> state.put(VECTOR + name, values));
      boolean best = spec.member().training().keep() == Settings.Keep.BEST;
      save(
          state,
          FittedNetwork.soFar(spec, loop.epochs(), NetworkObjective.parametersIn(vectors, best)));
    }
    throwIfStopped();
  }

  private FittedNetwork ended(TrainingListener.Finish finish, int firstEpoch) {
    long rows = objective.rows();
    FittedNetwork fit =
        new FittedNetwork(
            spec,
            fold,
            finish,
            objective.parameters().read(),
            new FittedNetwork.Cost(
                rows * (finish.epochs() - firstEpoch),
                3.0 * (double) (rows * finish.epochs()) * (double) spec.layout().work(),
                objective.vectorShare()),
            List.copyOf(stages));
    if (slot.isPresent() && finish.reason() != StopReason.CANCELLED) {
      double[] figures = {REASONS.indexOf(finish.reason()), finish.epochs(), finish.keptEpoch()};
      save(new TreeMap<>(Map.of(FINISH, figures, RESULT, fit.parameters)), fit);
    }
    return fit;
  }

  private void save(Map<String, double[]> state, FittedNetwork best) {
    state.put(
        STAGES,
        stages.stream()
            .flatMapToDouble(stage -> DoubleStream.of(stage.epoch(), stage.error()))
            .toArray());
    for (int index = 0; index < stages.size(); index++) {
      state.put(STAGE + index, stages.get(index).parameters());
    }
    // The checkpoints outlive this, and must not keep its objective alive.
    PreparedData own = prepared;
    slot.orElseThrow().save(state, () -> own.standalone(best));
  }
}
