package dev.backprop.app.report;

import dev.backprop.core.Layer;
import dev.backprop.core.Watcher;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A network as the page draws it. The weights around a wide layer become a heat map. */
public final class Diagram {
  /** The most units that are drawn one by one. */
  static final int MAX_UNITS = 16;

  private static final int MAX_CELLS = 40;

  private Diagram() {}

  /** The flat shares are as {@link Watcher.Moment#flatShares} gives them, or empty. */
  public static Map<String, Object> of(
      List<Layer> layers, List<String> inputs, List<List<Double>> flatShares) {
    int width = layers.isEmpty() ? inputs.size() : layers.get(0).inputs();
    return Json.object(
        "inputs",
        width,
        "names",
        inputs.size() == width && width <= MAX_UNITS ? inputs : List.of(),
        "layers",
        IntStream.range(0, layers.size())
            .mapToObj(index ->
                of(
                    layers.get(index),
                    index == 0 ? width : layers.get(index - 1).units(),
                    index < flatShares.size() ? flatShares.get(index) : List.of()))
            .toList());
  }

  /** A layer that does not read the units drawn before it has no lines to them. */
  private static Map<String, Object> of(Layer layer, int before, List<Double> flatShares) {
    boolean wide = Math.max(layer.inputs(), layer.units()) > MAX_UNITS || layer.inputs() != before;
    return Json.object(
        "function",
        layer.function(),
        "units",
        layer.units(),
        "wide",
        wide,
        "weights",
        wide ? heat(layer) : layer.weights(),
        "thresholds",
        layer.units() > MAX_UNITS ? List.of() : layer.thresholds(),
        "flat",
        IntStream.range(0, flatShares.size())
            .filter(unit -> flatShares.get(unit) == 1)
            .boxed()
            .toList());
  }

  /** Each cell shows the largest of the weights that it covers. */
  private static List<List<Object>> heat(Layer layer) {
    double[][] cells =
        new double[Math.min(MAX_CELLS, layer.inputs())][Math.min(MAX_CELLS, layer.units())];
    for (int from = 0; from < layer.inputs(); from++) {
      double[] row = cells[(int) ((long) from * cells.length / layer.inputs())];
      for (int to = 0; to < layer.units(); to++) {
        int column = to * row.length / layer.units();
        double weight = layer.weights().get(from).get(to);
        row[column] = Math.abs(weight) > Math.abs(row[column]) ? weight : row[column];
      }
    }
    return Stream.of(cells).map(Charts::rounded).toList();
  }
}
