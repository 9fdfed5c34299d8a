package dev.backprop.core.internal.training;

import dev.backprop.api.Column;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.Evaluation;
import dev.backprop.core.internal.checkpoint.Checkpoints;
import dev.backprop.core.internal.data.Digest;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.evaluation.Scorer;
import dev.backprop.core.internal.loading.RowLoader;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.kernel.FirstWarmUp;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.util.Suggestions;
import dev.backprop.runtime.internal.util.Version;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run: its plan, what it may use, who is watching, and what it has done so far. */
public final class RunContext implements AutoCloseable {
  public final Plan plan;
  public final KernelPath kernels;
  public final int threads;

  public final Optional<WarmStart> warmStart;
  public final RowLoader intake;

  /** Is shown what the run learns from, if it saves checkpoints. */
  public final Optional<Digest> digest;

  private final Optional<Checkpoints> checkpoints;

  private final List<TrainingListener> listeners;
  private final Optional<Inspector> inspector;
  private final BooleanSupplier cancelled;
  private final Set<String> notes = new LinkedHashSet<>();
  private final AtomicInteger ended = new AtomicInteger();
  private int planned;
  private double seconds;
  private long examples;
  private double work;
  private double vectorWork;

  /** Who follows a run, where it saves itself, and when it is to stop. */
  public record Oversight(
      List<TrainingListener> listeners,
      Optional<Inspector> inspector,
      Optional<Checkpoints.Request> checkpoints,
      BooleanSupplier cancelled) {}

  public RunContext(Plan plan, Resources resources, Oversight oversight) {
    this.plan = plan;

    kernels = resources.kernels();
    threads = resources.threads();
    listeners =
        Stream.concat(
                plan.settings().listeners().stream().map(Choice::plugin),
                oversight.listeners().stream())
            .toList();
    inspector = oversight.inspector();
    cancelled = oversight.cancelled();
    checkpoints = oversight.checkpoints().map(request -> new Checkpoints(plan, request));
    digest = checkpoints.map(Checkpoints::digest);
    warmStart = plan.settings().from().map(_ -> new WarmStart(WarmStart.read(plan)));
    warmStart.ifPresent(model -> digest.ifPresent(model::addTo));
    intake = new RowLoader(this::throwIfCancelled, digest, threads);
  }

  /** See {@link Checkpoints#resumedInputs}. */
  public Map<Column, Boolean> resumedInputs() {
    return checkpoints.map(Checkpoints::resumedInputs).orElse(Map.of());
  }

  public boolean isCancelled() {
    return cancelled.getAsBoolean();
  }

  public void throwIfCancelled() {
    if (isCancelled()) {
      throw new CancellationException("the run was cancelled");
    }
  }

  public void note(String note) {
    notes.add(note);
  }

  /**
   * Trains each member on each fold. See {@link FoldScheduler#run}.
   *
   * @param tentative whether these are candidates, of which one may diverge
   */
  public List<List<FittedNetwork>> fit(
      PreparedData prepared, List<Settings.Member> members, boolean tentative) {
    List<Settings.Member> each = warmStart.map(model -> model.spread(members)).orElse(members);
    List<NetworkSpec> specs =
        IntStream.range(0, each.size())
            .mapToObj(index -> NetworkSpec.of(prepared, each.get(index), index))
            .toList();
    FirstWarmUp.expect(
        3.0
            * prepared.rowsOfAFold()
            * prepared.problem().partition().folds()
            * specs.stream()
                .mapToDouble(spec -> (double) spec.rules().epochs() * (double) spec.layout().work())
                .sum());
    if (specs.stream()
            .map(spec -> List.of(spec.extras(), spec.targets().extras()))
            .distinct()
            .count()
        > 1) {
      throw plan.fault(
          "blend", "its heads give different outputs; give every network the same head");
    }
    MemoryEstimate.check(prepared, specs, threads);
    int first = planned;
    List<Optional<Checkpoints.Slot>> slots =
        IntStream.range(0, specs.size() * prepared.problem().partition().folds())
            .mapToObj(task ->
                // Once cancelled, a run no longer takes the course that it would be resumed on.
                checkpoints
                    .map(own ->
                        own.slot(
                            first + task, specs.get(task % specs.size()).identity(), task == 0))
                    .filter(_ -> first == 0 || !isCancelled()))
            .toList();
    specs.stream()
        .filter(spec -> prepared.sharedEncoding(spec).isPresent())
        .forEach(prepared::examples);
    return counted(
        slots.size(),
        following -> new FoldScheduler(this, prepared, specs, tentative, following, slots).run());
  }

