package dev.backprop.core.internal.run;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Transform;
import dev.backprop.core.Candidate;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.encoding.FeatureStage;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.pipeline.NetworkBuilder;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.search.Candidates;
import dev.backprop.core.internal.search.Ensemble;
import dev.backprop.core.internal.search.EnsembleSelection;
import dev.backprop.core.internal.search.NetworkCandidate;
import dev.backprop.core.internal.search.Search;
import dev.backprop.core.internal.signals.Channels;
import dev.backprop.core.internal.signals.Features;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.Outcome;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Signals. Where the pipeline leaves the transforms open, it offers several chains of them. */
final class SignalTask implements LearningTask, LearningTask.Choices<SignalTask.Attempt> {
  /** The features of all the signals then take about 400 MB. */
  private static final double MAX_VALUES = 5e7;

  private static final int FEATURES = 10_000;
  private static final int LEAST_FEATURES = 500;

  /** With more inputs than this, a network without a hidden layer is enough, and far quicker. */
  private static final int WIDE = 1500;

  /**
   * Convolutions are the best guess before any row is seen, so they give way only to an error that
   * is lower by this many times what chance could make it.
   */
  private static final double PRIOR = 2;

  private final RunContext context;
  private final SplitData problem;
  private final Channels channels;
  private final Optional<List<Choice<Transform>>> statedTransforms;

  /** Kept apart from the search, which forgets the losers. */
  private final List<Candidate> tried = new ArrayList<>();

  /** Some transforms, and the networks that were trained after them. */
  record Attempt(List<Choice<Transform>> transforms, FeatureStage frame, Ensemble ensemble) {
    Blend blend() {
      return ensemble.blend();
    }
  }

  SignalTask(RunContext context) {
    statedTransforms = context.plan.settings().signals().orElseThrow().transform();
    this.context = context;
    problem = TableTask.load(context);
    channels = new Channels(problem, context::note);
  }

  @Override
  public Outcome stated() {
    return outcome(
        attempt(statedTransforms.orElse(List.of()), prepared -> Ensemble.stated(context, prepared)),
        List.of());
  }

  @Override
  public Optional<Choices<?>> choices() {
    return problem.partition().heldOut(0).size() > 0 ? Optional.of(this) : Optional.empty();
  }

  @Override
  public void offerTo(Search<Attempt> search) {
    for (List<Choice<Transform>> transforms :
        statedTransforms.map(List::of).orElseGet(this::chains)) {
      search
          .attempt(() -> attempt(transforms, this::ensemble))
          .ifPresent(attempt -> judge(attempt, search));
    }
  }

  private Ensemble ensemble(PreparedData prepared) {
    return Ensemble.among(
        prepared.inputs().width() > WIDE ? linear(prepared) : Candidates.few(prepared),
        context,
        prepared);
  }

  private void judge(Attempt attempt, Search<Attempt> search) {
    double error = attempt.ensemble().error();
    tried.add(new Candidate(describe(attempt.transforms()), error, 0));
    search.add(attempt, error, 0);
    if (convolves(attempt.transforms()) && search.best().equals(attempt)) {
      search.add(
          attempt,
          error,
          StrictMath.expm1(-PRIOR / Math.sqrt(problem.training().size())) * Math.abs(error));
    }
    search.forgetLosers();
  }

  @Override
  public Outcome conclude(Search<Attempt> search) {
    Attempt chosen = search.best();
    return outcome(chosen, EnsembleSelection.withOneWinner(tried, describe(chosen.transforms())));
  }

  private Outcome outcome(Attempt chosen, List<Candidate> candidates) {
    return TableOutcomes.of(
        context,
        chosen.ensemble(),
        chosen
            .blend()
            .model(chosen.frame())
            .judged(
                HeldOut.calibration(chosen.blend().heldOut(), chosen.blend().weights()), List.of()),
        settings(chosen.blend(), chosen.transforms()),
        candidates,
        problem);
  }

