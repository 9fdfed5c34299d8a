package dev.backprop.datasets.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The cells of the row being read, without their padding. It is reused, so numbers need no String.
 */
final class CsvRow extends AbstractBaseCsvCallbackHandler<CsvRow> {
  private char[] chars = new char[1024];

  /** Cell i runs from bounds[i] up to bounds[i + 1]. */
  private int[] bounds = new int[64];

  private int cells;

  @Override
  protected void handleBegin(long line) {
    cells = 0;
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
    if (cells == Schema.MAX_COLUMNS) {
      throw new InputException(
          "it has more than " + Schema.MAX_COLUMNS + " columns, which is the limit");
    }
    int start = offset;
    int end = offset + length;
    while (start < end && Cells.isPadding(buffer[start])) {
      start++;
    }
    while (end > start && Cells.isPadding(buffer[end - 1])) {
      end--;
    }
    int at = bounds[cells];
    if (at + end - start > chars.length) {
      chars = Arrays.copyOf(chars, 2 * (at + end - start));
    }
    if (cells + 2 > bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    System.arraycopy(buffer, start, chars, at, end - start);
    bounds[++cells] = at + end - start;
  }

  @Override
  protected CsvRow buildRecord() {
    return this;
  }

  /** The line of the file on which the row starts, counting from 1. */
  long line() {
    return getStartingLineNumber();
  }

  int size() {
    return cells;
  }

  boolean isBlank() {
    return bounds[cells] == 0;
  }

  /** The number of cells up to the last that is not empty. */
  int usedSize() {
    int used = cells;
    while (used > 0 && length(used - 1) == 0) {
      used--;
    }
    return used;
  }

  char[] chars() {
    return chars;
  }

  int start(int cell) {
    return bounds[cell];
  }

  int length(int cell) {
    return cell < cells ? bounds[cell + 1] - bounds[cell] : 0;
  }

  String text(int cell) {
    return length(cell) == 0 ? "" : new String(chars, start(cell), length(cell));
  }

  List<String> texts() {
    return IntStream.range(0, cells).mapToObj(this::text).toList();
  }
}
