package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Task;
import dev.backprop.core.Kernels;
import dev.backprop.core.internal.data.Problem;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.encoding.InputColumn;
import dev.backprop.core.internal.encoding.InputEncoding;
import dev.backprop.core.internal.engine.Criterion;
import dev.backprop.core.internal.engine.Examples;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.engine.Seeds;
import dev.backprop.core.internal.engine.Workers;
import dev.backprop.core.internal.graph.Runner;
import dev.backprop.core.internal.kernel.Processor;
import dev.backprop.core.internal.model.HeldOut;
import dev.backprop.core.internal.model.TableRunner;
import dev.backprop.core.internal.model.Trained;
import dev.backprop.core.internal.pipeline.Effective;
import dev.backprop.core.internal.pipeline.Faults;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.plugin.Choice;
import dev.backprop.core.internal.plugin.Suggestions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run with its data loaded and its encoding fitted. Thread-safe. */
final class Setup {
  private final Plan plan;
  private final Problem problem;
  private final Optional<Predecessor> predecessor;

  /** Null where a predecessor brings its own. */
  private final @Nullable InputEncoding inputs;

  private final List<InputColumn> columns;
  private final Function<Blend, Trained> standalone;
  private final List<Choice<ErrorMetric>> metrics;
  private final Kernels kernels;
  private final int heldOutOfAFold;
  private final Map<Object, Examples> encoded = new HashMap<>();

  private Setup(
      Plan plan,
      Problem problem,
      Optional<Predecessor> predecessor,
      Supplier<InputEncoding> encoding,
      Kernels kernels,
      Function<Blend, Trained> standalone) {
    this.plan = plan;
    this.problem = problem;
    this.predecessor = predecessor;
    this.kernels = kernels;
    this.standalone = standalone;
    inputs = predecessor.isPresent() ? null : encoding.get();
    columns =
        inputs != null
            ? inputs.columns()
            : predecessor.orElseThrow().inputsWith(problem.training());
    metrics = metrics(plan, problem.roles().task());
    heldOutOfAFold = problem.partition().heldOut(0).size();
  }

  static Setup ofTable(
      Plan plan,
      Problem problem,
      Optional<Predecessor> predecessor,
      Kernels kernels,
      Consumer<String> notes) {
    Settings settings = plan.settings();
    // A worked example, which gives its weights or its numbers as they are, keeps the data's order.
    boolean byName =
        settings.scale()
            && settings.members().stream().allMatch(member -> member.network().weights().isEmpty());
    return new Setup(
        plan,
        problem,
        predecessor,
        () -> new InputEncoding(problem, settings.scale(), byName, notes),
        kernels,
        blend -> Blend.recorded(blend.model(), blend.settings(problem, settings.signals())));
  }

  /**
   * For columns that the run made itself, of which the user needs no notes.
   *
   * @param standalone makes a model of the user's own columns, for a checkpoint to open as
   */
  static Setup ofDerived(Job job, Problem problem, Function<Blend, Trained> standalone) {
    return new Setup(
        job.plan,
        problem,
        job.predecessor,
        () -> new InputEncoding(problem, job.plan.settings().scale(), false, note -> {}),
        job.kernels,
        standalone);
  }

  /** The task's own metric always comes first, and an error goal brings rms with it. */
  private static List<Choice<ErrorMetric>> metrics(Plan plan, Task task) {
    List<Choice<ErrorMetric>> stated = plan.settings().metrics();
    Faults faults = new Faults();
    stated.stream()
        .filter(metric -> !metric.plugin().appliesTo(task))
        .forEach(
            metric ->
                faults.add(
                    plan.place("metrics"),
                    "metrics: "
                        + metric.name()
                        + " does not apply to "
                        + Suggestions.folded(task.name())
                        + "; remove it, or set task"));
    faults.throwIfAny();
    boolean classifies = task == Task.CLASSIFICATION;
    Set<String> names = new LinkedHashSet<>(List.of(classifies ? "error_rate" : "rms"));
    if (plan.settings().training().stop().flatMap(Settings.Stop::error).isPresent()) {
      names.add("rms");
    }
    if (stated.isEmpty()) {
      names.addAll(classifies ? List.of("cross-entropy") : List.of("mae", "r2"));
    }
    return Stream.concat(
            names.stream().map(name -> plan.byDefault(ErrorMetric.class, name)),
            stated.stream().filter(metric -> !names.contains(metric.name())))
        .toList();
  }

