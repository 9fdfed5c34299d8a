package dev.backprop.runtime.internal.matrix;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.kernel.KernelContext;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Emits the code for a single row, in which lanes run across a layer's units. */
public final class RowCode {

  /** Enough independent sums to hide the latency of a multiply-add. */
  private static final int VECTORS_AT_ONCE = 8;

  private RowCode() {}

  /** With {@code heavy}, each unit takes so many operations that fewer fit a method. */
  public static List<ColumnGroup> groups(Code code, int units, boolean heavy) {
    return ColumnGroup.covering(
        units,
        code.lanes(),
        heavy || !code.target().fused() ? VECTORS_AT_ONCE / 2 : VECTORS_AT_ONCE);
  }

  /** Step c, net = Σ W·X − K, rounded as a {@link Product} does. The feed starts with −1. */
  public static void nets(
      Code code,
      Buffer feed,
      Buffer weights,
      Buffer nets,
      int inputs,
      int units,
      ColumnGroup group) {
    int pitch = KernelContext.pitch(units);
    group.each(
        code,
        columns -> {
          BiFunction<Index, Integer, List<Code.Variable>> sum =
              (first, terms) -> {
                List<Code.Variable> sums = zeros(code, columns.size());
                sweep(
                    code,
                    terms,
                    1 + (code.target().fused() ? 2 : 3) * columns.size(),
                    term -> {
                      Index from = first.plus(term);
                      Real input = code.let(feed.at(from).broadcast(code));
                      for (int v = 0; v < columns.size(); v++) {
                        Real weight = weights.at(from.times(pitch)).at(columns.get(v)).load(code);
                        sums.get(v).set(input.timesPlus(weight, sums.get(v).get()));
                      }
                    });
                return sums;
              };
          int depth = inputs + 1;
          int piece = Product.isTall(units) ? depth : Product.piece(depth, false, true);
          int last = (depth - 1) / piece * piece;
          List<Code.Variable> totals =
              last == 0 ? sum.apply(Index.of(0), depth) : zeros(code, columns.size());
          if (last > 0) {
            Consumer<List<Code.Variable>> add =
                sums ->
                    IntStream.range(0, sums.size())
                        .forEach(
                            v -> totals.get(v).set(totals.get(v).get().plus(sums.get(v).get())));
            code.loop(
                Index.of(0), Index.of(last), piece, first -> add.accept(sum.apply(first, piece)));
            add.accept(sum.apply(Index.of(last), depth - last));
          }
          store(nets, columns, totals);
        });
  }

  /** Runs a body, which takes some vector operations, a number of times. */
  public static void sweep(Code code, int count, int operations, Consumer<Index> body) {
    if (count * operations > HotSpot.UNROLLED) {
      code.loop(Index.of(0), Index.of(count), 1, body);
    } else {
      IntStream.range(0, count).forEach(step -> body.accept(Index.of(step)));
    }
  }

  public static List<Code.Variable> zeros(Code code, int count) {
    Real zero = code.let(code.constant(0));
    return IntStream.range(0, count).mapToObj(_ -> code.variable(zero)).toList();
  }

  public static void store(Buffer buffer, List<Index> columns, List<Code.Variable> sums) {
    for (int v = 0; v < columns.size(); v++) {
      buffer.at(columns.get(v)).store(sums.get(v).get());
    }
  }

  /** The value, or zero if it is on its way to becoming subnormal, as a decaying average does. */
  public static Real flushed(Code code, Real value) {
    Real kept = code.let(value);
    return code.let(
        kept.abs()
            .ifLess(
                code.constant(code.target().isDouble() ? 1e-290 : 1e-30), code.constant(0), kept));
  }
}
