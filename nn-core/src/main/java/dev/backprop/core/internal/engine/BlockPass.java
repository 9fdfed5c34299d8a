package dev.backprop.core.internal.engine;

import dev.backprop.api.Objective;
import dev.backprop.core.internal.engine.Product.Matrix;
import dev.backprop.core.internal.kernel.Processor;
import dev.backprop.core.internal.kernel.Store;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the loss and its gradient over examples, a block at a time. One for each thread. */
final class BlockPass {
  /** A slope below this passes next to nothing back. */
  private static final double FLAT = 0.02;

  /** Multiply-adds, about 15 µs of them, that repay moving their operands to another core. */
  private static final long WORK_FOR_A_HELPER = 500_000;

  private final Layout layout;
  private final Masks masks;
  private final BlockForward forward;
  private final Workspace panels;
  private final int top;
  private final BlockLoader loader;
  private final @Nullable EmbeddingPass embedding;
  private final LayerDeltas[] deltas;
  private final Product[] toGradient;
  private final @Nullable Workers helpers;

  // The current step, in fields so that it allocates nothing.
  private int layerInHand;
  private int rowsInHand;
  private boolean accumulates;

  private final Workers.Job layerGradient = (task, worker) -> findLayerGradient();
  private final Runnable deltasBelow = this::findDeltasBelow;

  /**
   * Idle threads, one of which finds each layer's gradient, on a processor of its own, while the
   * pass goes on down.
   */
  record Help(Workers workers, Processor processor) {}

  BlockPass(
      Processor processor,
      Layout layout,
      Store weights,
      int rows,
      Masks masks,
      @Nullable Help help) {
    helpers = help == null ? null : help.workers();
    this.layout = layout;
    this.masks = masks;
    forward = new BlockForward(processor, layout, weights, rows, masks.criterion());
    panels = forward.panels;
    top = layout.layers().size() - 1;
    loader = new BlockLoader(processor, layout, panels, processor.precision());
    embedding =
        layout.embedding() == null ? null : new EmbeddingPass(processor, layout, weights, panels);
    deltas = new LayerDeltas[top + 1];
    toGradient = new Product[top + 1];
    for (int index = 0; index <= top; index++) {
      Layout.Layer layer = layout.layers().get(index);
      deltas[index] = new LayerDeltas(processor, layout, weights, forward, index);
      toGradient[index] =
          new Product(
              help == null ? processor : help.processor(),
              new Matrix(panels.store.array(), panels.feedAt(index), panels.stride, 1),
              new Matrix(deltas[index].rows.array(), 0, layer.pitch(), 1),
              new Matrix(weights.array(), layer.at(), layer.pitch(), 1),
              layer.inputs() + 1,
              layer.units());
    }
  }

  /**
   * Sums the loss of the examples at some positions of an order, and overwrites {@code gradient}
   * with the gradient of that sum, times {@code share}.
   */
  double gradient(Examples examples, int[] order, int from, int to, Store gradient, double share) {
    for (int index = 0; index <= top; index++) {
      deltas[index].setFactor(share);
      toGradient[index].redirect(gradient.array());
    }
    double loss = 0;
    for (int first = from; first < to; first += panels.stride) {
      int rows = Math.min(panels.stride, to - first);
      loss += forward(examples, order, first, rows, true);
      rowsInHand = rows;
      accumulates = first > from;
      deltas[top].run(rows);
      for (layerInHand = top; layerInHand >= 0; layerInHand--) {
        backward(gradient, share);
      }
      if (embedding != null) {
        embedding.backward(rows, gradient, share, first > from);
      }
    }
    return loss;
  }

  /**
   * Sums the loss, and adds each output's squared errors to {@code squares} if that is not empty.
   */
  double loss(
      Examples examples, int[] order, int from, int to, double[] squares, boolean weighSquares) {
    double loss = 0;
    for (int first = from; first < to; first += panels.stride) {
      int rows = Math.min(panels.stride, to - first);
      loss += forward(examples, order, first, rows, false);
      for (int unit = 0; unit < squares.length; unit++) {
        int output = panels.at(top, Signal.OUTPUT) + unit * panels.stride;
        int target = panels.at(top, Signal.TARGET) + unit * panels.stride;
        double sum = 0;
        for (int row = 0; row < rows; row++) {
          double error = panels.store.get(output + row) - panels.store.get(target + row);
          sum += error * error * (weighSquares ? examples.weight(order[first + row]) : 1);
        }
        squares[unit] += sum;
      }
    }
    return loss;
  }

  /** Shows a visitor what feeds the output layer, and the targets, of each example. */
  void show(Examples examples, Objective.ExampleVisitor visitor, Runnable cancellation) {
    double[] inputs = new double[layout.layers().get(top).inputs()];
    int inputsAt = panels.feedAt(top) + panels.stride;
    for (int first = 0; first < examples.rows(); first += panels.stride) {
      cancellation.run();
      int rows = Math.min(panels.stride, examples.rows() - first);
      forward(examples, examples.natural, first, rows, false);
      for (int row = 0; row < rows; row++) {
        for (int unit = 0; unit < inputs.length; unit++) {
          inputs[unit] = panels.store.get(inputsAt + unit * panels.stride + row);
        }
        int example = examples.natural[first + row];
        visitor.accept(inputs, examples.targets(example), examples.weight(example));
      }
    }
  }

  /**
   * For each hidden layer, the share of a block, spread over the examples, where a unit is flat.
   */
  List<double[]> flatShares(Examples examples) {
    int rows = Math.min(panels.stride, examples.rows());
    forward(
        examples,
        IntStream.range(0, rows)
            .map(row -> examples.natural[(int) ((long) row * examples.rows() / rows)])
            .toArray(),
        0,
        rows,
        false);
    return IntStream.range(0, top)
        .mapToObj(
            layer ->
                IntStream.range(0, layout.layers().get(layer).units())
                    .mapToDouble(
                        unit ->
                            IntStream.range(0, rows)
                                    .filter(
                                        row ->
                                            Math.abs(
                                                    panels.store.get(
                                                        panels.at(layer, Signal.SLOPE)
                                                            + unit * panels.stride
                                                            + row))
                                                < FLAT)
                                    .count()
                                / (double) rows)
                    .toArray())
        .toList();
  }

  private double forward(Examples examples, int[] order, int first, int rows, boolean learning) {
    loader.load(examples, order, first, rows);
    masks.fill(panels, examples, order, first, rows, learning);
    if (embedding != null) {
      embedding.forward();
    }
    forward.run(rows);
    return panels.sum(panels.at(top, Signal.LOSS), layout.outputs(), rows);
  }

  private void findLayerGradient() {
    toGradient[layerInHand].run(layout.layers().get(layerInHand).units(), rowsInHand, accumulates);
  }

  private void findDeltasBelow() {
    if (layerInHand > 0) {
      deltas[layerInHand - 1].run(rowsInHand);
    }
  }

  private void backward(Store gradient, double share) {
    Layout.Layer layer = layout.layers().get(layerInHand);
    if (helpers != null
        && layerInHand > 0
        && (long) rowsInHand * layer.inputs() * layer.units() >= WORK_FOR_A_HELPER) {
      helpers.run(1, layerGradient, deltasBelow);
    } else {
      findLayerGradient();
      findDeltasBelow();
    }
    for (int constant = 0; constant < layer.activation().learnt().size(); constant++) {
      int at = layer.learntAt() + constant;
      double sum =
          share * panels.sum(panels.learntAt(layerInHand, constant), layer.units(), rowsInHand);
      gradient.set(at, accumulates ? gradient.get(at) + sum : sum);
    }
  }
}
