package dev.backprop.runtime.internal.matrix;

import static dev.backprop.runtime.internal.matrix.ProductCode.A_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.B_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.C;
import static dev.backprop.runtime.internal.matrix.ProductCode.C_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.DEPTH;
import static dev.backprop.runtime.internal.matrix.ProductCode.END_COLUMN;
import static dev.backprop.runtime.internal.matrix.ProductCode.FIRST_COLUMN;
import static dev.backprop.runtime.internal.matrix.ProductCode.INTEGERS;
import static dev.backprop.runtime.internal.matrix.ProductCode.ROWS;
import static dev.backprop.runtime.internal.matrix.ProductCode.START;
import static dev.backprop.runtime.internal.matrix.ProductCode.START_AT;
import static dev.backprop.runtime.internal.matrix.ProductCode.START_ROW;

import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.Machine;
import dev.backprop.runtime.internal.kernel.Team;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * The matrix product behind every pass over a block: C = A · B, or C += A · B. A team shares a
 * large one by the rows of C.
 */
public final class Product {
  /** How far a tile may overrun the last row of A and of C. */
  public static final int SPARE_ROWS = 7;

  /** The rows of B in one sweep of a tall product, which then fill half of a 32 KB cache. */
  private static final int SWEEP = 68;

  /** As {@link #SWEEP}, for any other product. It decides how stored models round. */
  private static final int MAX_DEPTH = 132;

  /** With fewer rows than this, the last of the taller tiles would waste more than they gain. */
  private static final int TALL = 40;

  /** The most rows in a tile one vector wide; with its two operands it fits 16 registers. */
  private static final int MAX_NARROW_TILE = 11;

  private final Matrix a;
  private final Matrix b;
  private final Matrix c;
  private final boolean tall;
  private final int wideColumns;
  private final Object zeros;
  private final Team team;
  private final Part[] parts;
  private final IntConsumer job;
  private int aAt;
  private int bAt;
  private int cAt;

  // The current run, in fields so that it allocates nothing.
  private int columns;
  private int depth;
  private int piece;
  private boolean accumulates;

  /** A matrix in an array: where it starts, and the distances to its next row and next column. */
  public record Matrix(Object array, int at, int row, int column) {}

  /** Some rows of the result, from {@code first} on. */
  private record Part(int first, Call wide, Call narrow) {}

  /** For one thread. The columns of {@code b} and {@code c} must be adjacent. */
  public Product(KernelContext processor, Matrix a, Matrix b, Matrix c, int rows, int maxColumns) {
    this(Team.alone(processor), a, b, c, rows, maxColumns, 1);
  }

  /** The usual depth decides how many of the team it is worth. */
  public Product(
      Team team, Matrix a, Matrix b, Matrix c, int rows, int maxColumns, int usualDepth) {
    this.a = a;
    this.b = b;
    this.c = c;
    aAt = a.at();
    bAt = b.at();
    cAt = c.at();
    tall = isTall(rows);
    zeros = team.own().store(KernelContext.padded(maxColumns)).array();
    wideColumns = team.own().precision() == Precision.FLOAT64 ? 32 : 64;
    this.team = team;
    int worth = tall ? team.partsOfProduct((long) rows * maxColumns * usualDepth) : 1;
    // A tile must not overrun into another part.
    int grain = worth == 1 ? 1 : HotSpot.rowsOfWholeTiles(Machine.vectorBits());
    int count = Math.min(worth, rows / grain);
    ProductCode.Strides strides = new ProductCode.Strides(a.row(), a.column(), b.row(), c.row());
    ProductCode wide = ProductCode.wide(tall, strides);
    ProductCode narrow =
        ProductCode.narrow(
            tall ? HotSpot.NARROW_TILE_ROWS : evenShare(rows, MAX_NARROW_TILE), tall, strides);
    parts = new Part[count];
    Arrays.setAll(
        parts,
        part -> {
          KernelContext context = team.contexts().get(part);
          int first = Team.start(rows, part, count, grain);
          int own = Team.start(rows, part + 1, count, grain) - first;
          return new Part(first, call(context, wide, own), call(context, narrow, own));
        });
    job = part -> run(parts[part]);
  }

  private Call call(KernelContext context, ProductCode code, int rows) {
    Call call =
        context.call(code.key(), code::emit, INTEGERS, 0, a.array(), b.array(), c.array(), zeros);
    call.integers[ROWS] = rows;
    call.warmUpWithAtMost(ROWS, 12);
    call.warmUpWithAtMost(DEPTH, 12);
    return call;
  }

  /** The size of the fewest equal parts, of at most a given size, that cover a count. */
  private static int evenShare(int count, int most) {
    return Math.ceilDiv(count, Math.ceilDiv(count, most));
  }

  /** For one thread: computes only the first rows from now on, rounded as all of them are. */
  public void setRows(int count) {
    parts[0].wide().integers[ROWS] = count;
    parts[0].narrow().integers[ROWS] = count;
  }

  /** From now on, each matrix starts this far from where it was given. */
  public void shift(int ofA, int ofB, int ofC) {
    aAt = a.at() + ofA;
    bAt = b.at() + ofB;
    cAt = c.at() + ofC;
  }

  /** Sends the result to the same place in another array from now on. */
  public void redirect(Object array) {
    for (Part part : parts) {
      part.wide().objects[C] = array;
      part.narrow().objects[C] = array;
    }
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
  public static int piece(int depth, boolean tall, boolean hurried) {
    int pieces =
        tall
            ? Math.ceilDiv(depth, SWEEP)
            : Math.max(Math.ceilDiv(depth, MAX_DEPTH), hurried ? Math.min(4, depth / 8) : 1);
    return Math.ceilDiv(depth, pieces);
  }

  public void run(int columns, int depth, boolean accumulate) {
    run(columns, depth, piece(depth, tall, false), accumulate);
  }

  public void run(int columns, int depth, int piece, boolean accumulate) {
    this.columns = columns;
    this.depth = depth;
    this.piece = piece;
    accumulates = accumulate;
    team.run(parts.length, job);
  }

  private void run(Part part) {
    int split = KernelContext.padded(columns) / wideColumns * wideColumns;
    for (int done = 0; done < depth; done += piece) {
      run(part.wide(), part.first(), 0, Math.min(split, columns), done);
      run(part.narrow(), part.first(), split, columns, done);
    }
  }

  private void run(Call call, int row, int first, int end, int done) {
    if (first >= end) {
      return;
    }
    boolean adds = accumulates || done > 0;
    int[] arguments = call.integers;
    arguments[A_AT] = aAt + row * a.row() + done * a.column();
    arguments[B_AT] = bAt + done * b.row();
    arguments[C_AT] = cAt + row * c.row();
    // Adding to an array either way keeps a branch, and so a recompilation, out of the kernel.
    call.objects[START] = adds ? call.objects[C] : zeros;
    arguments[START_AT] = adds ? arguments[C_AT] : 0;
    arguments[START_ROW] = adds ? c.row() : 0;
    arguments[DEPTH] = Math.min(piece, depth - done);
    arguments[FIRST_COLUMN] = first;
    arguments[END_COLUMN] = end;
    call.run((long) arguments[ROWS] * arguments[DEPTH] * (end - first));
  }
}
