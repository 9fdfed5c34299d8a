package dev.backprop.core.internal.data;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import java.util.Arrays;

/** Copies columns from table to table. */
public final class Tables {
  private Tables() {}

  /** Adds a column of numbers or of dates, as its type says. */
  public static void addNumbers(Table.Builder table, Column column, double[] cells) {
    if (column.type() == Column.Type.DATE) {
      table.dates(column.name(), cells);
    } else {
      table.numbers(column.name(), cells);
    }
  }

  /** The cells of a column of text. */
  public static String[] texts(Table table, int column) {
    String[] cells = new String[table.rows()];
    Arrays.setAll(cells, row -> table.text(column, row));
    return cells;
  }
}
