package dev.backprop.core.internal.run;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Column;
import dev.backprop.api.ErrorMetric;
import dev.backprop.core.Candidate;
import dev.backprop.core.Evaluation;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.evaluation.HeadNotes;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.evaluation.Importance;
import dev.backprop.core.internal.evaluation.Scorer;
import dev.backprop.core.internal.inference.Giveaways;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.search.Ensemble;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.Outcome;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.table.Recordings;
import dev.backprop.runtime.internal.table.Rows;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures what was learnt from rows that are independent of each other: a table's, or signals. */
final class TableOutcomes {
  /** The share of the work of training that may go on measuring the importance of the inputs. */
  private static final double IMPORTANCE_SHARE = 0.02;

  /** An interval of 0.95 needs this many rows. */
  private static final int LEAST_TO_CALIBRATE = 19;

  private TableOutcomes() {}

  static Outcome of(RunContext context, Ensemble ensemble) {
    Blend blend = ensemble.blend();
    PreparedData prepared = blend.prepared();
    SplitData problem = prepared.problem();
    Optional<Settings.Signals> signals = context.plan.settings().signals();
    Trained model =
        validatesOnLearnt(context, prepared)
            ? judgedOnTestRows(context, blend)
            : judged(context, blend);
    return of(
        context, ensemble, model, blend.settings(problem, signals), ensemble.report(), problem);
  }

  private static boolean validatesOnLearnt(RunContext context, PreparedData prepared) {
    Partition partition = prepared.problem().partition();
    return partition.validatesOnLearnt() || seemLearnt(context, prepared, partition.heldOut(0));
  }

  private static boolean seemLearnt(RunContext context, PreparedData prepared, Rows rows) {
    return context
        .warmStart
        .filter(old -> old.seemsToHaveLearnt(prepared.heldOut(old.model, rows)))
        .isPresent();
  }

  private static Trained judged(RunContext context, Blend blend) {
    List<HeldOut> folds = blend.heldOut();
    return blend
        .model()
        .judged(HeldOut.calibration(folds, blend.weights()), importance(context, blend, folds));
  }

  /**
   * Errors on learnt rows would make the intervals too narrow. With no test rows, the old ones
   * stay.
   */
  private static Trained judgedOnTestRows(RunContext context, Blend blend) {
    Trained model = blend.model();
    Trained old = context.warmStart.orElseThrow().model;
    List<HeldOut> unseen =
        List.of(blend.prepared().heldOut(model, blend.prepared().problem().test()));
    return unseen.get(0).rows().size() < LEAST_TO_CALIBRATE
            || seemLearnt(context, blend.prepared(), unseen.get(0).rows())
        ? model.judged(old.calibration(), old.importance())
        : model.judged(
            HeldOut.calibration(unseen, Optional.empty()), importance(context, blend, unseen));
  }

  private static List<Double> importance(RunContext context, Blend blend, List<HeldOut> rows) {
    return context.plan.settings().signals().isPresent()
        ? List.of()
        : Importance.of(rows, blend.prepared().metrics().get(0), IMPORTANCE_SHARE * context.work());
  }

  /**
   * Measures a blend on its own rows, and the model made of it on the test rows of the user's
   * problem.
   */
  static Outcome of(
      RunContext context,
      Ensemble ensemble,
      Trained trained,
      Settings settings,
      List<Candidate> candidates,
      SplitData problem) {
    Blend blend = ensemble.blend();
    PreparedData prepared = blend.prepared();
    Trained model = trained.against(prepared.fitted(trained.baseline()));
    List<Choice<ErrorMetric>> metrics = prepared.metrics();
    boolean flatters = validatesOnLearnt(context, prepared);
    if (flatters) {
      context.note("there is no validation figure, as the model under from has learnt those rows");
    }
    List<HeldOut> folds = flatters ? List.of() : ensemble.validation().get();
    HeldOut tested = prepared.heldOut(model, problem.test());
    Evaluation training =
        context
            .measure(
                model,
                metrics,
                List.of(prepared.heldOut(blend.model(), prepared.problem().training())))
            .orElseThrow();
    Optional<Evaluation> validation = context.measure(model, metrics, folds);
    boolean testFlatters = seemLearnt(context, prepared, problem.test());
    if (testFlatters) {
      context.note(
          "there is no test figure, as the model under from does far better on the test rows than"
              + " on rows new to it; give new ones with --test");
    } else if (context
        .warmStart
        .filter(old -> !old.model.data().rows().isKnown() && old.model.calibration().isEmpty())
        .isPresent()) {
      context.note(
          "the model under from records neither its rows nor its errors, so its seed chooses the"
              + " held-out rows; they are unseen only if the data is its own or is all new");
    }
    Optional<Evaluation> test =
        context.measure(model, metrics, testFlatters ? List.of() : List.of(tested));
    (test.isPresent() || folds.size() != 1 ? tested : folds.get(0))
        .runner().warnings().values().stream()
            .filter(_ -> settings.signals().isEmpty())
            .map(warning ->
                "among the " + (test.isPresent() ? "test" : "validation") + " rows, " + warning)
            .forEach(context::note);
    Evaluation heldOut = test.or(() -> validation).orElse(training);
    String main = Scorer.keyOf(metrics, prepared.mainMetric());
    double gain =
        (requireNonNull(heldOut.baseline().get(main)) - heldOut.metric(main))
            * (metrics.get(prepared.mainMetric()).plugin().higherIsBetter() ? -1 : 1);
    String metric = metrics.get(0).name();
    if (Double.isNaN(gain) && settings.training().monitor().isPresent()) {
      context.note(
          "the monitored metric " + main + " is undefined on these rows, so the loss decided");
    }
    HeadNotes.of(
            test.isPresent() ? List.of(tested) : folds,
            test.isPresent() ? "test" : "validation",
            blend.extras())
        .ifPresent(context::note);
    // A head's other outputs may be all that there is to learn, and the metrics do not see them.
    if (gain <= 0 && model.extras().isEmpty()) {
      context.note("the model does no better than the trivial baseline");
    }
    // Those of a predecessor are named here as the new data names them.
    List<Column> needed = context.warmStart.isPresent() ? problem.roles().inputs() : model.needed();
    if (settings.signals().isEmpty()
        && heldOut.metric(metric) < requireNonNull(heldOut.baseline().get(metric)) / 2) {
      Giveaways.notes(problem, needed).forEach(context::note);
    }
    TrainingData data =
        new TrainingData(
            context
                .warmStart
                .map(old -> old.model.data().notations())
                .orElseGet(() -> problem.facts().remembered(withChannels(problem, needed))),
            problem.history().apply(needed));
    return new Outcome(
        blend,
        model.from(data),
        settings,
        candidates,
        training,
        validation,
        test,
        Optional.empty());
  }

  /** The columns of the file that a model reads, where a window's samples come from a channel's. */
  private static Stream<Column> withChannels(SplitData problem, List<Column> needed) {
    return Stream.concat(needed.stream(), problem.roles().targets().stream())
        .map(column ->
            problem.facts().notations().containsKey(column.name())
                ? column
                : new Column(
                    Recordings.channelOf(column.name()).orElse(column.name()), column.type()));
  }
}
