package dev.backprop.core;

import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.model.Calibration;
import dev.backprop.runtime.internal.model.SeriesModel;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.series.Timeline;
import dev.backprop.runtime.internal.table.GivenTable;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A forecast to be made by a model of a series. Immutable. */
public final class Forecasting {
  private static final double DEFAULT_LEVEL = 0.9;

  private final Trained model;
  private final SeriesModel series;
  private final KernelPath kernels;
  private final Optional<Dataset> history;
  private final Optional<Dataset> future;
  private final OptionalDouble level;

  Forecasting(Trained model, KernelPath kernels) {
    this(model, kernels, Optional.empty(), Optional.empty(), OptionalDouble.empty());
  }

  private Forecasting(
      Trained model,
      KernelPath kernels,
      Optional<Dataset> history,
      Optional<Dataset> future,
      OptionalDouble level) {
    this.model = model;
    this.series =
        model
            .series()
            .orElseThrow(() ->
                new InputException(
                    "this model was not trained on a series; train one with --series"));
    this.kernels = kernels;
    this.history = history;
    this.future = future;
    this.level = level;
  }

  /** Continues this series, in place of the one that the model was trained on. */
  public Forecasting history(Dataset data) {
    return new Forecasting(model, kernels, Optional.of(model.cleaned(data)), future, level);
  }

  public Forecasting history(Table table) {
    return history(new GivenTable(table, List.of()));
  }

  /** Gives the outside inputs of the rows to come. */
  public Forecasting future(Dataset data) {
    return new Forecasting(model, kernels, history, Optional.of(model.cleaned(data)), level);
  }

  public Forecasting future(Table table) {
    return future(new GivenTable(table, List.of()));
  }

  /** The chance that the intervals are to hold; by default 0.9, where the model can give that. */
  public Forecasting interval(double chance) {
    return new Forecasting(model, kernels, history, future, OptionalDouble.of(chance));
  }

  /**
   * Runs the model in closed loop.
   *
   * @return a row for each step: the time columns, as text; the targets; and for each target x the
   *     columns {@code x_lower} and {@code x_upper}
   */
  public Table steps(int count) {
    Optional<Calibration> multiples = series.multiples();
    if (level.isPresent() && multiples.isEmpty()) {
      throw Calibration.absent();
    }
    OptionalDouble multiple =
        multiples.filter(known -> level.isPresent() || known.allows(DEFAULT_LEVEL)).stream()
            .mapToDouble(known -> known.bound(level.orElse(DEFAULT_LEVEL)))
            .findAny();
    return PluginUse.blaming(
        model.plugins(),
        () ->
            series.forecaster().forecast(model.graph(), kernels, count, history, future, multiple));
  }

  /**
   * Estimates the model's largest Lyapunov exponent, for each step, along its own trajectory. It is
   * above zero for chaos. This takes up to some seconds; any outside inputs are held still.
   */
  public double lyapunovExponent() {
    return series
        .forecaster()
        .lyapunovExponent(model.graph(), kernels, model.networks().get(0).precision());
  }

  /** The difference between one time and the next, where the time is a plain number. */
  public OptionalDouble timeStep() {
    Timeline timeline = series.forecaster().tail().timeline();
    return timeline.unit() == Timeline.Unit.NUMBER && !timeline.columns().isEmpty()
        ? OptionalDouble.of(timeline.step())
        : OptionalDouble.empty();
  }
}
