package dev.backprop.core.internal.data;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.core.internal.plugin.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A dataset's columns, found by name whatever its letter case or padding. */
public final class Columns {
  private final Dataset dataset;
  private final List<Column> all;
  private final Map<String, Column> byKey = new HashMap<>();

  public Columns(Dataset dataset, List<Column> all) {
    this.dataset = dataset;
    this.all = all;
    if (all.size() > Schema.MAX_COLUMNS) {
      throw new InputException(
          dataset.label()
              + ": it has "
              + all.size()
              + " columns; the limit is "
              + Schema.MAX_COLUMNS);
    }
    for (Column column : all) {
      Column other = byKey.put(Cells.nameKey(column.name()), column);
      if (other != null) {
        throw new InputException(
            dataset.label()
                + ": the column names "
                + Cells.quote(other.name())
                + " and "
                + Cells.quote(column.name())
                + " clash; give each column its own name");
      }
    }
  }

  public static Columns of(Dataset dataset) {
    return new Columns(dataset, dataset.schema().columns());
  }

  public List<Column> all() {
    return all;
  }

  public Optional<Column> find(String name) {
    return Optional.ofNullable(byKey.get(Cells.nameKey(name)));
  }

  /** The names, with any such as "a,b" that is not itself a column taken as a list. */
  public List<String> expand(List<String> names) {
    return names.stream()
        .flatMap(name -> find(name).isPresent() ? Stream.of(name) : Stream.of(name.split(",", -1)))
        .toList();
  }

  /** The message for names that are not among the columns. */
  public String absent(List<String> names) {
    List<String> own = all.stream().map(Column::name).toList();
    String quoted =
        names.stream().limit(10).map(Cells::quote).collect(joining(", "))
            + (names.size() > 10 ? " and " + (names.size() - 10) + " more" : "");
    boolean madeUp = !own.isEmpty() && own.get(0).equals("column1");
    return dataset.label()
        + " has no column "
        + quoted
        + "; "
        + Suggestions.offer(names.get(0), own)
        + (madeUp
            ? ". Its first row looks like data; if it is a header, set data.header to true"
            : "");
  }

  /**
   * The wanted columns, under the names that they have here.
   *
   * @throws InputException if any is absent
   */
  public List<Column> match(List<Column> wanted) {
    List<String> absent =
        wanted.stream().map(Column::name).filter(name -> find(name).isEmpty()).toList();
    if (!absent.isEmpty()) {
      throw new InputException(
          absent(absent)
              + ". Every column that training used is needed; to do without one, train with it"
              + " under ignore");
    }
    return wanted.stream()
        .map(column -> new Column(find(column.name()).orElseThrow().name(), column.type()))
        .toList();
  }

  /** Reads the wanted columns, and holds the dataset to its contract. */
  public Stream<Table> read(List<Column> wanted) {
    List<Column> matched = match(wanted);
    return dataset
        .read(matched)
        .map(table -> table.columns().equals(matched) ? table : table.select(matched));
  }
}
