package dev.backprop.runtime.internal.series;

import dev.backprop.api.Table;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The past that a model sees: {@code length} rows, {@code delay} apart, of which the newest is the
 * one before the row to predict. The inputs are those rows, oldest first, and then the outside
 * inputs of the predicted row.
 */
public record Window(SeriesColumns columns, int length, int delay) {
  /** The value of a column, a number of rows before the one to predict. */
  interface Past {
    double at(int back, int column);
  }

  /** How many rows it reaches back. */
  public int span() {
    return (length - 1) * delay + 1;
  }

  public int targets() {
    return columns.targets().size();
  }

  public int width() {
    return targets() + columns.outside().size();
  }

  public int inputs() {
    return length * width() + columns.outside().size();
  }

  /** How many rows back an input lies. */
  int backOf(int input) {
    return Math.max(0, span() - input / width() * delay);
  }

  public int columnOf(int input) {
    return input < length * width() ? input % width() : targets() + input - length * width();
  }

  public String nameOf(int input) {
    return columns.values().get(columnOf(input))
        + (backOf(input) == 0 ? "[t]" : "[t-" + backOf(input) + "]");
  }

  /** The rows in a range that have a whole past and, if they are to be scored, every target. */
  public int[] rows(Sequence series, int from, int to, boolean scored) {
    return IntStream.range(Math.max(from, series.firstWhole() + span()), Math.max(from, to))
        .filter(row ->
            !scored
                || IntStream.range(0, targets())
                    .noneMatch(column -> Double.isNaN(series.observed(row, column))))
        .toArray();
  }

  /** A table of the inputs and then the targets of some rows. */
  public Table table(Sequence series, int[] rows) {
    return table(
        series, rows, (column, value) -> value, (row, column) -> series.observed(row, column));
  }

  /** A number for a row and a column. */
  public interface Cell {
    double at(int row, int column);
  }

  /** A column's value as another number. */
  public interface Change {
    double of(int column, double value);
  }

  public Table table(Sequence series, int[] rows, Change input, Cell target) {
    Table.Builder table =
        Table.builder().places(row -> "step " + (rows[row] + 1) + " of the series");
    double[] cells = new double[rows.length];
    for (int index = 0; index < inputs(); index++) {
      int back = backOf(index);
      int column = columnOf(index);
      Arrays.setAll(cells, row -> input.of(column, series.filled(rows[row] - back, column)));
      table.numbers(nameOf(index), cells);
    }
    for (int index = 0; index < targets(); index++) {
      int column = index;
      Arrays.setAll(cells, row -> target.at(rows[row], column));
      table.numbers(columns.targets().get(column), cells);
    }
    return table.build();
  }
}
