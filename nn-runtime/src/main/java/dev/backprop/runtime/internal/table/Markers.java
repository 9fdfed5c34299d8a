package dev.backprop.runtime.internal.table;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.LabelMatcher;
import dev.backprop.api.ReadingHints;
import dev.backprop.api.Table;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values that a pipeline declares to stand for a missing one. */
public final class Markers {
  private final List<String> words;
  private final LabelMatcher matcher;
  private final double[] numbers;

  public Markers(List<String> words) {
    this.words = List.copyOf(words);
    matcher = new LabelMatcher(List.of(), words);
    numbers =
        words.stream()
            .map(LabelMatcher::key)
            .distinct()
            .filter(LabelMatcher::isNumber)
            .mapToDouble(Double::parseDouble)
            .toArray();
  }

  /** Those that are numbers. */
  public List<Double> numbers() {
    return DoubleStream.of(numbers).boxed().toList();
  }

  /** The dataset with its markers made missing, in as many columns of each read as are given. */
  public Dataset removedFrom(Dataset marked, int columnsToClean) {
    if (words.isEmpty()) {
      return marked;
    }
    return new ForwardingDataset(marked.withMarkers(words)) {
      @Override
      public Dataset withHints(ReadingHints hints) {
        return removedFrom(marked.withHints(hints), columnsToClean);
      }

      @Override
      public Stream<Table> read(List<Column> columns) {
        return data.read(columns)
            .map(table ->
                cleaned(
                    table.columns().equals(columns) ? table : table.select(columns),
                    columnsToClean));
      }
    };
  }

  public Dataset removedFrom(Dataset marked) {
    return removedFrom(marked, Integer.MAX_VALUE);
  }

  Table cleaned(Table table, int count) {
    // The places must not keep the marked cells alive.
    Table.Builder clean = Table.builder().places(table.select(List.of())::place);
    for (int index = 0; index < table.columns().size(); index++) {
      int position = index;
      boolean cleans = index < count;
      Column column = table.columns().get(index);
      if (column.isText()) {
        Map<String, Boolean> known = new HashMap<>();
        String[] cells = Tables.texts(table, position);
        Arrays.setAll(
            cells,
            row -> cleans && known.computeIfAbsent(cells[row], this::isMarker) ? "" : cells[row]);
        clean.text(column.name(), cells);
      } else {
        double[] cells = new double[table.rows()];
        Arrays.setAll(cells, row -> table.number(position, row));
        if (column.type() == Column.Type.DATE) {
          clean.dates(column.name(), cells);
        } else {
          Arrays.setAll(cells, row -> cleans ? unlessMarker(cells[row]) : cells[row]);
          clean.numbers(column.name(), cells);
        }
      }
    }
    IntStream.range(0, table.rows()).filter(table::isBlank).forEach(clean::blank);
    return clean.build();
  }

  public List<String> words() {
    return words;
  }

  public boolean isMarker(String cell) {
    return matcher.isMarker(cell);
  }

  private double unlessMarker(double value) {
    for (double marker : numbers) {
      if (value == marker) {
        return Double.NaN;
      }
    }
    return value;
  }
}
