package dev.backprop.core.internal.training;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Objective;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.internal.engine.Layout;
import dev.backprop.core.internal.engine.Seeds;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Step a: the parameters that a run starts from, as the pipeline gives them or at random. */
final class InitialParameters {
  private InitialParameters() {}

  static double[] of(Plan plan, Design design, Layout layout) {
    Settings.Network network = plan.settings().network();
    List<Layout.Layer> layers = layout.layers();
    requireShape(
        plan,
        "weights",
        "[layer][from][to]",
        network.weights().stream().map(InitialParameters::shapeOf).toList(),
        layers.stream().map(layer -> layer.inputs() + "x" + layer.units()).toList());
    requireShape(
        plan,
        "thresholds",
        "[layer][unit]",
        network.thresholds().stream().map(row -> String.valueOf(row.size())).toList(),
        layers.stream().map(layer -> String.valueOf(layer.units())).toList());
    double[] parameters = new double[layout.parameters()];
    for (Objective.Block block : layout.blocks()) {
      int index = block.layer();
      Layout.Layer layer = layers.get(index);
      TransferFunction function = design.functions().get(index).plugin();
      double[] values =
          switch (block.role()) {
            case WEIGHTS ->
                network.weights().isEmpty()
                    ? random(
                        Seeds.WEIGHTS.random(plan.settings().seed(), index),
                        layer,
                        index == layers.size() - 1 ? 1 : function.gain())
                    : unboxed(network.weights().get(index).stream().flatMap(List::stream));
            case THRESHOLDS ->
                network.thresholds().isEmpty()
                    ? new double[layer.units()]
                    : unboxed(network.thresholds().get(index).stream());
            case CONSTANTS ->
                unboxed(
                    layer.activation().learnt().stream()
                        .map(name -> requireNonNull(function.learnt().get(name))));
          };
      System.arraycopy(values, 0, parameters, block.offset(), block.length());
    }
    return parameters;
  }

  /** Uniform, with the variance of Glorot and Bengio (2010). */
  private static double[] random(SplittableRandom random, Layout.Layer layer, double gain) {
    double limit = gain * Math.sqrt(6.0 / (layer.inputs() + layer.units()));
    double[] weights = new double[layer.inputs() * layer.units()];
    Arrays.setAll(weights, index -> (2 * random.nextDouble() - 1) * limit);
    return weights;
  }

  private static double[] unboxed(Stream<Double> values) {
    return values.mapToDouble(Double::doubleValue).toArray();
  }

  private static String shapeOf(List<List<Double>> matrix) {
    return matrix.size()
        + "x"
        + matrix.stream().map(row -> String.valueOf(row.size())).distinct().collect(joining("/"));
  }

  private static void requireShape(
      Plan plan, String key, String order, List<String> given, List<String> needed) {
    if (!given.isEmpty() && !given.equals(needed)) {
      throw plan.fault(
          "network." + key,
          "the layers given have the sizes "
              + given
              + ", but this network needs "
              + needed
              + ", as "
              + order);
    }
  }
}
