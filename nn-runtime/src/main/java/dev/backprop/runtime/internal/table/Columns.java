package dev.backprop.runtime.internal.table;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A dataset's columns, found by name whatever its letter case or padding. */
public final class Columns {
  private final Dataset dataset;
  private final List<Column> all;
  private final Map<String, Column> byName = new HashMap<>();
  private final Map<String, List<Column>> byKey = new HashMap<>();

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
      byKey.computeIfAbsent(Cells.nameKey(column.name()), key -> new ArrayList<>()).add(column);
      Column other = byName.put(column.name(), column);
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

  /**
   * The column of exactly this name, or else the one whose name differs only in case or padding.
   *
   * @throws InputException if there are several such
   */
  public Optional<Column> find(String name) {
    Column exact = byName.get(name);
    List<Column> alike =
        exact != null ? List.of(exact) : byKey.getOrDefault(Cells.nameKey(name), List.of());
    if (alike.size() > 1) {
      throw new InputException(
          dataset.label()
              + ": "
              + Cells.quote(name)
              + " could be the column "
              + alike.stream().map(column -> Cells.quote(column.name())).collect(joining(" or "))
              + "; spell it exactly as one of them");
    }
    return alike.stream().findAny();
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
    // A column that is wanted under its own name cannot also stand for one that is spelt like it.
    Set<Column> exact = Set.copyOf(wanted);
    List<String> absent =
        wanted.stream()
            .filter(column ->
                find(column.name())
                    .filter(own ->
                        own.name().equals(column.name())
                            || !exact.contains(new Column(own.name(), column.type())))
                    .isEmpty())
            .map(Column::name)
            .toList();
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
