package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Table;
import dev.backprop.api.Trainer;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Model;
import dev.backprop.core.PluginKind;
import dev.backprop.core.Trace;
import dev.backprop.core.TrainingResult;
import dev.backprop.core.internal.data.Columns;
import dev.backprop.core.internal.data.Problem;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.engine.Workers;
import dev.backprop.core.internal.graph.Runner;
import dev.backprop.core.internal.model.Scorer;
import dev.backprop.core.internal.model.TableRunner;
import dev.backprop.core.internal.model.Trained;
import dev.backprop.core.internal.pipeline.Effective;
import dev.backprop.core.internal.pipeline.Node;
import dev.backprop.core.internal.pipeline.OptionBinder;
import dev.backprop.core.internal.pipeline.Place;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.plugin.Choice;
import dev.backprop.core.internal.plugin.Registry;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out checked pipelines, and measures models. Thread-safe. */
public final class Runs {
  private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

  private final Resources resources;

  private final Publisher publisher;

  /** Wraps a model for users, which only the public package can. */
  public interface Publisher {
    Model publish(Trained model);
  }

  @Inject
  Runs(Resources resources, Publisher publisher) {
    this.resources = resources;
    this.publisher = publisher;
  }

  /** Trains on all the threads that a run may use. */
  public TrainingResult train(
      Plan plan, List<TrainingListener> watchers, BooleanSupplier cancelled) {
    return train(plan, watchers, cancelled, resources.threads());
  }

  public TrainingResult train(
      Plan plan, List<TrainingListener> watchers, BooleanSupplier cancelled, int threads) {
    Runnable checkpoint =
        () -> {
          if (cancelled.getAsBoolean()) {
            throw new CancellationException("the run was cancelled");
          }
        };
    List<TrainingListener> listeners =
        Stream.concat(plan.settings().listeners().stream().map(Choice::plugin), watchers.stream())
            .toList();
    return Choice.blaming(
        plan.choices(),
        () -> {
          try (Workers workers = new Workers(threads)) {
            return run(plan, listeners, checkpoint, workers);
          }
        });
  }

  private TrainingResult run(
      Plan plan, List<TrainingListener> listeners, Runnable checkpoint, Workers workers) {
    List<String> notes = new ArrayList<>();
    Setup setup = Setup.of(plan, checkpoint, notes::add);
    Problem problem = setup.problem();
    StopRules rules =
        StopRules.of(plan, problem.training().size(), problem.validation().size() > 0);
    NetworkObjective objective = setup.objective(resources.kernels(), workers, checkpoint);
    Loop loop =
        new Loop(
            objective,
            present(problem.validation()).map(setup::encode),
            setup.targets(),
            rules,
            plan.settings().training().keep(),
            listeners);
    Trainer.Stepper stepper = plan.settings().training().trainer().plugin().start(objective);

    TrainingListener.Start start =
        new TrainingListener.Start(
            setup.layout().shape(),
            problem.training().size(),
            problem.validation().size(),
            rules.epochs());
    listeners.forEach(listener -> listener.started(start));
    long began = System.nanoTime();
    TrainingListener.Finish finish = loop.run(stepper, checkpoint);
    double seconds = (System.nanoTime() - began) / 1e9;
    listeners.forEach(listener -> listener.finished(finish));

    Trained model = setup.model(objective.parameters().read(), rules, finish);
    TableRunner runner = new TableRunner(model, new Runner(model.graph(), resources.kernels()));
    Function<Rows, Evaluation> measure =
        rows -> {
          Scorer scorer = new Scorer(model, runner, setup.design().metrics());
          rows.parts().forEach(part -> scorer.add(part, IntUnaryOperator.identity()));
          return scorer.evaluation(notes::add);
        };
    Evaluation training = measure.apply(problem.training());
    Optional<Evaluation> validation = present(problem.validation()).map(measure);
    Optional<Evaluation> test = present(problem.test()).map(measure);
    notes.addAll(runner.warnings().values());
    Evaluation heldOut = test.or(() -> validation).orElse(training);
    String metric = setup.design().metrics().get(0).name();
    if (heldOut.metric(metric) >= requireNonNull(heldOut.baseline().get(metric))) {
      notes.add("the model does no better than the trivial baseline");
    }
    return new TrainingResult(
        publisher.publish(model),
        finish.reason(),
        finish.epochs(),
        finish.keptEpoch(),
        seconds,
        training,
        validation,
        test,
        notes,
        objective.vectorShare());
  }

  private static Optional<Rows> present(Rows rows) {
    return Optional.of(rows).filter(some -> some.size() > 0);
  }

  public Trace trace(Plan plan, int steps) {
    return Choice.blaming(
        plan.choices(),
        () -> {
          Setup setup = Setup.of(plan, () -> {}, LOG::info);
          try (Workers workers = new Workers(1)) {
            return new Tracer(setup, setup.objective(resources.kernels(), workers, () -> {}), steps)
                .trace();
          }
        });
  }

  /** Streams the data, so that its size does not matter. */
  public Evaluation evaluate(Trained model, Dataset data, Registry registry) {
    List<Choice<ErrorMetric>> metrics = metricsOf(model, registry);
    List<Choice<?>> plugins = new ArrayList<>(model.plugins());
    plugins.addAll(metrics);
    plugins.add(Choice.given(data));
    return Choice.blaming(
        plugins,
        () -> {
          List<Column> needed = model.needed();
          IntUnaryOperator positions = model.positionsAmongNeeded();
          TableRunner runner =
              new TableRunner(model, new Runner(model.graph(), resources.kernels()));
          Scorer scorer = new Scorer(model, runner, metrics);
          long read = 0;
          try (Stream<Table> tables =
              Columns.of(data)
                  .read(Stream.concat(needed.stream(), model.targetColumns().stream()).toList())) {
            for (Iterator<Table> next = tables.iterator(); next.hasNext(); ) {
              Table table = next.next();
              scorer.add(Rows.Part.of(table).complete(needed.size()), positions);
              read += table.rows();
            }
          }
          Problem.reportUnlabelled(data, read, scorer.rows(), LOG::warn);
          runner.warnings().values().forEach(LOG::warn);
          return scorer.evaluation(LOG::warn);
        });
  }

  private static List<Choice<ErrorMetric>> metricsOf(Trained model, Registry registry) {
    List<Choice<ErrorMetric>> metrics = new ArrayList<>();
    for (Object saved : (List<?>) model.pipeline().getOrDefault("metrics", List.of())) {
      String name = Effective.nameOf(saved);
      if (registry.find(PluginKind.METRIC, name).isPresent()) {
        metrics.add(
            OptionBinder.choose(
                registry, ErrorMetric.class, Node.of(saved, Place.of("the model")), "metrics"));
      } else {
        LOG.warn(
            "the metric {} is left out, because its plugin is not installed", Cells.quote(name));
      }
    }
    return metrics;
  }
}
