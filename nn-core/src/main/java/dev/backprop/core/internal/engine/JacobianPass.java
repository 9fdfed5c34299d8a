package dev.backprop.core.internal.engine;

import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.compiler.BackwardCompiler;
import dev.backprop.runtime.internal.compiler.BackwardPass;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.ForwardCompiler;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.compiler.Panel;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.matrix.Product;
import dev.backprop.runtime.internal.matrix.Product.Matrix;
import dev.backprop.runtime.internal.matrix.Transposer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.ToIntFunction;

/**
 * Sums [J e]ᵀ[J e] over examples, where e is the errors and J their slopes with respect to the last
 * parameters. For each output it goes back once, as though that output were the loss. One for each
 * thread.
 */
final class JacobianPass {
  private static final int ROWS = CompiledGraph.MAX_ROWS;

  /** The sum is symmetric, so it is taken in strips of this many columns, down to the diagonal. */
  private static final int STRIP = 32;

  private static final int WORK = 0;
  private static final int DELTAS = 1;
  private static final int JACOBIAN = 2;
  private static final int FEED_AT = 0;
  private static final int COLUMN = 1;
  private static final int PITCH = 2;
  private static final int COUNT = 3;
  private static final int INPUTS = 4;
  private static final int DELTAS_AT = 5;
  private static final int INTEGERS = 6;

  private final int size;
  private final int pitch;
  private final int outputs;
  private final int outputsAt;
  private final int targetsAt;
  private final int seedsAt;
  private final CompiledGraph graph;
  private final BlockLoader loader;
  private final BackwardPass backward;
  private final int stretches;

  /**
   * By its first column, what fills each parameter's. Kernels overrun, so they go from left to
   * right.
   */
  private final SortedMap<Integer, IntConsumer> columns = new TreeMap<>();

  private final List<Product> strips = new ArrayList<>();
  private final RealArray jacobian;
  private final double[] factors = new double[ROWS];

  /** The distance between the rows of a sum for this many parameters. */
  static int pitch(int size) {
    return KernelContext.padded(size + 1) + KernelContext.PADDING;
  }

  /** The size is the number of parameters that take part. */
  JacobianPass(
      KernelContext processor, Layout layout, RealArray weights, Precision ofExamples, int size) {
    this.size = size;
    pitch = pitch(size);
    outputs = layout.outputs();
    Value targets = Primitive.Input.of(outputs);
    ForwardCompiler ahead =
        new ForwardCompiler(layout, List.of(layout.input(), targets, layout.output()), ROWS, true);
    Panel result = ahead.panelOf(layout.output());
    BackwardCompiler slopes = new BackwardCompiler(ahead, result, false, Set.of(), true);
    graph = new CompiledGraph(Team.alone(processor), weights, ahead, slopes);
    ahead.masks.keySet().forEach(mask -> graph.store.fill(mask.at, mask.width * ROWS, 1));
    outputsAt = result.at;
    targetsAt = graph.at(targets);
    seedsAt = slopes.slopesOf(result).at;
    loader = new BlockLoader(processor, graph, layout.input(), targets, ofExamples);
    backward = new BackwardPass(processor, graph);
    jacobian = processor.store(ROWS * pitch);
    Object array = jacobian.array();
    ToIntFunction<Value> column = value -> layout.offsetOf(value) - (layout.parameters() - size);
    backward.deltas.stream()
        .filter(deltas -> column.applyAsInt(deltas.layer().nets()) >= 0)
        .forEach(
            deltas -> addOuterProduct(processor, deltas, column.applyAsInt(deltas.layer().nets())));
    int layers = columns.size();
    ahead.parameters.forEach((parameter, panel) -> {
      int first = column.applyAsInt(parameter);
      if (first >= 0) {
        Transposer toRows =
            graph.transposer(
                Transposer.Way.FROM_PANEL,
                processor.precision(),
                slopes.slopesOf(panel).at,
                panel.width);
        columns.put(first, rows -> toRows.run(array, first, pitch, rows));
      }
    });
    stretches = columns.size() == layers ? layers : backward.deltas.size() + 1;
    for (int first = 0; first <= size; first += STRIP) {
      strips.add(
          new Product(
              processor,
              new Matrix(array, 0, 1, pitch),
              new Matrix(array, first, pitch, 1),
              new Matrix(array, first, pitch, 1),
              Math.min(size + 1, first + STRIP),
              STRIP));
    }
  }

