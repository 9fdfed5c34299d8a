package dev.backprop.core.internal.engine;

import dev.backprop.api.FormulaLoss;
import dev.backprop.core.Precision;
import dev.backprop.core.internal.codegen.Buffer;
import dev.backprop.core.internal.codegen.Code;
import dev.backprop.core.internal.codegen.Index;
import dev.backprop.core.internal.codegen.Real;
import dev.backprop.core.internal.engine.Product.Matrix;
import dev.backprop.core.internal.kernel.Call;
import dev.backprop.core.internal.kernel.Processor;
import dev.backprop.core.internal.kernel.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Sums [J e]ᵀ[J e] over examples, where e is the errors and J their slopes with respect to the
 * parameters. For each output it goes back once, as though that output were the loss. One for each
 * thread.
 */
final class JacobianPass {
  private static final int ROWS = BlockForward.MAX_ROWS;

  /** The sum is symmetric, so it is taken in strips of this many columns, down to the diagonal. */
  private static final int STRIP = 32;

  /** Its slope with respect to each output is that output's target. */
  private static final Criterion PICK =
      new Criterion(new FormulaLoss("pick", "output * target"), 0, false);

  private static final int WORK = 0;
  private static final int DELTAS = 1;
  private static final int JACOBIAN = 2;
  private static final int FEED_AT = 0;
  private static final int COLUMN = 1;
  private static final int PITCH = 2;
  private static final int COUNT = 3;
  private static final int INPUTS = 4;
  private static final int INTEGERS = 5;

  private final Layout layout;
  private final int firstLayer;
  private final int top;
  private final int size;
  private final int pitch;
  private final BlockForward forward;
  private final Workspace panels;
  private final BlockLoader loader;
  private final List<LayerDeltas> deltas = new ArrayList<>();
  private final List<Call> outerProducts = new ArrayList<>();
  private final List<Product> strips = new ArrayList<>();
  private final Store jacobian;
  private final double[] targets;
  private final double[] factors = new double[ROWS];

  /** The distance between the rows of a sum for this many parameters. */
  static int pitch(int size) {
    return Processor.padded(size + 1) + Processor.PADDING;
  }

  JacobianPass(
      Processor processor,
      Layout layout,
      Store weights,
      Precision ofExamples,
      int firstLayer,
      int size) {
    this.layout = layout;
    this.firstLayer = firstLayer;
    this.size = size;
    top = layout.layers().size() - 1;
    pitch = pitch(size);
    forward = new BlockForward(processor, layout, weights, ROWS, PICK);
    panels = forward.panels;
    loader = new BlockLoader(processor, layout, panels, ofExamples);
    jacobian = processor.store(ROWS * pitch);
    targets = new double[layout.outputs() * ROWS];
    int column = 0;
    for (int index = firstLayer; index <= top; index++) {
      Layout.Layer layer = layout.layers().get(index);
      int units = layer.units();
      LayerDeltas own = new LayerDeltas(processor, layout, weights, forward, index);
      Call call =
          processor.call(
              "outer product " + units,
              code -> emit(code, units),
              INTEGERS,
              0,
              panels.store.array(),
              own.rows.array(),
              jacobian.array());
      call.integers[FEED_AT] = panels.feedAt(index);
      call.integers[COLUMN] = column;
      call.integers[PITCH] = pitch;
      call.integers[INPUTS] = layer.inputs();
      deltas.add(own);
      outerProducts.add(call);
      column += (layer.inputs() + 1) * units + layer.activation().learnt().size();
    }
    Object array = jacobian.array();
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

  /** Overwrites the upper triangle of {@code sum}, for the examples at some positions. */
  void sum(Examples examples, int from, int to, Store sum, Runnable cancellation) {
    strips.forEach(strip -> strip.redirect(sum.array()));
    int targetsAt = panels.at(top, Signal.TARGET);
    for (int first = from; first < to; first += ROWS) {
      cancellation.run();
      int rows = Math.min(ROWS, to - first);
      loader.load(examples, examples.natural, first, rows);
      panels.store.read(targetsAt, targets, 0, targets.length);
      for (int row = 0; row < rows; row++) {
        factors[row] = Math.sqrt(examples.weight(examples.natural[first + row]));
      }
      for (int output = 0; output < layout.outputs(); output++) {
        panels.store.fill(targetsAt, targets.length, 0);
        panels.store.write(factors, 0, targetsAt + output * ROWS, rows);
        if (output == 0) {
          forward.run(rows);
        } else {
          forward.activate(top);
        }
        fillJacobian(output, rows);
        for (int strip = 0; strip < strips.size(); strip++) {
          strips
              .get(strip)
              .run(Math.min(STRIP, size + 1 - strip * STRIP), rows, first > from || output > 0);
        }
      }
    }
  }

  /** Each kernel overruns its last column, so the columns are written from left to right. */
  private void fillJacobian(int output, int rows) {
    for (int index = deltas.size() - 1; index >= 0; index--) {
      deltas.get(index).run(rows);
    }
    for (int index = firstLayer; index <= top; index++) {
      Layout.Layer layer = layout.layers().get(index);
      Call call = outerProducts.get(index - firstLayer);
      int weights = (layer.inputs() + 1) * layer.units();
      call.integers[COUNT] = rows;
      call.run(8L * rows * weights);
      for (int constant = 0; constant < layer.activation().learnt().size(); constant++) {
        for (int row = 0; row < rows; row++) {
          jacobian.set(
              row * pitch + call.integers[COLUMN] + weights + constant,
              panels.sum(panels.learntAt(index, constant) + row, layer.units(), 1));
        }
      }
    }
    int outputsAt = panels.at(top, Signal.OUTPUT) + output * ROWS;
    for (int row = 0; row < rows; row++) {
      jacobian.set(
          row * pitch + size,
          factors[row] * (panels.store.get(outputsAt + row) - targets[output * ROWS + row]));
    }
  }

  /** Each row's inputs times its deltas: the weights' slopes, and then the thresholds'. */
  private static void emit(Code code, int units) {
    Buffer feed = code.buffer(WORK).at(code.integer(FEED_AT));
    Buffer allDeltas = code.buffer(DELTAS);
    Buffer jacobian = code.buffer(JACOBIAN).at(code.integer(COLUMN));
    Index pitch = code.integer(PITCH);
    Index inputs = code.integer(INPUTS);
    code.loop(
        Index.of(0),
        code.integer(COUNT),
        1,
        row -> {
          Buffer deltas = allDeltas.at(row.times(Processor.padded(units))).fixed(code);
          Buffer out = jacobian.at(row.times(pitch)).fixed(code);
          BiConsumer<Index, Index> product =
              (feedRow, position) -> {
                Real input = code.let(feed.at(feedRow.times(ROWS).plus(row)).broadcast(code));
                Buffer to = out.at(position.times(units)).fixed(code);
                code.eachVector(
                    Index.of(units), i -> to.at(i).store(deltas.at(i).load(code).times(input)));
              };
          code.loop(Index.of(0), inputs, 1, input -> product.accept(input.plus(1), input));
          product.accept(Index.of(0), inputs);
        });
  }
}
