package dev.backprop.core.internal.engine;

import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.RealArray;

/**
 * The values of some rows that are not zero, as compressed sparse rows.
 *
 * @param starts where each row's entries start, and then where the last one's end
 * @param columns each entry's place in its row
 */
@SuppressWarnings("ArrayRecordComponent") // Kernels read arrays, which are never changed.
record SparseRows(int[] starts, int[] columns, RealArray values) {
  /** Takes the first {@code width} values of rows that lie {@code pitch} apart. */
  static SparseRows of(RealArray store, Precision precision, int rows, int width, int pitch) {
    int[] starts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      starts[row + 1] = starts[row] + count(store, row * pitch, width);
    }
    int[] columns = new int[starts[rows]];
    RealArray values = RealArray.of(precision, columns.length);
    for (int row = 0, entry = 0; row < rows; row++) {
      for (int column = 0; column < width; column++) {
        double value = store.get(row * pitch + column);
        if (value != 0) {
          columns[entry] = column;
          values.set(entry++, value);
        }
      }
    }
    return new SparseRows(starts, columns, values);
  }

  /** How many of a run of values are not zero. */
  static int count(RealArray store, int from, int length) {
    int count = 0;
    for (int index = from; index < from + length; index++) {
      count += store.get(index) == 0 ? 0 : 1;
    }
    return count;
  }
}
