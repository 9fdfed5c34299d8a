package dev.backprop.runtime.internal.matrix;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A kernel of a {@link Product}. Its strides are built in, so its loop needs no bounds checks: on
 * Zen 3 that does 39 billion multiply-adds a second against 29.
 *
 * <p>A tile of C stays in registers while the depth is swept, with each element of A broadcast
 * against vectors from a row of B. A may have any strides, so nothing is transposed for it.
 *
 * @param narrowRows the rows of a tile that is one vector wide, or 0 for the widest tile
 */
record ProductCode(int narrowRows, boolean tall, Strides strides) {
  static final int A = 0;
  static final int B = 1;
  static final int C = 2;
  static final int START = 3;

  static final int A_AT = 0;
  static final int B_AT = 1;
  static final int C_AT = 2;
  static final int START_AT = 3;
  static final int START_ROW = 4;
  static final int ROWS = 5;
  static final int DEPTH = 6;
  static final int FIRST_COLUMN = 7;
  static final int END_COLUMN = 8;
  static final int INTEGERS = 9;

  /** The distances to the next row of A, its next column, and the next rows of B and of C. */
  record Strides(int aRow, int aStep, int bStep, int cRow) {}

  static ProductCode wide(boolean tall, Strides strides) {
    return new ProductCode(0, tall, strides);
  }

  /** For the columns that are too few for a wide tile. */
  static ProductCode narrow(int rows, boolean tall, Strides strides) {
    return new ProductCode(rows, tall, strides);
  }

  String key() {
    return "product "
        + narrowRows
        + " "
        + tall
        + " "
        + List.of(strides.aRow, strides.aStep, strides.bStep, strides.cRow);
  }

  void emit(Code code) {
    int rows = narrowRows > 0 ? narrowRows : HotSpot.wideTileRows(code.target(), tall);
    int vectors = narrowRows > 0 ? 1 : HotSpot.tileVectors(code.target());
    code.loop(
        code.integer(FIRST_COLUMN),
        code.integer(END_COLUMN),
        vectors * code.lanes(),
        column ->
            code.part(column, (part, first) -> emitColumnOfTiles(part, first, rows, vectors)));
  }

  private void emitColumnOfTiles(Code code, Index column, int tileRows, int tileVectors) {
    int lanes = code.lanes();
    Buffer a = code.buffer(A).at(code.integer(A_AT));
    Buffer b = code.buffer(B).at(code.integer(B_AT).plus(column)).fixed(code);

    code.loop(
        Index.of(0),
        code.integer(ROWS),
        tileRows,
        row -> {
          Code.Variable[][] sums = new Code.Variable[tileRows][tileVectors];
          IntFunction<Buffer> startOf =
              r ->
                  code.buffer(START)
                      .at(
                          code.integer(START_AT)
                              .plus(column)
                              .plus(row.plus(r).times(code.integer(START_ROW))))
                      .fixed(code);
          Real zero = code.let(code.constant(0));
          for (int r = 0; r < tileRows; r++) {
            Buffer start = tall ? startOf.apply(r) : null;
            Arrays.setAll(
                sums[r], v -> code.variable(start == null ? zero : start.at(v * lanes).load(code)));
          }
          Buffer tile = a.at(row.times(strides.aRow)).fixed(code);
          code.loop(
              Index.of(0),
              code.integer(DEPTH),
              1,
              k -> {
                Buffer bRow = b.at(k.times(strides.bStep)).fixed(code);
                Buffer aColumn = tile.at(k.times(strides.aStep)).fixed(code);
                Real[] vectors = new Real[tileVectors];
                Arrays.setAll(vectors, v -> code.let(bRow.at(v * lanes).load(code)));
                for (int r = 0; r < tileRows; r++) {
                  Real factor = code.let(aColumn.at(strides.aRow * r).broadcast(code));
                  for (int v = 0; v < tileVectors; v++) {
                    sums[r][v].set(factor.timesPlus(vectors[v], sums[r][v].get()));
                  }
                }
              });
          Buffer c = code.buffer(C).at(code.integer(C_AT).plus(column));

          for (int r = 0; r < tileRows; r++) {
            Buffer start = tall ? null : startOf.apply(r);
            Buffer to = c.at(row.plus(r).times(strides.cRow)).fixed(code);
            for (int v = 0; v < tileVectors; v++) {
              Real sum = sums[r][v].get();
              to.at(v * lanes)
                  .store(start == null ? sum : start.at(v * lanes).load(code).plus(sum));
            }
          }
        });
  }
}
