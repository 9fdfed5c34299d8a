package dev.backprop.core.internal.engine;

import dev.backprop.api.Formula;
import dev.backprop.runtime.internal.compiler.Activation;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Finds where the units of hidden dense layers are saturated or dead. */
final class FlatUnits {
  /** A slope below this passes next to nothing back. */
  private static final double FLAT = 0.02;

  private FlatUnits() {}

  /**
   * For each dense layer but the last, the share of a block, spread over the examples, where a unit
   * is flat.
   */
  static List<double[]> shares(
      BlockPass pass, Layout layout, double[] parameters, Examples examples) {
    CompiledGraph graph = pass.graph;
    int rows = Math.min(graph.stride, examples.rows());
    int[] spread =
        IntStream.range(0, rows)
            .map(row -> examples.natural[(int) ((long) row * examples.rows() / rows)])
            .toArray();
    pass.forward(examples, spread, 0, rows, false);
    List<double[]> all = new ArrayList<>();
    for (Layout.Layer layer : layout.layers().subList(0, Math.max(0, layout.layers().size() - 1))) {
      DoubleUnaryOperator slope = slope(layer, layout, parameters);
      int at = graph.at(layer.nets());
      double[] shares = new double[layer.units()];
      Arrays.setAll(
          shares,
          unit ->
              IntStream.range(0, rows)
                      .filter(row ->
                          Math.abs(
                                  slope.applyAsDouble(
                                      graph.store.get(at + unit * graph.stride + row)))
                              < FLAT)
                      .count()
                  / (double) rows);
      all.add(shares);
    }
    return all;
  }

  private static DoubleUnaryOperator slope(Layout.Layer layer, Layout layout, double[] parameters) {
    Activation activation = layer.activation();
    if (activation instanceof Activation.Symbolic symbolic) {
      Formula slope = symbolic.formula().derivative("x");
      Map<String, Double> constants = layout.constantsOf(layer, parameters);
      return x -> slope.evaluate(name -> constants.getOrDefault(name, x));
    }
    return activation instanceof Activation.Opaque opaque ? opaque.function()::derivative : x -> 1;
  }
}
