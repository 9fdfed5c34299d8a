package dev.backprop.bench;

import dev.backprop.core.Pipeline;
import dev.backprop.core.Precision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A benchmark's network, trainer and made-up data. The data and the starting weights follow a fixed
 * recipe, so that other libraries can be given exactly the same job.
 *
 * @param trainer {@code sgd}, {@code rprop}, {@code adam}, or {@code none} to predict
 */
record Workload(
    List<Integer> shape,
    String hidden,
    String output,
    String loss,
    String trainer,
    double rate,
    int batch,
    int rows,
    Precision precision) {
  static List<Integer> shape(String text) {
    return Stream.of(text.split("-", -1)).map(Integer::valueOf).toList();
  }

  int outputs() {
    return shape.get(shape.size() - 1);
  }

  /** Uniform from −1 to 1, from seed 0. */
  double[][] inputs() {
    return uniform(new Random(0), rows, shape.get(0), 1);
  }

  /**
   * The largest of the first inputs; with a single output, whether the first exceeds the second.
   */
  int label(double[] row) {
    if (outputs() == 1) {
      return row[0] > row[1] ? 1 : 0;
    }
    return IntStream.range(0, outputs())
        .reduce(0, (best, index) -> row[index] > row[best] ? index : best);
  }

  /** Trains on every row in order, unscaled, from the recipe's weights. */
  Pipeline pipeline() {
    double[][] inputs = inputs();
    String[] labels =
        Stream.of(inputs).map(row -> Integer.toString(label(row))).toArray(String[]::new);

    return Pipeline.of(inputs, labels)
        .split(0, 0)
        .with("scale", false)
        .with("precision", precision)
        .with(
            "network",
            Map.of(
                "hidden",
                shape.subList(1, shape.size() - 1),
                "output",
                output,
                "weights",
                weights()))
        .set("network.activation=" + hidden)
        .with(
            "training",
            Map.of("trainer", trainerOptions(), "loss", loss, "shuffle", false, "keep", "last"));
  }

  Map<String, Object> trainerOptions() {
    return switch (trainer) {
      case "sgd" -> Map.of("type", "backprop", "learning-rate", rate);
      case "adam" -> Map.of("type", "adam", "learning-rate", rate, "batch-size", batch);
      case "rprop" -> Map.of("type", "rprop", "learning-rate", rate);
      default -> Map.of("type", "backprop");
    };
  }

  /** From seed 1, drawn in [to][from] order and given as [from][to]. */
  private List<double[][]> weights() {
    Random random = new Random(1);
    List<double[][]> layers = new ArrayList<>();
    for (int layer = 1; layer < shape.size(); layer++) {
      int from = shape.get(layer - 1);
      double[][] drawn =
          uniform(random, shape.get(layer), from, Math.sqrt(6.0 / (from + shape.get(layer))));
      layers.add(
          IntStream.range(0, from)
              .mapToObj(input -> Stream.of(drawn).mapToDouble(unit -> unit[input]).toArray())
              .toArray(double[][]::new));
    }
    return layers;
  }

  private static double[][] uniform(Random random, int rows, int columns, double limit) {
    double[][] values = new double[rows][columns];
    for (double[] row : values) {
      Arrays.setAll(row, column -> (2 * random.nextDouble() - 1) * limit);
    }
    return values;
  }
}
