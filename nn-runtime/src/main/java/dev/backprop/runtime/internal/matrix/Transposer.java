package dev.backprop.runtime.internal.matrix;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Moves values between rows, [row][unit], and a panel, [unit][row].
 *
 * <p>It takes a few units of every row at a time, written out without a loop. That keeps the part
 * of the panel being filled in the first-level cache, and spares narrow layers the JIT's costly
 * set-up of a short inner loop.
 */
public final class Transposer {
  /** A cache line of doubles. */
  private static final int CHUNK = 8;

  private static final int ROWS = 0;
  private static final int PANEL = 1;
  private static final int ORDER = 2;
  private static final int FACTORS = 3;
  private static final int OFFSETS = 4;

  private static final int ROWS_AT = 0;
  private static final int PITCH = 1;
  private static final int PANEL_AT = 2;
  private static final int FIRST_UNIT = 3;
  private static final int END_UNIT = 4;
  private static final int FIRST = 5;
  private static final int COUNT = 6;
  private static final int INTEGERS = 7;

  private static final int[] NO_ORDER = {};

  /** Moving one number, which no vector helps with, counts as this many operations. */
  private static final int COST = 10;

  private final Call[] calls;
  private final Team team;
  private final IntConsumer job = this::runCall;
  private final int panelAt;

  @SuppressWarnings("UnusedVariable") // Storing it keeps the JIT from dropping the reads.
  private long touched;

  /** Which way the values go. */
  public enum Way {
    TO_PANEL,
    /** To the panel, from the rows that an array of row numbers picks. */
    PICKED_TO_PANEL,
    /** To the panel, from rows that are arrays of their own, through a {@link Feed}. */
    FED_TO_PANEL,
    FROM_PANEL,
    /** From the panel, times a factor. */
    SCALED_FROM_PANEL
  }

  /** Prepares to move the first {@code units} units of the panel at {@code panelAt}. */
  public Transposer(
      Team team, Way way, Precision ofRows, RealArray panels, int stride, int panelAt, int units) {
    this.panelAt = panelAt;
    Object array = panels.array();
    int whole = units / CHUNK * CHUNK;
    int parts = team.partsFor((long) COST * stride * whole);
    this.team = parts > 1 ? team : Team.alone(team.own());
    // Each part takes whole chunks, and one more call takes the rest.
    int[] starts =
        IntStream.concat(
                IntStream.rangeClosed(0, parts).map(part -> Team.start(whole, part, parts, CHUNK)),
                IntStream.of(units))
            .distinct()
            .toArray();
    calls = new Call[starts.length - 1];
    Arrays.setAll(
        calls,
        index -> {
          int size = Math.min(CHUNK, starts[index + 1] - starts[index]);
          Call call =
              team.own()
                  .sibling()
                  .scalarCall(
                      "transpose " + way + " " + ofRows + " " + stride + " " + size,
                      code -> emit(code, way, ofRows, stride, size),
                      INTEGERS,
                      1,
                      array,
                      array,
                      NO_ORDER,
                      array,
                      array);
          call.integers[PANEL_AT] = panelAt;
          call.integers[FIRST_UNIT] = starts[index];
          call.integers[END_UNIT] = starts[index + 1];
          return call;
        });
  }

  private void runCall(int index) {
    calls[index].run(0);
  }

  /** Moves {@code count} rows, the first at {@code at} and each {@code pitch} after the last. */
  public void run(Object rows, int at, int pitch, int count) {
    run(rows, at, pitch, NO_ORDER, 0, count);
  }

  /** Moves the rows numbered in {@code order}, from its position {@code first} on. */
  public void run(Object rows, int at, int pitch, int[] order, int first, int count) {
    for (Call call : calls) {
      call.objects[ROWS] = rows;
      call.objects[ORDER] = order;
      call.integers[ROWS_AT] = at;
      call.integers[PITCH] = pitch;
      call.integers[FIRST] = first;
      call.integers[COUNT] = count;
    }
    team.run(calls.length, job);
  }

