package dev.backprop.runtime.internal.predict;

import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.GivenTable;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A model with what it needs to answer rows. Thread-safe. */
public final class LoadedModel {
  private static final Logger LOG = LoggerFactory.getLogger(LoadedModel.class);

  private final Trained trained;
  private final int threads;
  private final Runners runners;
  private final ArrayRunner arrays;
  private final NamedValues named;
  private final Set<String> warnedColumns = ConcurrentHashMap.newKeySet();

  public LoadedModel(Trained trained, KernelPath kernels, int threads) {
    this.trained = trained;
    this.threads = threads;
    named = new NamedValues(trained);
    runners = new Runners(trained.graph(), kernels);
    arrays = new ArrayRunner(trained, runners, threads);
  }

  public ArrayRunner arrays() {
    return arrays;
  }

  /** A table of one row. */
  public Table predict(Map<String, ? extends @Nullable Object> values) {
    return predict(named.row(values), List.of());
  }

  /** With each target's {@code Calibration.bound}, the result also holds intervals. */
  public Table predict(Table table, List<Double> bounds) {
    List<Table> result = new ArrayList<>();
    stream(new GivenTable(table, List.of()), List.of(), bounds, result::add)
        .forEach((column, warning) -> {
          // A service may meet the same new label in every request.
          if (warnedColumns.add(column)) {
            LOG.warn(warning);
          }
        });
    return result.get(0);
  }

  /** See {@link Predictions#stream}. */
  public Map<String, String> stream(
      Dataset data, List<String> keep, List<Double> bounds, Consumer<Table> batches) {
    return PluginUse.blaming(
        trained.plugins(),
        () ->
            runners.lend(runner ->
                new Predictions(trained, runner, bounds).stream(data, keep, threads, batches)));
  }
}
