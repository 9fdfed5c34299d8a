package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Loss;
import dev.backprop.api.Task;
import dev.backprop.core.internal.data.ColumnStatistics;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.encoding.ColumnEncoding;
import dev.backprop.core.internal.encoding.Encoder;
import dev.backprop.core.internal.encoding.InputEncoding;
import dev.backprop.core.internal.encoding.SignalEncoding;
import dev.backprop.core.internal.engine.Examples;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Faults;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.model.Baseline;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.predict.TableRunner;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Seeds;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run with its data loaded and its encoding fitted. Thread-safe. */
public final class PreparedData {
  private final Plan plan;
  private final SplitData problem;
  private final Optional<WarmStart> warmStart;

  /** Null where a predecessor brings its own. */
  private final @Nullable InputEncoding inputs;

  private final List<InputColumn> columns;
  private final Function<Blend, Trained> standalone;
  private final List<Choice<ErrorMetric>> metrics;
  private final KernelPath kernels;
  private final Sizes sizes;
  private final Map<Object, Examples> encoded = new HashMap<>();

  /** The training rows, of a fold or of them all, as far as encodings and defaults need them. */
  private record Sizes(ColumnStatistics statistics, int training, int heldOut) {
    static Sizes of(SplitData problem) {
      int heldOut = problem.partition().heldOut(0).size();
      return new Sizes(
          ColumnStatistics.of(problem), problem.partition().learning().size() - heldOut, heldOut);
    }
  }

  /** Without {@code derivation}, the problem's columns are the user's own. */
  private PreparedData(
      Plan plan,
      SplitData problem,
      Sizes sizes,
      Optional<WarmStart> warmStart,
      KernelPath kernels,
      Supplier<InputEncoding> encoding,
      Optional<Function<Blend, Trained>> derivation) {
    this.plan = plan;
    this.problem = problem;
    this.sizes = sizes;
    this.warmStart = warmStart;
    this.kernels = kernels;
    Settings settings = plan.settings();
    standalone =
        derivation.orElse(
            blend -> Blend.recorded(blend.model(), blend.settings(problem, settings.signals())));
    inputs = warmStart.isPresent() ? null : encoding.get();
    columns =
        inputs != null ? inputs.columns() : warmStart.orElseThrow().inputsWith(problem.training());
    metrics = metrics(plan, problem.roles().task());
  }

  public static PreparedData ofTable(
      Plan plan,
      SplitData problem,
      Optional<WarmStart> warmStart,
      KernelPath kernels,
      Consumer<String> notes) {
    return ofOwnColumns(plan, problem, Sizes.of(problem), warmStart, kernels, notes);
  }

  private static PreparedData ofOwnColumns(
      Plan plan,
      SplitData problem,
      Sizes sizes,
      Optional<WarmStart> warmStart,
      KernelPath kernels,
      Consumer<String> notes) {
    Settings settings = plan.settings();
    // A worked example, which gives its weights or its numbers as they are, keeps the data's order.
    boolean byName =
        settings.scale()
            && settings.members().stream().allMatch(member -> member.network().weights().isEmpty());
    return new PreparedData(
        plan,
        problem,
        sizes,
        warmStart,
        kernels,
        () -> new ColumnEncoding(problem, sizes.statistics(), settings.scale(), byName, notes),
        Optional.empty());
  }

  /** For a problem that has no rows here. */
  public static PreparedData ofCluster(
      RunContext context, SplitData problem, ColumnStatistics training, int heldOut) {
    Sizes sizes = new Sizes(training, Math.toIntExact(training.rows()), heldOut);
    return ofOwnColumns(
        context.plan, problem, sizes, Optional.empty(), context.kernels, context::note);
  }

  /**
   * For columns that the run made itself, of which the user needs no notes.
   *
   * @param channels how many the columns are the samples of, if networks take them along time
   * @param standalone makes a model of the user's own columns, for a checkpoint to open as
   */
  public static PreparedData ofDerived(
      RunContext context,
      SplitData problem,
      OptionalInt channels,
      Function<Blend, Trained> standalone) {
    Sizes sizes = Sizes.of(problem);
    boolean scale = context.plan.settings().scale();
    return new PreparedData(
        context.plan,
        problem,
        sizes,
        context.warmStart,
        context.kernels,
        () ->
            channels.isPresent()
                ? new SignalEncoding(
                    problem.roles().inputs(), channels.getAsInt(), sizes.statistics(), scale)
                : new ColumnEncoding(problem, sizes.statistics(), scale, false, _ -> {}),
        Optional.of(standalone));
  }