  /**
   * The first step sets the layer's columns, and any others add to them. What those overrun stays
   * as it is, since the padding of the deltas is zero.
   */
  private void addOuterProduct(KernelContext processor, BackwardPass.Deltas deltas, int column) {
    Call sets = outerProduct(processor, deltas, column, false);
    Call adds = outerProduct(processor, deltas, column, true);
    long work = 8L * (deltas.layer().inputs() + 1) * deltas.layer().units();
    columns.put(
        column,
        rows -> {
          for (int step = 0; step < deltas.steps(); step++) {
            Call call = step == 0 ? sets : adds;
            call.integers[FEED_AT] = deltas.feedAt() + deltas.feedOffset(step);
            call.integers[DELTAS_AT] = deltas.rowsOffset(step);
            call.integers[COUNT] = rows;
            call.run(rows * work);
          }
        });
  }

  private Call outerProduct(
      KernelContext processor, BackwardPass.Deltas deltas, int column, boolean adds) {
    int units = deltas.layer().units();
    Call call =
        processor.call(
            "outer product " + units + " " + adds,
            code -> emit(code, units, adds),
            INTEGERS,
            0,
            graph.store.array(),
            deltas.rows().array(),
            jacobian.array());
    call.integers[COLUMN] = column;
    call.integers[PITCH] = pitch;
    call.integers[INPUTS] = deltas.layer().inputs();
    return call;
  }

  /** Overwrites the upper triangle of {@code sum}, for the examples at some positions. */
  void sum(Examples examples, int from, int to, RealArray sum, Runnable cancellation) {
    strips.forEach(strip -> strip.redirect(sum.array()));
    for (int first = from; first < to; first += ROWS) {
      cancellation.run();
      int rows = Math.min(ROWS, to - first);
      loader.load(examples, examples.natural, first, rows);
      for (int row = 0; row < rows; row++) {
        factors[row] = Math.sqrt(examples.weight(examples.natural[first + row]));
      }
      graph.run(rows);
      for (int output = 0; output < outputs; output++) {
        fillJacobian(output * ROWS, rows);
        for (int strip = 0; strip < strips.size(); strip++) {
          strips
              .get(strip)
              .run(Math.min(STRIP, size + 1 - strip * STRIP), rows, first > from || output > 0);
        }
      }
    }
  }

  /** For the output that lies this far into its panel. */
  private void fillJacobian(int output, int rows) {
    RealArray work = graph.store;
    work.write(factors, 0, seedsAt + output, rows);
    backward.runFirst(stretches, rows);
    work.fill(seedsAt + output, rows, 0);
    columns.values().forEach(filler -> filler.accept(rows));
    for (int row = 0; row < rows; row++) {
      jacobian.set(
          row * pitch + size,
          factors[row] * (work.get(outputsAt + output + row) - work.get(targetsAt + output + row)));
    }
  }

  /** Each row's inputs times its deltas: the weights' slopes, and then the thresholds'. */
  private static void emit(Code code, int units, boolean adds) {
    Buffer feed = code.buffer(WORK).at(code.integer(FEED_AT));
    Buffer allDeltas = code.buffer(DELTAS).at(code.integer(DELTAS_AT));
    Buffer jacobian = code.buffer(JACOBIAN).at(code.integer(COLUMN));
    Index pitch = code.integer(PITCH);
    Index inputs = code.integer(INPUTS);
    code.loop(
        Index.of(0),
        code.integer(COUNT),
        1,
        row -> {
          Buffer deltas = allDeltas.at(row.times(KernelContext.pitch(units))).fixed(code);
          Buffer out = jacobian.at(row.times(pitch)).fixed(code);
          BiConsumer<Index, Index> product =
              (feedRow, position) -> {
                Real input = code.let(feed.at(feedRow.times(ROWS).plus(row)).broadcast(code));
                Buffer to = out.at(position.times(units)).fixed(code);
                code.eachVector(
                    Index.of(units),
                    i -> {
                      Real slope = deltas.at(i).load(code).times(input);
                      to.at(i).store(adds ? slope.plus(to.at(i).load(code)) : slope);
                    });
              };
          code.loop(Index.of(0), inputs, 1, input -> product.accept(input.plus(1), input));
          product.accept(Index.of(0), inputs);
        });
  }
}
