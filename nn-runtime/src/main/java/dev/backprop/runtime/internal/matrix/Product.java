package dev.backprop.runtime.internal.matrix;

import static dev.backprop.runtime.internal.matrix.ProductCode.A_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.A_ROW;
import static dev.backprop.runtime.internal.matrix.ProductCode.A_STEP;
import static dev.backprop.runtime.internal.matrix.ProductCode.B_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.B_STEP;
import static dev.backprop.runtime.internal.matrix.ProductCode.C;
import static dev.backprop.runtime.internal.matrix.ProductCode.C_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.C_ROW;
import static dev.backprop.runtime.internal.matrix.ProductCode.DEPTH;
import static dev.backprop.runtime.internal.matrix.ProductCode.END_COLUMN;
import static dev.backprop.runtime.internal.matrix.ProductCode.FIRST_COLUMN;
import static dev.backprop.runtime.internal.matrix.ProductCode.INTEGERS;
import static dev.backprop.runtime.internal.matrix.ProductCode.ROWS;
import static dev.backprop.runtime.internal.matrix.ProductCode.START;
import static dev.backprop.runtime.internal.matrix.ProductCode.START_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.START_ROW;

import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * The matrix product behind every pass over a block: C = A · B, or C += A · B.
 *
 * <p>One kernel takes its strides as arguments, and so is compiled once for all layers. A long job
 * also tries one with its own strides built in, whose loop needs no bounds checks: on Zen 3 that
 * does 39 billion multiply-adds a second against 29.
 */
public final class Product {
  /** How far a tile may overrun the last row of A and of C. */
  public static final int SPARE_ROWS = 7;

  /** The rows of B in one sweep, which then stay in the first-level cache for every tile. */
  private static final int MAX_DEPTH = 132;

  /** With fewer rows than this, the last of the taller tiles would waste more than they gain. */
  private static final int TALL = 40;

  /** The most rows in a tile one vector wide; with its two operands it fits 16 registers. */
  private static final int MAX_NARROW_TILE = 11;

  private final Matrix a;
  private final Matrix b;
  private final Call wide;
  private final Call narrow;
  private final int wideColumns;
  private final Object zeros;
  private int rows;
  private final Matrix c;
  private int aAt;
  private int bAt;
  private int cAt;

  /** A matrix in an array: where it starts, and the distances to its next row and next column. */
  public record Matrix(Object array, int at, int row, int column) {}

  /** The columns of {@code b} and {@code c} must be adjacent. */
  public Product(KernelContext processor, Matrix a, Matrix b, Matrix c, int rows, int maxColumns) {
    this.a = a;
    this.b = b;
    this.rows = rows;
    this.c = c;
    aAt = a.at();
    bAt = b.at();
    cAt = c.at();
    zeros = processor.store(KernelContext.padded(maxColumns)).array();
    wideColumns = processor.precision() == Precision.FLOAT64 ? 32 : 64;
    boolean tall = isTall(rows);
    int tileRows = tall ? 8 : evenShare(rows, MAX_NARROW_TILE);
    Map<Integer, Integer> strides =
        new TreeMap<>(Map.of(A_ROW, a.row(), A_STEP, a.column(), B_STEP, b.row(), C_ROW, c.row()));
    BiFunction<String, BiConsumer<Code, Map<Integer, Integer>>, Call> prepared =
        (key, body) -> {
          Call call =
              processor.call(
                  key,
                  code -> body.accept(code, Map.of()),
                  INTEGERS,
                  0,
                  a.array(),
                  b.array(),
                  c.array(),
                  zeros);
          call.offerRival(key + strides, code -> body.accept(code, strides));
          strides.forEach((slot, stride) -> call.integers[slot] = stride);

          call.integers[ROWS] = rows;
          call.warmUpWithAtMost(ROWS, 12);
          call.warmUpWithAtMost(DEPTH, 12);
          return call;
        };
    wide =
        prepared.apply(
            "wide product " + tall, (code, known) -> ProductCode.emitWide(code, tall, known));
    narrow =
        prepared.apply(
            "narrow product " + tall + tileRows,
            (code, known) -> ProductCode.emitNarrow(code, tileRows, tall, known));
  }

  /** The size of the fewest equal parts, of at most a given size, that cover a count. */
  private static int evenShare(int count, int most) {
    int parts = (count + most - 1) / most;
    return (count + parts - 1) / parts;
  }

  /** Computes only the first rows from now on. The rounding stays that of all of them. */
  public void setRows(int count) {
    rows = count;
    wide.integers[ROWS] = count;
    narrow.integers[ROWS] = count;
  }

  /** From now on, each matrix starts this far from where it was given. */
  public void shift(int ofA, int ofB, int ofC) {
    aAt = a.at() + ofA;
    bAt = b.at() + ofB;
    cAt = c.at() + ofC;
  }

  /** Sends the result to the same place in another array from now on. */
  public void redirect(Object array) {
    wide.objects[C] = array;
    narrow.objects[C] = array;
  }

  /**
   * Whether each piece of a sum goes on from the last one's total, as though it had not been cut.
   * Otherwise each is summed from zero, and then added.
   */
  public static boolean isTall(int rows) {
    return rows >= TALL;
  }

  /**
   * How many terms of a sum are taken in one sweep. This can decide the rounding, so it depends on
   * the sizes alone, and the code for single examples follows it too.
   *
   * @param hurried whether a single row must be quick too. It waits on each term in turn, so the
   *     sums of a narrow layer are cut short, for the processor to work on them side by side.
   */
  public static int piece(int depth, int rows, boolean hurried) {
    int pieces =
        Math.max(
            (depth + MAX_DEPTH - 1) / MAX_DEPTH,
            hurried && !isTall(rows) ? Math.min(4, depth / 8) : 1);
    return (depth + pieces - 1) / pieces;
  }

  public void run(int columns, int depth, boolean accumulate) {
    run(columns, depth, piece(depth, rows, false), accumulate);
  }

  public void run(int columns, int depth, int piece, boolean accumulate) {
    int split = KernelContext.padded(columns) / wideColumns * wideColumns;
    for (int done = 0; done < depth; done += piece) {
      run(
          wide,
          0,
          Math.min(split, columns),
          done,
          Math.min(piece, depth - done),
          accumulate || done > 0);
      run(narrow, split, columns, done, Math.min(piece, depth - done), accumulate || done > 0);
    }
  }

  private void run(Call call, int first, int end, int done, int depth, boolean accumulate) {
    if (first >= end) {
      return;
    }
    int[] arguments = call.integers;
    // Adding to an array either way keeps a branch, and so a recompilation, out of the kernel.
    call.objects[START] = accumulate ? call.objects[C] : zeros;
    arguments[START_AT] = accumulate ? cAt : 0;
    arguments[START_ROW] = accumulate ? c.row() : 0;
    arguments[A_AT] = aAt + done * a.column();
    arguments[B_AT] = bAt + done * b.row();
    arguments[C_AT] = cAt;
    arguments[DEPTH] = depth;
    arguments[FIRST_COLUMN] = first;
    arguments[END_COLUMN] = end;
    call.run((long) rows * depth * (end - first));
  }
}
