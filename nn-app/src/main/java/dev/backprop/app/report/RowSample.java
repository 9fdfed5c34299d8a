package dev.backprop.app.report;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.core.Model;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Up to a thousand rows from all over a dataset, as text and numbers, to draw a model against. */
public final class RowSample {
  private static final int MAX_ROWS = 1000;

  /** Only a series or a map, which have few columns, needs its last rows. */
  private static final int MAX_ORDERED_COLUMNS = 40;

  private final List<Column> columns;
  private final List<Object[]> rows = new ArrayList<>();

  private final Deque<Object[]> last = new ArrayDeque<>();

  private final SplittableRandom random = new SplittableRandom(0);
  private long read;

  /** Reads the model's inputs and targets; for a series, the targets alone. */
  public RowSample(Dataset data, Model model) {
    Set<String> names =
        data.schema().columns().stream()
            .map(column -> Cells.nameKey(column.name()))
            .collect(Collectors.toSet());
    Column.Type ofTargets = model.task() == Task.REGRESSION ? Column.Type.NUMBER : Column.Type.TEXT;
    columns =
        Stream.concat(
                model.isSeries() ? Stream.empty() : model.neededInputs().stream(),
                model.targets().stream().map(name -> new Column(name, ofTargets)))
            .filter(column -> names.contains(Cells.nameKey(column.name())))
            .toList();
    try (Stream<Table> tables = data.read(columns)) {
      tables.forEach(table -> add(table.select(columns)));
    }
  }

  private void add(Table table) {
    for (int row = 0; row < table.rows(); row++) {
      // Each row has the same chance of a place, however many there turn out to be.
      long place = read < MAX_ROWS ? read : random.nextLong(read + 1);
      read++;
      if (place < MAX_ROWS
          || (row >= table.rows() - MAX_ROWS && columns.size() <= MAX_ORDERED_COLUMNS)) {
        int at = row;
        Object[] cells =
            IntStream.range(0, columns.size())
                .mapToObj(column ->
                    columns.get(column).isText()
                        ? table.text(column, at)
                        : (Object) table.number(column, at))
                .toArray();
        remember(cells, place);
      }
    }
  }

  private void remember(Object[] cells, long place) {
    last.add(cells);
    if (last.size() > MAX_ROWS) {
      last.remove();
    }
    if (place < rows.size()) {
      rows.set((int) place, cells);
    } else if (place < MAX_ROWS) {
      rows.add(cells);
    }
  }

  /** Whether it has every column that the model reads, which long recordings do not. */
  public boolean suits(Model model) {
    return columns.size()
        == model.targets().size() + (model.isSeries() ? 0 : model.neededInputs().size());
  }

  List<Column> columns() {
    return columns;
  }

  /** The rows from all over. */
  Table spread() {
    return table(rows);
  }

  /** The last rows, in order. */
  Table ending() {
    return table(List.copyOf(last));
  }

  private Table table(List<Object[]> from) {
    Table.Builder table = Table.builder();
    for (int index = 0; index < columns.size(); index++) {
      int column = index;
      if (columns.get(column).isText()) {
        table.text(
            columns.get(column).name(),
            from.stream().map(row -> (String) row[column]).toArray(String[]::new));
      } else {
        table.numbers(
            columns.get(column).name(),
            from.stream().mapToDouble(row -> (Double) row[column]).toArray());
      }
    }
    return table.build().select(columns);
  }
}
