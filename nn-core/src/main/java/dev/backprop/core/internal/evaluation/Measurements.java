package dev.backprop.core.internal.evaluation;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.ErrorMetric;
import dev.backprop.core.Evaluation;
import dev.backprop.core.PluginKind;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.pipeline.OptionBinder;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.inference.Samples;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.predict.TableRunner;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.ReadAhead;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures saved models on datasets. */
public final class Measurements {
  private static final Logger LOG = LoggerFactory.getLogger(Measurements.class);

  private Measurements() {}

  /** Streams the data, so that its size does not matter. */
  public static Evaluation evaluate(
      Trained model, Dataset data, Registry registry, KernelPath kernels, int threads) {
    List<Choice<ErrorMetric>> metrics = metricsOf(model, registry);
    TableRunner runner = new TableRunner(model, new Runner(model.graph(), kernels));
    return PluginUse.blaming(
        plugins(model, metrics, data),
        () -> {
          Scorer scorer = new Scorer(model, metrics);
          IntUnaryOperator positions = model.positionsAmongNeeded();
          read(model, data, threads, part -> scorer.add(runner, part, positions));
          runner.warnings().values().forEach(LOG::warn);
          return scorer.evaluation(LOG::warn);
        });
  }

  /** See {@link Importance}. */
  public static List<Double> importance(
      Trained model, Dataset data, Registry registry, KernelPath kernels) {
    List<Choice<ErrorMetric>> metrics = metricsOf(model, registry);
    return PluginUse.blaming(
        plugins(model, metrics, data),
        () -> {
          List<Rows.Part> parts = new ArrayList<>();
          read(model, data, 1, parts::add);
          HeldOut rows =
              new HeldOut(
                  model,
                  new TableRunner(model, new Runner(model.graph(), kernels)),
                  new Rows(parts),
                  model.positionsAmongNeeded());
          return Importance.onRows(List.of(rows), metrics.get(0), Importance.MAX_ROWS);
        });
  }

  private static List<PluginUse<?>> plugins(
      Trained model, List<Choice<ErrorMetric>> metrics, Dataset data) {
    List<PluginUse<?>> plugins = new ArrayList<>(model.plugins());
    plugins.addAll(metrics);
    plugins.add(Choice.given(data));
    return plugins;
  }

  /** Hands on the rows that have targets: the needed inputs, and then the targets. */
  private static void read(Trained model, Dataset data, int threads, Consumer<Rows.Part> parts) {
    List<Column> needed = model.needed();
    AtomicLong read = new AtomicLong();
    AtomicLong labelled = new AtomicLong();
    Dataset view = model.view(data, false);
    AtomicLong empty = new AtomicLong();
    ReadAhead.forEach(
        Columns.of(view),
        Stream.concat(needed.stream(), model.targetColumns().stream()).toList(),
        ReadAhead.pays(data, threads),
        table -> {
          Rows.Part part =
              Rows.Part.of(table)
                  .complete(needed.size(), target -> model.classes().get(target)::isMissing);
          Rows.Part answerable =
              model.readsSignals() ? Samples.withSamples(part, needed.size()) : part;
          parts.accept(answerable);
          empty.addAndGet(part.size() - answerable.size());
          read.addAndGet(table.rows());
          labelled.addAndGet(part.size());
        });
    view.notes().forEach(LOG::warn);
    SplitData.reportUnlabelled(data, read.get(), labelled.get(), LOG::warn);
    if (model.readsSignals()) {
      Samples.reportEmptySignals(data.label(), labelled.get(), empty.get(), LOG::warn);
    }
  }

  private static List<Choice<ErrorMetric>> metricsOf(Trained model, Registry registry) {
    List<Choice<ErrorMetric>> metrics = new ArrayList<>();
    for (Object saved : (List<?>) model.pipeline().getOrDefault("metrics", List.of())) {
      String name = PluginUse.nameOf(saved);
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