  /** The task's own metric always comes first, and an error goal brings rms with it. */
  private static List<Choice<ErrorMetric>> metrics(Plan plan, Task task) {
    List<Choice<ErrorMetric>> stated = plan.settings().metrics();
    Faults faults = new Faults();
    stated.stream()
        .filter(metric -> !metric.plugin().appliesTo(task))
        .forEach(metric ->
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
    List<Choice<ErrorMetric>> all =
        new ArrayList<>(
            names.stream().map(name -> plan.byDefault(ErrorMetric.class, name)).toList());
    stated.stream().filter(metric -> !names.contains(metric.name())).forEach(all::add);
    deciding(plan, task)
        .filter(metric ->
            all.stream().map(OptionsWriter::of).noneMatch(OptionsWriter.of(metric)::equals))
        .forEach(all::add);
    return List.copyOf(all);
  }

  private static Stream<Choice<ErrorMetric>> deciding(Plan plan, Task task) {
    return plan.criteria().filter(metric -> metric.plugin().appliesTo(task));
  }

  /** The position among the {@link #metrics} of the one that the model is judged by. */
  public int mainMetric() {
    return deciding(plan, problem.roles().task())
        .mapToInt(metric ->
            metrics.stream().map(OptionsWriter::of).toList().indexOf(OptionsWriter.of(metric)))
        .findFirst()
        .orElse(0);
  }

  /**
   * With the best single answer under each metric that the pipeline cares about, and each unusual
   * loss.
   */
  public Baseline fitted(Baseline usual) {
    Roles roles = problem.roles();
    return roles.task() == Task.CLASSIFICATION
        ? usual
        : Stream.concat(
                deciding(plan, roles.task()),
                metrics.stream()
                    .filter(metric ->
                        metric.plugin() instanceof Loss loss && !Settings.Learning.isUsual(loss)))
            .reduce(
                usual,
                (baseline, metric) ->
                    baseline.fittedTo(
                        metric,
                        IntStream.range(0, roles.targets().size())
                            .mapToObj(target ->
                                statistics().sample(roles.firstTarget() + target).toArray())
                            .toList()),
                (first, second) -> second);
  }

  public KernelPath kernels() {
    return kernels;
  }

  public Plan plan() {
    return plan;
  }

  public SplitData problem() {
    return problem;
  }

  /** For a run that has no predecessor. */
  public InputEncoding inputs() {
    return requireNonNull(inputs);
  }

  /** The inputs of a model of the problem's own columns. */
  List<InputColumn> columns() {
    return columns;
  }

  public Optional<WarmStart> warmStart() {
    return warmStart;
  }

  /** One network as a model that can be used by itself. */
  public Trained standalone(FittedNetwork fit) {
    return standalone.apply(Blend.of(this, List.of(List.of(fit))));
  }

  public List<Choice<ErrorMetric>> metrics() {
    return metrics;
  }

  ColumnStatistics statistics() {
    return sizes.statistics();
  }

  public boolean validates() {
    return sizes.heldOut() > 0;
  }

  /** About how many rows each fold holds out. */
  public int rowsHeldOut() {
    return sizes.heldOut();
  }

  /** About how many rows each network trains on. */
  public int rowsOfAFold() {
    return sizes.training();
  }

  public HeldOut heldOut(Trained model, Rows rows) {
    return new HeldOut(
        model,
        new TableRunner(model, new Runner(model.graph(), kernels)),
        rows,
        warmStart.isPresent() ? model.positionsAmongNeeded() : IntUnaryOperator.identity());
  }

  private long seed(NetworkSpec spec, int fold) {
    long variant = (long) spec.member().seed() << Integer.SIZE | fold;
    return variant == 0
        ? plan.settings().seed()
        : Seeds.MEMBER.key(plan.settings().seed(), variant);
  }

  public double[] initialParameters(NetworkSpec spec, int fold) {
    return warmStart
        .map(model -> model.parameters(spec.index()))
        .orElseGet(() -> InitialParameters.of(plan, spec, seed(spec, fold), rowsOfAFold()));
  }

  /** A network at the start of its training, on the rows that a fold does not hold out. */
  public NetworkObjective objective(
      NetworkSpec spec, Examples examples, int fold, Workers workers, Runnable cancellation) {
    Settings.Learning learning = spec.member().training();
    return new NetworkObjective(
        new KernelContext(plan.settings().precision(), kernels),
        initialParameters(spec, fold),
        examples.where(problem.partition().heldOutBy(fold).negate()),
        spec.criterion(),
        new NetworkObjective.Schedule(
            seed(spec, fold), learning.shuffle(), spec.rules().epochs(), workers, cancellation));
  }

  /** What is equal for designs that encode rows alike; empty for one that is sure to be alone. */
  Optional<Object> sharedEncoding(NetworkSpec spec) {
    Object output = spec.ending();
    if (warmStart.isEmpty()) {
      return Optional.of(List.of(spec.member().network().scaling(), output));
    }
    return warmStart
        .filter(model -> model.sharesInputs(spec.index()))
        .map(model -> List.of(model.network(spec.index()).source(), output));
  }

  /** The partition's learning rows. Networks that encode them alike share them. */
  public Examples examples(NetworkSpec spec) {
    Optional<Object> key = sharedEncoding(spec);
    if (key.isEmpty()) {
      return encode(spec);
    }
    synchronized (encoded) {
      return encoded.computeIfAbsent(key.get(), _ -> encode(spec));
    }
  }

  private Examples encode(NetworkSpec spec) {
    return warmStart
        .map(old -> Encoder.of(old.model, old.network(spec.index())))
        .orElseGet(() -> Encoder.of(inputs(), spec.member().network().scaling()))
        .encode(
            problem.partition().learning(),
            spec.targets(),
            problem.roles().targets().size(),
            problem.weights(),
            plan.settings().precision(),
            kernels);
  }
}
