package dev.backprop.core.internal.run;

import dev.backprop.api.InputException;
import dev.backprop.core.Trace;
import dev.backprop.core.internal.cluster.RemoteRows;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.loading.DataLoader;
import dev.backprop.core.internal.loading.RowLoader;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.search.Search;
import dev.backprop.core.internal.training.NetworkSpec;
import dev.backprop.core.internal.training.Outcome;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.core.internal.training.RunResult;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.util.PluginUse;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out checked pipelines. Thread-safe. */
public final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

  private final Resources resources;

  @Inject
  Runs(Resources resources) {
    this.resources = resources;
  }

  public Resources resources() {
    return resources;
  }

  /** Trains on all the threads that a run may use. */
  public RunResult train(Plan plan, RunContext.Oversight oversight) {
    return train(plan, oversight, resources.threads());
  }

  public RunResult train(Plan plan, RunContext.Oversight oversight, int threads) {
    try (RunContext context =
        new RunContext(plan, new Resources(threads, resources.kernels()), oversight)) {
      return PluginUse.blaming(plan.choices(), () -> context.finish(run(context)));
    }
  }

  private static Outcome run(RunContext context) {
    LearningTask task = taskOf(context);
    Optional<LearningTask.Choices<?>> choices = task.choices();
    boolean open = context.plan.leavesNetworkOpen();
    if (open && choices.isPresent()) {
      return search(choices.get(), context);
    }
    if (context.plan.settings().effort().isPresent()) {
      context.note(
          "effort has no effect, as "
              + (open
                  ? "there are no validation rows to choose on"
                  : "the pipeline states how to train"));
    }
    return task.stated();
  }

  private static LearningTask taskOf(RunContext context) {
    Settings settings = context.plan.settings();
    if (settings.data().plugin() instanceof RemoteRows elsewhere) {
      return new ClusterTask(context, elsewhere.cluster());
    } else if (settings.series().isPresent()) {
      return new SeriesTask(context);
    }
    // A model that is trained further has its transforms, so its signals are rows like any others.
    return settings.signals().isPresent() && settings.from().isEmpty()
        ? new SignalTask(context)
        : new TableTask(context);
  }

  private static <M> Outcome search(LearningTask.Choices<M> choices, RunContext context) {
    Search<M> search = new Search<>(context::isCancelled);
    choices.offerTo(search);
    return choices.conclude(search);
  }

  public Trace trace(Plan plan, int steps) {
    Settings settings = plan.settings();
    Settings.Member member = settings.members().get(0);
    if (settings.series().isPresent()
        || settings.signals().isPresent()
        || settings.from().isPresent()) {
      throw new InputException(
          "a trace shows a plain network on a table; remove any signals or from, and set series to"
              + " false");
    }
    return PluginUse.blaming(
        plan.choices(),
        () -> {
          try (RowLoader intake = new RowLoader(() -> {}, Optional.empty(), 1);
              Workers workers = new Workers(1)) {
            SplitData problem =
                new DataLoader(plan, Optional.empty(), List.of(), intake, LOG::info)
                    .load(rows -> 1);
            PreparedData prepared =
                PreparedData.ofTable(
                    plan, problem, Optional.empty(), resources.kernels(), LOG::info);
            NetworkSpec spec = NetworkSpec.of(prepared, member, 0);
            return new Tracer(
                    plan,
                    spec,
                    prepared.objective(spec, prepared.examples(spec), 0, workers, () -> {}),
                    steps)
                .trace();
          }
        });
  }
}
