package dev.backprop.runtime.internal.table;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import dev.backprop.api.ReadingHints;
import dev.backprop.api.Table;
import dev.backprop.api.TableDataset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table that a program supplied, as a dataset. */
public record GivenTable(Table table, List<String> targets, Map<String, Notation> trained)
    implements TableDataset {
  public GivenTable(Table table, List<String> targets) {
    this(table, targets, Map.of());
  }

  @Override
  public String name() {
    return "table";
  }

  @Override
  public String label() {
    return "the data";
  }

  /** Text is converted to numbers as it is read, so its markers must go before that. */
  @Override
  public Dataset withMarkers(List<String> markers) {
    return new GivenTable(
        new Markers(markers).cleaned(table, table.columns().size()), targets, trained);
  }

  @Override
  public Dataset withHints(ReadingHints hints) {
    return new GivenTable(table, targets, hints.trained());
  }

  /** Text that is wanted as numbers or dates is read as a file's cells are. */
  @Override
  public Stream<Table> read(List<Column> wanted) {
    Set<String> texts =
        table.columns().stream()
            .filter(Column::isText)
            .map(Column::name)
            .collect(Collectors.toSet());
    Predicate<Column> isParsed = column -> !column.isText() && texts.contains(column.name());
    Table own =
        table.select(
            wanted.stream()
                .map(column ->
                    isParsed.test(column) ? new Column(column.name(), Column.Type.TEXT) : column)
                .toList());
    if (own.columns().equals(wanted)) {
      return Stream.of(own);
    }
    Table.Builder parsed = Table.builder().places(own::place);
    for (int index = 0; index < wanted.size(); index++) {
      Column column = wanted.get(index);
      if (isParsed.test(column)) {
        Tables.addNumbers(
            parsed,
            column,
            Tables.parse(Tables.texts(own, index), column, notationOf(column.name()), own::place));
      } else {
        Tables.addRows(parsed, own, index, IntStream.range(0, own.rows()).toArray());
      }
    }
    return Stream.of(parsed.build());
  }

  private Optional<Notation> notationOf(String name) {
    return Optional.ofNullable(trained.get(name))
        .or(() ->
            trained.entrySet().stream()
                .filter(each -> Cells.nameKey(each.getKey()).equals(Cells.nameKey(name)))
                .map(Map.Entry::getValue)
                .findAny());
  }

  /** Adds the columns of [row][column] values, named by a prefix and a number from 1. */
  public static List<String> addColumns(Table.Builder table, String prefix, double[][] rows) {
    int width = rows.length == 0 ? 0 : rows[0].length;
    if (width == 0) {
      throw new InputException("the arrays need at least one row and one column");
    }
    for (int row = 0; row < rows.length; row++) {
      if (rows[row].length != width) {
        throw new InputException(
            "row "
                + (row + 1)
                + " of the arrays has "
                + rows[row].length
                + " values, but the first has "
                + width);
      }
    }
    List<String> names =
        IntStream.rangeClosed(1, width).mapToObj(number -> prefix + number).toList();
    double[] values = new double[rows.length];
    for (int index = 0; index < width; index++) {
      int column = index;
      Arrays.setAll(values, row -> rows[row][column]);
      table.numbers(names.get(column), values);
    }
    return names;
  }
}
