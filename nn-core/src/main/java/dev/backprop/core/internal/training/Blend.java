package dev.backprop.core.internal.training;

import dev.backprop.api.Column;
import dev.backprop.api.Task;
import dev.backprop.api.graph.Head;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.encoding.FeatureStage;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.Baseline;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.util.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Trained networks and their shares of the answer, which make one model. */
public record Blend(PreparedData prepared, List<Share> shares) {
  /** The networks of one design, by fold, which split its weight evenly. */
  public record Share(double weight, List<FittedNetwork> fits) {
    public NetworkSpec spec() {
      return fits.get(0).spec;
    }

    public Settings.Member member() {
      Settings.Member member = spec().member();
      return new Settings.Member(weight, member.seed(), member.network(), member.training());
    }
  }

  /** With the weights that the designs state. */
  public static Blend of(PreparedData prepared, List<List<FittedNetwork>> fits) {
    return new Blend(
        prepared,
        fits.stream().map(own -> new Share(own.get(0).spec.member().weight(), own)).toList());
  }

  /** How each output after the prediction is measured. */
  public List<Head.Unit> extras() {
    return first().spec.targets().extras();
  }

  /** The network that stands for the run where only one can. */
  FittedNetwork first() {
    return shares.get(0).fits().get(0);
  }

  /** For each fold, the model of the networks that never saw its rows, with those rows. */
  public List<HeldOut> heldOut() {
    return IntStream.range(0, folds()).mapToObj(this::heldOut).toList();
  }

  /** How many folds hold rows out. */
  public int folds() {
    return prepared.validates() ? shares.get(0).fits().size() : 0;
  }

  /** As {@link #heldOut()}, for one of the {@link #folds}. */
  public HeldOut heldOut(int index) {
    Blend fold =
        new Blend(
            prepared,
            shares.stream()
                .map(share -> new Share(share.weight(), List.of(share.fits().get(index))))
                .toList());
    return prepared.heldOut(
        fold.model(), prepared.problem().partition().heldOut(fold.first().fold));
  }

  /** The weights of the rows of {@link #heldOut}, in order, if they differ. */
  public Optional<java.util.PrimitiveIterator.OfDouble> weights() {
    Partition partition = prepared.problem().partition();
    return prepared
        .problem()
        .weights()
        .map(weights ->
            shares.get(0).fits().stream()
                .flatMapToInt(fit ->
                    IntStream.range(0, partition.learning().size())
                        .filter(partition.heldOutBy(fit.fold)))
                .mapToDouble(weights)
                .iterator());
  }

  /** A model of the columns that the networks were trained on. */
  public Trained model() {
    return model(FeatureStage.none(prepared.columns()));
  }

  /** A predecessor brings its own frame. */
  public Trained model(FeatureStage frame) {
    if (prepared.warmStart().isPresent()) {
      return prepared
          .warmStart()
          .get()
          .with(
              shares.stream().map(share -> share.fits().get(0)).toList(),
              prepared.columns(),
              prepared.plan().settings().precision());
    }
    SplitData problem = prepared.problem();
    Graph.Builder graph = new Graph.Builder(frame.inputs().size());
    int derived = frame.before(graph);
    double total = shares.stream().mapToDouble(Share::weight).sum();
    List<Integer> sources = new ArrayList<>();
    List<Double> weights = new ArrayList<>();
    for (Share share : shares) {
      int encoded =
          prepared.inputs().addTo(graph, derived, share.spec().member().network().scaling());
      for (FittedNetwork fit : share.fits()) {
        sources.add(
            fit.spec.addTo(graph, encoded, fit.parameters, prepared.plan().settings().precision()));
        weights.add(share.weight() / total / share.fits().size());
      }
    }
    TargetEncoding targets = first().spec.targets();
    int scores = frame.after(graph, BlendedOutputs.of(graph, sources, weights, targets.extras()));
    if (!problem.classes().isEmpty()) {
      graph.add(new Op.Normalise(scores, targets.groups()));
    }
    return new Trained(
        frame.inputs(),
        targetNames(),
        problem.classes(),
        first().spec.extras(),
        graph.build(),
        scores,
        Baseline.of(frame.baseline(targets.baseline())),
        List.of(),
        List.of(),
        Optional.empty(),
        new TrainingData(
            problem
                .facts()
                .remembered(
                    Stream.concat(
                        frame.inputs().stream().filter(InputColumn::used).map(InputColumn::column),
                        problem.roles().targets().stream())),
            RowHistory.UNKNOWN),
        Map.of(),
        Map.of());
  }

  private List<String> targetNames() {
    return prepared.problem().roles().targets().stream().map(Column::name).toList();
  }

  /** The settings that make this blend of a table's rows again. */
  public Settings settings(SplitData problem, Optional<Settings.Signals> signals) {
    return settings(
        targetNames(),
        problem.roles().task(),
        problem.partition().stated(),
        Optional.empty(),
        signals);
  }

  public Settings settings(
      List<String> targets,
      Task task,
      Settings.Holdout split,
      Optional<Settings.Series> series,
      Optional<Settings.Signals> signals) {
    Settings given = prepared.plan().settings();
    // Each of a predecessor's networks has a share, though several may be of one member.
    List<Settings.Member> members =
        prepared.warmStart().isPresent()
            ? given.members()
            : shares.stream().map(Share::member).toList();
    return new Settings(
        given.data(),
        given.test(),
        given.from(),
        targets,
        given.ignore(),
        given.use(),
        given.categories(),
        given.missing(),
        given.notMissing(),
        given.weights(),
        Optional.of(task),
        series,
        signals,
        split,
        given.scale(),
        Optional.empty(),
        members.size() > 1 || members.get(0).seed() != 0 ? members : List.of(),
        members.get(0).network(),
        members.get(0).training(),
        prepared.metrics(),
        given.listeners(),
        given.plugins(),
        given.precision(),
        given.seed());
  }

  /** A model of a run that has not ended, with its pipeline. */
  public static Trained recorded(Trained model, Settings settings) {
    return model.recorded(
        pipeline(settings, OptionsWriter::of), Map.of("backprop", Version.current()));
  }

  /** Settings as the keys of a pipeline, in which a blend takes the place of one network. */
  static Map<String, Object> pipeline(
      Settings settings, Function<Record, Map<String, Object>> writer) {
    Map<String, Object> keys = writer.apply(settings);
    if (!settings.blend().isEmpty()) {
      keys.keySet().removeAll(Set.of("network", "training"));
    }
    if (settings.series().isEmpty() && settings.data().plugin().isSeries()) {
      keys.put("series", false);
    }
    return keys;
  }
}