  private Settings settings(Blend blend, List<Choice<Transform>> transforms) {
    Settings.Signals stated = context.plan.settings().signals().orElseThrow();
    return blend.settings(
        problem,
        Optional.of(
            new Settings.Signals(
                Optional.of(transforms), stated.window(), stated.hop(), stated.recording())));
  }

  private List<List<Choice<Transform>>> chains() {
    int features =
        (int)
            Math.max(
                LEAST_FEATURES,
                Math.min(FEATURES, MAX_VALUES / problem.partition().learning().size())
                    / channels.count());
    boolean quick = context.plan.settings().effort().equals(Optional.of(Settings.Effort.QUICK));
    Object convolutions =
        Map.of(
            Node.TYPE,
            "convolutions",
            "features",
            quick ? Math.max(LEAST_FEATURES, features / 4) : features);
    List<List<Object>> chains = new ArrayList<>(List.of(List.of(convolutions)));
    if (!quick) {
      if (!channels.areNormalised()) {
        chains.addAll(List.of(List.of("normalise", convolutions), List.of("normalise")));
      }
      chains.addAll(List.of(List.of("spectrum"), List.of()));
    }
    return chains.stream()
        .map(chain ->
            chain.stream().map(choice -> context.plan.byDefault(Transform.class, choice)).toList())
        .toList();
  }

  private static boolean convolves(List<Choice<Transform>> transforms) {
    return transforms.stream().anyMatch(transform -> transform.name().equals("convolutions"));
  }

  private static String describe(List<Choice<Transform>> transforms) {
    return transforms.isEmpty()
        ? "the samples as they are"
        : transforms.stream().map(Choice::name).collect(joining(", "));
  }

  private Attempt attempt(
      List<Choice<Transform>> transforms, Function<PreparedData, Ensemble> training) {
    Features features;
    PreparedData prepared;
    try (Workers workers = new Workers(context.threads)) {
      features =
          PluginUse.blaming(
              transforms,
              () ->
                  new Features(
                      channels,
                      this::worksAlongTime,
                      transforms,
                      context.plan.settings().seed(),
                      workers,
                      context::throwIfCancelled));
      prepared =
          PreparedData.ofDerived(
              context,
              features.problem(),
              features.channelsAlongTime(),
              blend -> Blend.recorded(blend.model(features), settings(blend, transforms)));
    }
    return new Attempt(transforms, features, training.apply(prepared));
  }

  private boolean worksAlongTime(int steps) {
    List<Boolean> each =
        context.plan.settings().members().stream()
            .map(member ->
                NetworkBuilder.worksAlongTime(
                    member.network(), context.plan.registry(), channels.count(), steps))
            .toList();
    if (each.contains(true) && each.contains(false)) {
      throw context.plan.fault(
          "blend",
          "network %s works along time, and network %s does not; make them alike, or train them apart"
              .formatted(each.indexOf(true) + 1, each.indexOf(false) + 1));
    }
    return each.getFirst();
  }

  /** The right weight decay falls as the rows grow, and rises with the features. */
  private List<NetworkCandidate> linear(PreparedData prepared) {
    double decay = (double) prepared.inputs().width() / prepared.rowsOfAFold();
    BiFunction<NetworkCandidate.Shape, Double, NetworkCandidate> candidate =
        (shape, share) ->
            new NetworkCandidate(shape, new NetworkCandidate.Lbfgs(decay * share), 60)
                .keepingLast();
    Settings settings = context.plan.settings();
    NetworkCandidate.Shape plain = new NetworkCandidate.Plain(List.of());
    boolean ridge =
        !problem.classes().isEmpty()
            && settings.network().head().isEmpty()
            && settings.training().loss().isEmpty();
    return List.of(
        candidate.apply(plain, 1e-4),
        candidate.apply(plain, 3e-3),
        candidate.apply(ridge ? new NetworkCandidate.Ridge() : plain, 1e-2));
  }
}