  /** Moves a few rows at a time, since the processor prefetches only so many arrays at once. */
  public void feed(Feed feed, double[][] rows, int first, int count) {
    for (int done = 0; done < count; done += KernelContext.PADDING) {
      touch(rows, first + done, Math.min(KernelContext.PADDING, count - done));
      for (Call call : calls) {
        call.objects[FACTORS] = feed.factors;
        call.objects[OFFSETS] = feed.offsets;
      }
      shift(done);
      run(rows, 0, 0, feed.columns, first + done, Math.min(KernelContext.PADDING, count - done));
    }
  }

  /**
   * Reads each cache line of some rows in order, which the processor fetches three times faster.
   */
  private void touch(double[][] rows, int first, int count) {
    long bits = 0;
    for (int row = first; row < first + count; row++) {
      double[] values = rows[row];
      for (int i = CHUNK; i < values.length; i += CHUNK) {
        bits ^= Double.doubleToRawLongBits(values[i]);
      }
    }
    touched = bits;
  }

  /** From now on, the panel starts this far from where it was given. */
  public void shift(int distance) {
    for (Call call : calls) {
      call.integers[PANEL_AT] = panelAt + distance;
    }
  }

  public void setFactor(double factor) {
    for (Call call : calls) {
      call.numbers[0] = factor;
    }
  }

  private static void emit(Code code, Way way, Precision ofRows, int stride, int size) {
    Index first = code.integer(FIRST);
    Index count = code.integer(COUNT);
    Buffer panel = code.buffer(PANEL).at(code.integer(PANEL_AT));
    code.loop(
        code.integer(FIRST_UNIT),
        code.integer(END_UNIT),
        size,
        chunk -> {
          Buffer units = panel.at(chunk.times(stride)).fixed(code);
          if (way == Way.FED_TO_PANEL) {
            emitFeed(
                code.scalar(Precision.FLOAT64),
                chunk,
                size,
                first,
                count,
                (position, unit) -> units.at(position).at(unit * stride));
            return;
          }
          Buffer rows = code.buffer(ROWS, ofRows).at(code.integer(ROWS_AT).plus(chunk));
          Index pitch = code.integer(PITCH);
          Real factor = code.number(0);
          code.loop(
              Index.of(0),
              count,
              1,
              position -> {
                Index number =
                    way == Way.PICKED_TO_PANEL
                        ? code.lookUp(ORDER, first.plus(position))
                        : position;
                Buffer row = rows.at(number.times(pitch)).fixed(code);
                for (int unit = 0; unit < size; unit++) {
                  Buffer inPanel = units.at(position).at(unit * stride);
                  switch (way) {
                    case FROM_PANEL -> row.at(unit).store(inPanel.load(code));
                    case SCALED_FROM_PANEL -> row.at(unit).store(inPanel.load(code).times(factor));
                    default -> inPanel.store(row.at(unit).load(code));
                  }
                }
              });
        });
  }

  private static void emitFeed(
      Code code,
      Index chunk,
      int size,
      Index first,
      Index count,
      BiFunction<Index, Integer, Buffer> inPanel) {
    List<Index> columns =
        IntStream.range(0, size).mapToObj(unit -> code.lookUp(ORDER, chunk.plus(unit))).toList();
    Buffer factors = code.buffer(FACTORS).at(chunk);
    Buffer offsets = code.buffer(OFFSETS).at(chunk);
    List<Real> factor =
        IntStream.range(0, size).mapToObj(unit -> code.let(factors.at(unit).load(code))).toList();
    List<Real> offset =
        IntStream.range(0, size).mapToObj(unit -> code.let(offsets.at(unit).load(code))).toList();
    code.loop(
        Index.of(0),
        count,
        1,
        position -> {
          Buffer row = code.row(ROWS, first.plus(position));
          for (int unit = 0; unit < size; unit++) {
            inPanel
                .apply(position, unit)
                .store(
                    row.at(columns.get(unit))
                        .load(code)
                        .times(factor.get(unit))
                        .plus(offset.get(unit)));
          }
        });
  }
}