  /** Trains a network that the run has set up itself. */
  public FittedNetwork fitAlone(NetworkTraining lesson) {
    return counted(1, following -> List.of(List.of(lesson.run(following)))).get(0).get(0);
  }

  private List<List<FittedNetwork>> counted(
      int networks, Function<FittedNetwork.Audience, List<List<FittedNetwork>>> training) {
    FittedNetwork.Audience following =
        planned == 0
            ? new FittedNetwork.Audience(listeners, inspector)
            : FittedNetwork.Audience.NONE;
    planned += networks;
    long began = System.nanoTime();
    List<List<FittedNetwork>> fits = training.apply(following);
    seconds += (System.nanoTime() - began) / 1e9;
    for (FittedNetwork fit : fits.stream().flatMap(List::stream).toList()) {
      examples += fit.cost.examples();
      work += fit.cost.work();
      vectorWork += fit.cost.work() * fit.cost.vectorShare();
    }
    return fits;
  }

  /** Listeners hear only on the thread that started the run. */
  void networkEnded(boolean onFirstThread) {
    int count = ended.incrementAndGet();
    if (onFirstThread) {
      listeners.forEach(listener -> listener.networksEnded(count, planned));
    }
  }

  @Override
  public void close() {
    if (isCancelled()) {
      checkpoints.ifPresent(Checkpoints::write);
    }
    intake.close();
  }

  /** Roughly the multiply-adds of all its training. */
  public double work() {
    return work;
  }

  /** Tells the listeners, and gives the model its record. */
  public RunResult finish(Outcome outcome) {
    TrainingListener.Finish first = outcome.blend().first().finish;
    StopReason reason = planned > 1 && isCancelled() ? StopReason.CANCELLED : first.reason();
    TrainingListener.Finish finish =
        new TrainingListener.Finish(reason, first.epochs(), first.keptEpoch());
    listeners.forEach(listener -> listener.finished(finish));
    Map<String, Evaluation> parts = new LinkedHashMap<>(Map.of("train", outcome.training()));
    outcome.validation().ifPresent(part -> parts.put("validation", part));
    outcome.test().ifPresent(part -> parts.put("test", part));
    Map<String, Object> history = new LinkedHashMap<>();
    history.put("backprop", Version.current());
    history.put("rows", Math.toIntExact(outcome.training().rows()));
    history.put("epochs", first.epochs());
    history.put("kept_epoch", first.keptEpoch());
    history.put("stop", Suggestions.folded(reason.name()));
    return new RunResult(
        outcome.model().recorded(Blend.pipeline(outcome.settings(), OptionsWriter::of), history),
        finish,
        new RunResult.Effort(seconds, examples, work == 0 ? 0 : vectorWork / work),
        Collections.unmodifiableMap(parts),
        outcome.skill(),
        List.copyOf(notes),
        outcome.candidates(),
        OptionsWriter.frozen(Blend.pipeline(outcome.settings(), OptionsWriter::located)));
  }

  /** The metrics on some rows, each answered by its own model; empty if there are none. */
  public Optional<Evaluation> measure(
      Trained model, List<Choice<ErrorMetric>> metrics, List<HeldOut> parts) {
    Scorer scorer = new Scorer(model, metrics);
    parts.forEach(part ->
        part.rows().parts().forEach(rows -> scorer.add(part.runner(), rows, part.positions())));
    return scorer.rows() == 0 ? Optional.empty() : Optional.of(scorer.evaluation(this::note));
  }
}
