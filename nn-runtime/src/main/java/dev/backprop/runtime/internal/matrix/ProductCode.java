package dev.backprop.runtime.internal.matrix;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Emits the kernels of a {@link Product}.
 *
 * <p>A tile of C stays in registers while the depth is swept, with each element of A broadcast
 * against vectors from a row of B. A may have any strides, so nothing is transposed for it.
 */
final class ProductCode {
  static final int A = 0;
  static final int B = 1;
  static final int C = 2;
  static final int START = 3;

  static final int A_AT = 0;
  static final int A_ROW = 1;
  static final int A_STEP = 2;
  static final int B_AT = 3;
  static final int B_STEP = 4;
  static final int C_AT = 5;
  static final int C_ROW = 6;
  static final int START_AT = 7;
  static final int START_ROW = 8;
  static final int ROWS = 9;
  static final int DEPTH = 10;
  static final int FIRST_COLUMN = 11;
  static final int END_COLUMN = 12;
  static final int INTEGERS = 13;

  /**
   * The shape of a kernel.
   *
   * @param known the arguments that are built into it, by slot
   */
  private record Tile(int rows, int vectors, boolean tall, Map<Integer, Integer> known) {
    Index argument(Code code, int slot) {
      Integer value = known.get(slot);
      return value == null ? code.integer(slot) : Index.of(value);
    }
  }

  private ProductCode() {}

  static void emitWide(Code code, boolean tall, Map<Integer, Integer> known) {
    int rows = tall ? HotSpot.tallTileRows(code.target(), !known.isEmpty()) : 4;
    emit(code, new Tile(rows, HotSpot.tileVectors(code.target()), tall, known));
  }

  /** For the columns that are too few for a wide tile. */
  static void emitNarrow(Code code, int rows, boolean tall, Map<Integer, Integer> known) {
    emit(code, new Tile(rows, 1, tall, known));
  }

  private static void emit(Code code, Tile shape) {
    int lanes = code.lanes();
    code.loop(
        code.integer(FIRST_COLUMN),
        code.integer(END_COLUMN),
        shape.vectors() * lanes,
        column -> code.part(column, (part, first) -> emitColumnOfTiles(part, first, shape)));
  }

  private static void emitColumnOfTiles(Code code, Index column, Tile shape) {
    int tileRows = shape.rows();
    int tileVectors = shape.vectors();
    boolean tall = shape.tall();
    int lanes = code.lanes();
    Buffer a = code.buffer(A).at(code.integer(A_AT));
    Buffer b = code.buffer(B).at(code.integer(B_AT).plus(column)).fixed(code);
    Index aRow = shape.argument(code, A_ROW);
    Index aStep = shape.argument(code, A_STEP);
    Index bStep = shape.argument(code, B_STEP);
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
          Buffer tile = a.at(row.times(aRow)).fixed(code);
          code.loop(
              Index.of(0),
              code.integer(DEPTH),
              1,
              k -> {
                Buffer bRow = b.at(k.times(bStep)).fixed(code);
                Buffer aColumn = tile.at(k.times(aStep)).fixed(code);
                Real[] vectors = new Real[tileVectors];
                Arrays.setAll(vectors, v -> code.let(bRow.at(v * lanes).load(code)));
                for (int r = 0; r < tileRows; r++) {
                  Real factor = code.let(aColumn.at(aRow.times(r)).broadcast(code));
                  for (int v = 0; v < tileVectors; v++) {
                    sums[r][v].set(factor.timesPlus(vectors[v], sums[r][v].get()));
                  }
                }
              });
          Buffer c = code.buffer(C).at(code.integer(C_AT).plus(column));
          Index cRow = shape.argument(code, C_ROW);
          for (int r = 0; r < tileRows; r++) {
            Buffer start = tall ? null : startOf.apply(r);
            Buffer to = c.at(row.plus(r).times(cRow)).fixed(code);
            for (int v = 0; v < tileVectors; v++) {
              Real sum = sums[r][v].get();
              to.at(v * lanes)
                  .store(start == null ? sum : start.at(v * lanes).load(code).plus(sum));
            }
          }
        });
  }
}
