package dev.backprop.core.internal.contract;

import static dev.backprop.core.internal.contract.Rules.require;
import static dev.backprop.core.internal.contract.Rules.requireNone;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.table.Columns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** What {@link Dataset} promises. */
final class DatasetContract {
  /** Reading stops after the batch that passes this many cells. */
  private static final long MAX_CELLS = 1_000_000;

  private DatasetContract() {}

  static void check(Dataset dataset, Rules rules) {
    rules.check(
        "has a sound schema",
        () -> {
          Columns columns = Columns.of(dataset);
          require(!columns.all().isEmpty(), () -> "it has no columns");
          requireNone(
              dataset.schema().targets().stream()
                  .filter(name -> columns.find(name).isEmpty())
                  .findFirst()
                  .map(name -> "its target " + Cells.quote(name) + " is not one of its columns"));
        });
    rules.check(
        "reads the columns asked for",
        () -> {
          List<Column> reversed = new ArrayList<>(dataset.schema().columns());
          Collections.reverse(reversed);
          require(!read(dataset, reversed).isEmpty(), () -> "it has no rows");
          read(dataset, List.of(new Column(reversed.get(0).name(), Column.Type.TEXT)));
        });
    rules.checkRepeatable("rows", 2, _ -> read(dataset, dataset.schema().columns()));
  }

  /** A hash of each row. */
  private static List<Integer> read(Dataset dataset, List<Column> columns) {
    List<Integer> rows = new ArrayList<>();
    try (Stream<Table> tables = dataset.read(columns)) {
      for (Iterator<Table> next = tables.iterator();
          (long) rows.size() * columns.size() < MAX_CELLS && next.hasNext(); ) {
        Table table = next.next();
        require(
            table.columns().equals(columns),
            () ->
                "asked for "
                    + columns
                    + ", it gave "
                    + table.columns()
                    + "; pass each batch through Table.select");
        for (int row = 0; row < table.rows(); row++) {
          int hash = 0;
          for (int column = 0; column < columns.size(); column++) {
            hash =
                31 * hash
                    + (columns.get(column).isText()
                        ? table.text(column, row).hashCode()
                        : Double.hashCode(table.number(column, row)));
          }
          rows.add(hash);
        }
      }
    }
    return rows;
  }
}
