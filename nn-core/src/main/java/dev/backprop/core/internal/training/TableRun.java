package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.ErrorMetric;
import dev.backprop.core.Candidate;
import dev.backprop.core.Evaluation;
import dev.backprop.core.internal.data.Problem;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.model.Calibration;
import dev.backprop.core.internal.model.HeldOut;
import dev.backprop.core.internal.model.Importance;
import dev.backprop.core.internal.model.Trained;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.plugin.Choice;
import java.util.List;
import java.util.Optional;

/** A run on the rows of a table. */
final class TableRun {
  /** The share of the work of training that may go on measuring the importance of the inputs. */
  private static final double IMPORTANCE_SHARE = 0.02;

  private TableRun() {}

  static Outcome run(Job job) {
    Problem problem = load(job);
    Setup setup = Setup.ofTable(job.plan, problem, job.predecessor, job.kernels, job::note);
    Optional<Settings.Signals> signals = job.plan.settings().signals();
    Optional<Selection> selection =
        job.chooses(setup.validates())
            ? Optional.of(new Selection(setup, job.fit(setup, Candidates.of(setup), true)))
            : Optional.empty();
    Blend blend =
        selection
            .map(Selection::blend)
            .orElseGet(() -> Blend.of(setup, job.fit(setup, job.plan.settings().members(), false)));
    List<HeldOut> folds = blend.heldOut();
    Trained model =
        blend
            .model()
            .judged(
                Calibration.of(folds, blend.weights()),
                signals.isPresent()
                    ? List.of()
                    : Importance.of(folds, setup.metrics().get(0), IMPORTANCE_SHARE * job.work()));
    return outcome(
        job,
        blend,
        model,
        blend.settings(problem, signals),
        selection.map(Selection::report).orElse(List.of()),
        problem.test());
  }

  static Problem load(Job job) {
    Plan plan = job.plan;
    return Problem.load(
        plan,
        rows -> plan.leavesNetworkOpen() ? Candidates.folds(plan.settings(), rows) : 1,
        job.predecessor.map(Predecessor::columns),
        job.intake,
        job::note);
  }

  /** Measures a blend on its own problem's rows, and the model made of it on the test rows. */
  static Outcome outcome(
      Job job,
      Blend blend,
      Trained model,
      Settings settings,
      List<Candidate> candidates,
      Rows testRows) {
    Setup setup = blend.setup();
    List<Choice<ErrorMetric>> metrics = setup.metrics();
    List<HeldOut> folds = blend.heldOut();
    HeldOut tested = setup.heldOut(model, testRows);
    Evaluation training =
        job.measure(
                model, metrics, List.of(setup.heldOut(blend.model(), setup.problem().training())))
            .orElseThrow();
    Optional<Evaluation> validation = job.measure(model, metrics, folds);
    Optional<Evaluation> test = job.measure(model, metrics, List.of(tested));
    (test.isPresent() || folds.size() != 1 ? tested : folds.get(0))
        .runner().warnings().values().stream()
            .filter(unused -> settings.signals().isEmpty())
            .map(
                warning ->
                    "among the " + (test.isPresent() ? "test" : "validation") + " rows, " + warning)
            .forEach(job::note);
    Evaluation heldOut = test.or(() -> validation).orElse(training);
    String metric = metrics.get(0).name();
    if (heldOut.metric(metric) >= requireNonNull(heldOut.baseline().get(metric))) {
      job.note("the model does no better than the trivial baseline");
    }
    return new Outcome(
        blend, model, settings, candidates, training, validation, test, Optional.empty());
  }
}
