package dev.backprop.core.internal.encoding;

import dev.backprop.api.Cells;
import dev.backprop.api.Table;
import dev.backprop.core.internal.data.Labels;
import dev.backprop.core.internal.data.Rows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns cells into the inputs of a graph, and counts the labels that training did not see. */
public final class RawInputs {
  private final List<InputColumn> columns;
  private final long[] unseen;
  private final @Nullable String[] firstUnseen;

  public RawInputs(List<InputColumn> columns) {
    this.columns = columns;
    unseen = new long[columns.size()];
    firstUnseen = new String[columns.size()];
  }

  /**
   * Fills {@code into}, as [row][input], from some rows of a part.
   *
   * @param position where each input lies in the table; not asked of an unused one
   */
  public void fill(Rows.Part part, int from, int rows, IntUnaryOperator position, double[] into) {
    Table table = part.table();
    int width = columns.size();
    for (int input = 0; input < width; input++) {
      InputColumn column = columns.get(input);
      if (!column.used()) {
        continue;
      }
      int source = position.applyAsInt(input);
      boolean text = column.column().isText();
      for (int row = 0; row < rows; row++) {
        int at = part.row(from + row);
        into[row * width + input] =
            text ? code(input, table.text(source, at)) : table.number(source, at);
      }
    }
  }

  private double code(int input, String cell) {
    int index = columns.get(input).labels().indexOf(cell);
    if (index == Labels.UNKNOWN && !Cells.isMissing(cell) && unseen[input]++ == 0) {
      firstUnseen[input] = cell;
    }
    return index == Labels.UNKNOWN ? Double.NaN : index;
  }

  /** A warning, by column name, for each column that has had such labels. */
  public Map<String, String> warnings() {
    Map<String, String> warnings = new LinkedHashMap<>();
    for (int input = 0; input < unseen.length; input++) {
      String example = firstUnseen[input];
      if (example != null) {
        String name = columns.get(input).column().name();
        warnings.put(
            name,
            "column "
                + Cells.quote(name)
                + " has a category unseen in training in "
                + unseen[input]
                + (unseen[input] == 1 ? " row" : " rows")
                + ", such as "
                + Cells.quote(example)
                + "; it counts as an average one");
      }
    }
    return warnings;
  }
}
