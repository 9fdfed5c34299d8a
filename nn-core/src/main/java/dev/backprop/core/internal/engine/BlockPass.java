package dev.backprop.core.internal.engine;

import dev.backprop.api.Objective;
import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.compiler.BackwardCompiler;
import dev.backprop.runtime.internal.compiler.BackwardPass;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.ForwardCompiler;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.compiler.Panel;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.matrix.Product;
import dev.backprop.runtime.internal.matrix.Product.Matrix;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the loss and its gradient over examples, a block at a time. One for each thread. */
final class BlockPass {
  final CompiledGraph graph;

  private final Masks masks;
  private final Masks.Places maskPlaces;
  private final BlockLoader loader;
  private final BackwardPass backward;
  private final Product[] toGradient;
  private final @Nullable SparseLayer sparse;

  private final int outputsAt;
  private final int targetsAt;
  private final int lossAt;
  private final int lossUnits;
  private final int presentAt;
  private final int inputSlopesAt;

  /** The sums of the slopes of each parameter that no dense layer owns, and its place. */
  private final Panel[] sums;

  private final int[] sumsGoTo;

  /** The rows that the panel at {@link #presentAt} marks. */
  private int rowsPresent;

  /** How a pass treats the inputs. */
  enum Inputs {
    PANEL,
    /** In a panel, and it also finds the slopes with respect to them. */
    PANEL_WITH_SLOPES,
    /** Through a {@link SparseLayer}, if the network allows. */
    SPARSE
  }

  /** The stride is the rows of a block, padded, or 1 for a single example. */
  BlockPass(
      Team team, Criterion criterion, RealArray weights, int stride, Masks masks, Inputs way) {
    boolean ofInputs = way == Inputs.PANEL_WITH_SLOPES;
    KernelContext processor = team.own();
    this.masks = masks;
    Layout layout = criterion.layout();
    Value loss = criterion.weightedLoss();
    ForwardCompiler ahead =
        new ForwardCompiler(
            layout,
            List.of(layout.input(), criterion.targets(), layout.output(), loss),
            stride,
            true);
    Panel losses = ahead.panelOf(loss);
    Panel inputs = ahead.panelOf(layout.input());
    BackwardCompiler slopes =
        new BackwardCompiler(
            ahead, losses, true, ofInputs ? Set.of(inputs) : Set.of(), stride == 1);
    graph = new CompiledGraph(team, weights, ahead, slopes);
    outputsAt = graph.at(layout.output());
    targetsAt = graph.at(criterion.targets());
    lossAt = losses.at;
    lossUnits = losses.width;
    presentAt = slopes.present.at;
    inputSlopesAt = ofInputs ? slopes.slopesOf(inputs).at : 0;
    sums = ahead.parameters.values().stream().map(slopes::slopesOf).toArray(Panel[]::new);
    sumsGoTo = ahead.parameters.values().stream().mapToInt(panel -> panel.at).toArray();
    maskPlaces =
        new Masks.Places(
            graph.store,
            graph.stride,
            ahead.masks.entrySet().stream()
                .map(mask ->
                    new Masks.Dropout(mask.getKey().at, mask.getKey().width, mask.getValue()))
                .toList(),
            criterion.weight().map(graph::at).orElse(0),
            criterion.weight().isPresent() ? 1 : 0);
    loader =
        new BlockLoader(
            processor, graph, layout.input(), criterion.targets(), processor.precision());
    backward = new BackwardPass(processor, graph);
    toGradient =
        backward.deltas.stream()
            .map(deltas -> {
              Layout.Layer layer = deltas.layer();
              return new Product(
                  team,
                  graph.matrix(deltas.feedAt()),
                  new Matrix(deltas.rows().array(), 0, layer.pitch(), 1),
                  new Matrix(weights.array(), layer.at(), layer.pitch(), 1),
                  layer.inputs() + 1,
                  layer.units(),
                  graph.stride);
            })
            .toArray(Product[]::new);
    sparse =
        way == Inputs.SPARSE && SparseLayer.suits(criterion, graph, backward)
            ? new SparseLayer(
                processor,
                graph,
                backward.deltas.getLast().layer(),
                weights,
                backward.deltas.getLast().rows())
            : null;
  }

  /**
   * Sums the loss of the examples at some positions of an order, and overwrites {@code gradient}
   * with the gradient of that sum, times {@code share}.
   */
  double gradient(
      Examples examples, int[] order, int from, int to, RealArray gradient, double share) {
    return pass(examples, order, from, to, gradient, share, false);
  }

