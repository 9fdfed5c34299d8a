package dev.backprop.runtime.internal.series;

import dev.backprop.api.Cells;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a model holds of its series, so that it can continue it.
 *
 * @param tail the last rows of the training data, as far back as the window reaches
 * @param spreads for each target, the RMS error by step on validation rows; empty if there were
 *     none
 */
public record Forecaster(
    Window window, Sequence tail, List<ForecastBounds> extents, List<List<Double>> spreads) {
  /** The most values in one forecast. */
  private static final int MAX_VALUES = 10_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(Forecaster.class);

  public Forecaster {
    if (tail.size() < window.span()
        || tail.width() != window.width()
        || extents.size() != window.targets()
        || !(spreads.isEmpty() || spreads.size() == extents.size())) {
      throw new IllegalArgumentException("the series does not fit its window");
    }
  }

  /** From rows whose last has the given position. */
  public static Sequence tail(Timeline timeline, double end, double[][] rows) {
    return new Sequence(timeline, end - (rows.length - 1) * timeline.step(), rows, new int[0]);
  }

  /** The position of the tail's last row. */
  public double end() {
    return tail.end();
  }

  /** A file's series, after the tail if its times continue that. */
  private Sequence read(Dataset data) {
    return afterTail(Sequence.read(data, timelineOf(data), window.columns().values()));
  }

  /** The model's own, if a file has its columns. */
  Timeline timelineOf(Dataset data) {
    Columns columns = Columns.of(data);
    return tail.timeline().columns().stream()
            .allMatch(column -> columns.find(column.name()).isPresent())
        ? tail.timeline()
        : Timeline.ofNumbers(List.of());
  }

  Sequence afterTail(Sequence own) {
    return !own.timeline().columns().isEmpty() && tail.isContinuedBy(own) ? tail.then(own) : own;
  }

  /**
   * A table of the times, the targets and, with a multiple of the spreads, their intervals.
   *
   * @param history the series to continue, in place of the tail
   * @param future the outside inputs of the rows to come
   */
  public Table forecast(
      Graph graph,
      KernelPath kernels,
      int steps,
      Optional<Dataset> history,
      Optional<Dataset> future,
      OptionalDouble multiple) {
    int targets = window.targets();
    if (steps < 1 || steps > MAX_VALUES / targets) {
      throw new InputException(
          "steps is " + steps + "; give a whole number from 1 to " + MAX_VALUES / targets);
    }
    Sequence past = history.map(this::readHistory).orElse(tail);
    List<ForecastBounds> reach =
        IntStream.range(0, targets)
            .mapToObj(column ->
                extents.get(column).with(past.values(column, 0, past.size()).summaryStatistics()))
            .toList();
    // Rows at the end that have no values are forecast too, and then passed over.
    int known = past.known(targets);
    int empty = past.size() - known;
    double[][] values = new double[targets][steps];
    new ClosedLoop(graph, window, reach, kernels)
        .run(
            withFuture(past, future, steps),
            new int[] {known},
            empty + steps,
            (start, step, column, value) -> values[column][Math.max(0, step - empty - 1)] = value);
    Table.Builder table = Table.builder();
    past.timeline().addFollowing(table, past.end(), steps);
    IntStream.range(0, targets)
        .forEach(column -> table.numbers(window.columns().targets().get(column), values[column]));
    for (int index = 0; index < targets && multiple.isPresent(); index++) {
      int column = index;
      for (int sign : new int[] {-1, 1}) {
        table.numbers(
            window.columns().targets().get(column) + (sign < 0 ? "_lower" : "_upper"),
            IntStream.range(0, steps)
                .mapToDouble(step ->
                    Math.max(
                        reach.get(column).floor(),
                        values[column][step]
                            + sign * multiple.getAsDouble() * spread(column, empty + step + 1)))
                .toArray());
      }
    }
    return table.build();
  }

  private Sequence readHistory(Dataset data) {
    Sequence past = read(data);
    int known = past.known(window.targets());
    if (known - past.firstWhole() < window.span()) {
      throw new InputException(
          data.label()
              + ": it has "
              + Math.max(0, known - past.firstWhole())
              + " whole rows, and the model looks back "
              + window.span()
              + "; give at least that many");
    }
    for (int column = 0; column < window.targets(); column++) {
      String name = Cells.quote(window.columns().targets().get(column));
      long missing = window.span() - past.values(column, known - window.span(), known).count();
      if (missing > 0) {
        LOG.warn(
            "{}: {} of the last {} steps of {} are missing or skipped, and were filled from the"
                + " past",
            data.label(),
            missing,
            window.span(),
            name);
      }
      if (extents.get(column).isFarFrom(past.filled(known - 1, column))) {
        LOG.warn(
            "{}: {} ends far outside its range in training, where forecasts are unreliable",
            data.label(),
            name);
      }
    }
    return past;
  }

  private Sequence withFuture(Sequence past, Optional<Dataset> future, int steps) {
    List<String> outside = window.columns().outside();
    if (outside.isEmpty() != future.isEmpty()) {
      throw new InputException(
          outside.isEmpty()
              ? "the model has no outside inputs, so it takes no future values; list them under"
                  + " series.inputs in training"
              : "the model needs the future values of "
                  + Suggestions.listed(outside)
                  + "; give a file of them with --future");
    }
    if (future.isEmpty()) {
      return past;
    }
    Dataset data = future.get();
    Columns columns = Columns.of(data);
    boolean timed =
        past.timeline().columns().stream()
            .allMatch(column -> columns.find(column.name()).isPresent());
    Sequence given =
        Sequence.read(data, timed ? past.timeline() : Timeline.ofNumbers(List.of()), outside);
    double skipped = timed ? 1 - past.stepsUntil(given) : 0;
    if (skipped < 0 || given.size() - skipped < steps) {
      throw new InputException(
          data.label()
              + (skipped < 0
                  ? ": it starts later than the forecast"
                  : ": it covers "
                      + (long) Math.max(0, given.size() - skipped)
                      + " steps of the forecast")
              + "; give a row for each of the "
              + steps);
    }
    for (int column = 0; column < outside.size(); column++) {
      if (given.values(column, (int) skipped, (int) skipped + steps).count() < steps) {
        throw new InputException(
            data.label()
                + ", column "
                + Cells.quote(outside.get(column))
                + ": a value is missing, or its time is skipped; give one for each step");
      }
    }
    double[][] rows = new double[past.size() + steps][window.width()];
    for (int row = 0; row < rows.length; row++) {
      int at = row;
      Arrays.setAll(
          rows[row],
          column ->
              at < past.size()
                  ? past.filled(at, column)
                  : column < window.targets()
                      ? Double.NaN
                      : given.observed(
                          (int) skipped + at - past.size(), column - window.targets()));
    }
    return new Sequence(past.timeline(), 0, rows, new int[0]);
  }

  /**
   * Beyond the steps that were measured, the error grows as it last did, and at least as a random
   * walk's does, until the forecast is no better than another moment of the series.
   */
  private double spread(int column, int step) {
    List<Double> measured = spreads.get(column);
    int last = measured.size();
    if (step <= last) {
      return measured.get(step - 1);
    }
    double latest = measured.get(last - 1);
    double doubling = latest / measured.get((last - 1) / 2);
    double walk = latest * Math.sqrt((double) step / last);
    double grown =
        doubling > 4 ? latest * StrictMath.pow(doubling, 2.0 * (step - last) / last) : walk;
    ForecastBounds extent = extents.get(column);
    return Math.max(
        latest,
        Math.min(
            grown, Math.sqrt(2) * extent.deviation() + (extent.rise() + extent.fall()) * step));
  }

  /** The largest Lyapunov exponent, for each step. */
  public double lyapunovExponent(Graph graph, KernelPath kernels, Precision precision) {
    return Lyapunov.of(
        new ClosedLoop(graph, window, extents, kernels),
        tail,
        precision == Precision.FLOAT64 ? 1e-7 : 1e-3);
  }
}