  Plan plan() {
    return plan;
  }

  Problem problem() {
    return problem;
  }

  /** For a run that has no predecessor. */
  InputEncoding inputs() {
    return requireNonNull(inputs);
  }

  /** The inputs of a model of the problem's own columns. */
  List<InputColumn> columns() {
    return columns;
  }

  Optional<Predecessor> predecessor() {
    return predecessor;
  }

  /** One network as a model that can be used by itself. */
  Trained standalone(Fit fit) {
    return standalone.apply(Blend.of(this, List.of(List.of(fit))));
  }

  List<Choice<ErrorMetric>> metrics() {
    return metrics;
  }

  boolean validates() {
    return heldOutOfAFold > 0;
  }

  /** About how many rows each fold holds out. */
  int rowsHeldOut() {
    return heldOutOfAFold;
  }

  /** About how many rows each network trains on. */
  int rowsOfAFold() {
    return problem.partition().learning().size() - heldOutOfAFold;
  }

  HeldOut heldOut(Trained model, Rows rows) {
    return new HeldOut(
        model,
        new TableRunner(model, new Runner(model.graph(), kernels)),
        rows,
        predecessor.isPresent() ? model.positionsAmongNeeded() : IntUnaryOperator.identity());
  }

  /** A network at the start of its training, on the rows that a fold does not hold out. */
  NetworkObjective objective(
      Design design, Examples examples, int fold, Workers workers, Runnable cancellation) {
    long variant = (long) design.member().seed() << Integer.SIZE | fold;
    long seed =
        variant == 0 ? plan.settings().seed() : Seeds.MEMBER.key(plan.settings().seed(), variant);
    Settings.Learning learning = design.member().training();
    return new NetworkObjective(
        new Processor(plan.settings().precision(), kernels),
        design.layout(),
        predecessor
            .map(model -> model.parameters(design.index()))
            .orElseGet(() -> InitialParameters.of(plan, design, seed, rowsOfAFold())),
        examples.where(problem.partition().heldOutBy(fold).negate()),
        new Criterion(
            learning.loss().orElseThrow().plugin(),
            design.member().network().dropout(),
            problem.weights().isPresent()),
        new NetworkObjective.Schedule(
            seed, learning.shuffle(), design.rules().epochs(), workers, cancellation));
  }

  /** What is equal for designs that encode rows alike; empty for one that is sure to be alone. */
  Optional<Object> sharedEncoding(Design design) {
    Object output = Effective.of(design.output());
    if (predecessor.isEmpty()) {
      return Optional.of(List.of(design.member().network().scaling(), output));
    }
    return predecessor
        .filter(model -> model.sharesInputs(design.index()))
        .map(model -> List.of(model.network(design.index()).source(), output));
  }

  /** The partition's learning rows. Networks that encode them alike share them. */
  Examples examples(Design design) {
    Optional<Object> key = sharedEncoding(design);
    if (key.isEmpty()) {
      return encode(design);
    }
    synchronized (encoded) {
      return encoded.computeIfAbsent(key.get(), unused -> encode(design));
    }
  }

  private Examples encode(Design design) {
    return predecessor
        .map(old -> Encoder.of(old.model, old.network(design.index())))
        .orElseGet(() -> Encoder.of(inputs(), design.member().network().scaling()))
        .encode(
            problem.partition().learning(),
            design.targets(),
            problem.roles().targets().size(),
            problem.weights(),
            plan.settings().precision(),
            kernels);
  }
}