  /**
   * As {@link #gradient}, but adds it to a store, which may be the weights if there is one block.
   */
  double addGradient(
      Examples examples, int[] order, int from, int to, RealArray store, double share) {
    return pass(examples, order, from, to, store, share, true);
  }

  private double pass(
      Examples examples,
      int[] order,
      int from,
      int to,
      RealArray gradient,
      double share,
      boolean adds) {
    for (int index = 0; index < toGradient.length; index++) {
      backward.deltas.get(index).toRows().setFactor(share);
      toGradient[index].redirect(gradient.array());
    }
    for (Panel panel : sums) {
      graph.store.fill(panel.at, panel.width * panel.pitch, 0);
    }
    double loss = 0;
    for (int first = from; first < to; first += graph.stride) {
      int rows = Math.min(graph.stride, to - first);
      loss += forward(examples, order, first, rows, true);
      if (rows != rowsPresent) {
        graph.store.fill(presentAt, rows, 1);
        graph.store.fill(presentAt + rows, graph.stride - rows, 0);
      }
      rowsPresent = rows;
      backward.run(0, rows);
      for (int layer = 0; layer < toGradient.length; layer++) {
        // This stretch reads the layer's weights, so it comes before anything is added to them.
        backward.run(layer + 1, rows);
        if (sparse != null && layer == toGradient.length - 1) {
          sparse.gradient(gradient, adds || first > from);
        } else {
          findGradient(layer, rows, adds || first > from);
        }
      }
    }
    for (int index = 0; index < sums.length; index++) {
      Panel panel = sums[index];
      for (int unit = 0; unit < panel.width; unit++) {
        int place = sumsGoTo[index] + unit;
        double slope = share * graph.store.sum(panel.at + unit * panel.pitch, panel.pitch);
        gradient.set(place, adds ? gradient.get(place) + slope : slope);
      }
    }
    return loss;
  }

  /** After a {@link #gradient} of one example, the slope with respect to one of its inputs. */
  double inputSlope(int input) {
    return graph.store.get(inputSlopesAt + input * graph.stride);
  }

  /**
   * Sums the loss, and adds each output's squared errors to {@code squares} if that is not empty.
   */
  double loss(
      Examples examples, int[] order, int from, int to, double[] squares, boolean weighSquares) {
    double loss = 0;
    for (int first = from; first < to; first += graph.stride) {
      int rows = Math.min(graph.stride, to - first);
      loss += forward(examples, order, first, rows, false);
      for (int unit = 0; unit < squares.length; unit++) {
        int output = outputsAt + unit * graph.stride;
        int target = targetsAt + unit * graph.stride;
        double sum = 0;
        for (int row = 0; row < rows; row++) {
          double error = graph.store.get(output + row) - graph.store.get(target + row);
          sum += error * error * (weighSquares ? examples.weight(order[first + row]) : 1);
        }
        squares[unit] += sum;
      }
    }
    return loss;
  }

  /** Shows a visitor one value of each example, which must have a panel, and the targets. */
  void show(
      Examples examples, Value value, Objective.ExampleVisitor visitor, Runnable cancellation) {
    double[] units = new double[value.width()];
    int at = graph.at(value);
    for (int first = 0; first < examples.rows(); first += graph.stride) {
      cancellation.run();
      int rows = Math.min(graph.stride, examples.rows() - first);
      forward(examples, examples.natural, first, rows, false);
      for (int row = 0; row < rows; row++) {
        for (int unit = 0; unit < units.length; unit++) {
          units[unit] = graph.store.get(at + unit * graph.stride + row);
        }
        int example = examples.natural[first + row];
        visitor.accept(units, examples.targets(example), examples.weight(example));
      }
    }
  }

  /** Runs one block, and returns the sum of its losses. */
  double forward(Examples examples, int[] order, int first, int rows, boolean learning) {
    masks.fill(maskPlaces, examples, order, first, rows, learning);
    if (sparse == null) {
      loader.load(examples, order, first, rows);
      graph.run(rows);
    } else {
      loader.loadTargets(examples, order, first, rows);
      sparse.nets(examples.sparse(), order, first, rows);
      graph.runFromFirstNets(rows);
    }
    return graph.sum(lossAt, lossUnits, rows);
  }

  private void findGradient(int layer, int rows, boolean accumulates) {
    BackwardPass.Deltas deltas = backward.deltas.get(layer);
    for (int step = 0; step < deltas.steps(); step++) {
      toGradient[layer].shift(deltas.feedOffset(step), deltas.rowsOffset(step), 0);
      toGradient[layer].run(deltas.layer().units(), rows, accumulates || step > 0);
    }
  }
}
