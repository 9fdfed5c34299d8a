package dev.backprop.core.internal.run;

import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.loading.DataLoader;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.search.Candidates;
import dev.backprop.core.internal.search.CounterTrial;
import dev.backprop.core.internal.search.Ensemble;
import dev.backprop.core.internal.search.Search;
import dev.backprop.core.internal.training.Outcome;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.core.internal.training.WarmStart;
import java.util.List;
import java.util.Optional;

/** The rows of a table. Its candidates all see the same inputs, so they make one ensemble. */
final class TableTask implements LearningTask, LearningTask.Choices<Ensemble> {
  private final RunContext context;
  private final PreparedData prepared;

  TableTask(RunContext context) {
    this.context = context;
    prepared =
        PreparedData.ofTable(
            context.plan,
            CounterTrial.decide(context, load(context)),
            context.warmStart,
            context.kernels,
            context::note);
  }

  static SplitData load(RunContext context) {
    Plan plan = context.plan;
    return new DataLoader(
            plan,
            context.warmStart.map(WarmStart::columns),
            List.copyOf(context.resumedInputs().keySet()),
            context.intake,
            context::note)
        .load(rows -> plan.leavesNetworkOpen() ? Candidates.folds(plan.settings(), rows) : 1);
  }

  @Override
  public Outcome stated() {
    return TableOutcomes.of(context, Ensemble.stated(context, prepared));
  }

  @Override
  public Optional<Choices<?>> choices() {
    return prepared.validates() ? Optional.of(this) : Optional.empty();
  }

  @Override
  public void offerTo(Search<Ensemble> search) {
    search
        .attempt(() -> Ensemble.among(Candidates.of(prepared), context, prepared))
        .ifPresent(ensemble -> search.add(ensemble, ensemble.error(), 0));
  }

  @Override
  public Outcome conclude(Search<Ensemble> search) {
    return TableOutcomes.of(context, search.best());
  }
}
