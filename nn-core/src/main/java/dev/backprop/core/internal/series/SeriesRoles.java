package dev.backprop.core.internal.series;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.inference.TimeColumns;
import dev.backprop.runtime.internal.series.SeriesColumns;
import dev.backprop.runtime.internal.series.Times;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides which columns of a series are its time, its targets and its outside inputs. */
public final class SeriesRoles {
  private SeriesRoles() {}

  /**
   * Takes what the pipeline states, finds the rest, and tells {@code notes} of what it leaves out.
   */
  public static SeriesColumns of(Plan plan, Dataset data, Consumer<String> notes) {
    Settings settings = plan.settings();
    Columns columns = Columns.of(data);
    Settings.Series series = settings.series().orElseThrow();
    List<Column> ignored = plan.columns(columns, "ignore", settings.ignore());
    List<Column> outside = plan.columns(columns, "series.inputs", series.inputs());
    List<Column> stated = plan.columns(columns, "target", settings.target());
    Set<Column> taken =
        new HashSet<>(Stream.of(ignored, outside, stated).flatMap(List::stream).toList());
    List<Column> time =
        series
            .time()
            .map(names -> plan.columns(columns, "series.time", names))
            .orElseGet(() -> TimeColumns.find(columns, taken, data.label()));
    if (time.size() > 3 || (!time.isEmpty() && time.get(0).isText())) {
      throw plan.fault(
          "series.time",
          "give a column of numbers or dates; a date and a time of day; or a year, a month and"
              + " perhaps a day");
    }
    taken.addAll(time);
    List<Column> free = columns.all().stream().filter(column -> !taken.contains(column)).toList();
    List<Column> targets = stated.isEmpty() ? worthForecasting(columns, time, free, notes) : stated;
    Stream.concat(targets.stream(), outside.stream())
        .filter(column ->
            column.type() != Column.Type.NUMBER
                || time.contains(column)
                || (targets.contains(column) && outside.contains(column)))
        .findFirst()
        .ifPresent(column -> {
          throw plan.fault(
              targets.contains(column) ? "target" : "series.inputs",
              Cells.quote(column.name())
                  + " must hold numbers, and be only one of the time, a target and an input");
        });
    if (targets.isEmpty()) {
      throw new InputException(
          settings.data().plugin().label() + ": no column of changing numbers is left to forecast");
    }
    List<String> unused =
        free.stream()
            .filter(column -> !stated.isEmpty() || column.type() != Column.Type.NUMBER)
            .map(Column::name)
            .toList();
    if (!unused.isEmpty()) {
      notes.accept(
          "left out "
              + Suggestions.listed(unused)
              + ": "
              + (stated.isEmpty()
                  ? "not numbers"
                  : "not a target, nor listed under series.inputs"));
    }
    return new SeriesColumns(time, names(targets), names(outside));
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  /** A column that holds another's next value would give the future away. */
  private static List<Column> worthForecasting(
      Columns columns, List<Column> time, List<Column> free, Consumer<String> notes) {
    List<Column> numeric =
        free.stream().filter(column -> column.type() == Column.Type.NUMBER).toList();
    if (numeric.isEmpty()) {
      return numeric;
    }
    Rows rows;
    try (Stream<Table> tables =
        columns.read(Stream.concat(time.stream(), numeric.stream()).toList())) {
      rows = new Rows(tables.map(Rows.Part::of).toList());
    }
    int[] order = Times.order(time.isEmpty() ? new double[rows.size()] : Times.read(rows, time));
    List<double[]> values =
        IntStream.range(0, numeric.size())
            .mapToObj(column -> rows.numbers(time.size() + column).toArray())
            .map(cells -> IntStream.of(order).mapToDouble(row -> cells[row]).toArray())
            .toList();
    List<Column> kept = new ArrayList<>();
    for (int index = 0; index < numeric.size(); index++) {
      double[] own = values.get(index);
      boolean constant =
          DoubleStream.of(own).filter(value -> !Double.isNaN(value)).distinct().limit(2).count()
              < 2;
      if (constant
          || values.subList(0, index).stream()
              .anyMatch(other -> Arrays.equals(own, 0, own.length - 1, other, 1, other.length))) {
        notes.accept(
            "left out "
                + Cells.quote(numeric.get(index).name())
                + ": "
                + (constant ? "constant" : "the next value of another column"));
      } else {
        kept.add(numeric.get(index));
      }
    }
    return List.copyOf(kept);
  }
}
