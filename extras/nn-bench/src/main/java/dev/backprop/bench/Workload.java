package dev.backprop.bench;

import dev.backprop.api.Task;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Precision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A benchmark's network, trainer and made-up data. The data and the starting weights follow a fixed
 * recipe, so that other libraries can be given exactly the same job.
 *
 * @param trainer {@code sgd}, {@code rprop}, {@code adam}, {@code none} to predict, or {@code any}
 *     for a {@link TimeToFit}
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

  /** From a line of a workloads file, whose precision column is optional. */
  static Workload of(Tsv.Row row) {
    return new Workload(
        shape(row.text("shape")),
        row.text("hidden"),
        row.text("output"),
        row.text("loss"),
        row.text("trainer"),
        row.number("rate"),
        row.integer("batch"),
        row.integer("rows"),
        Precision.valueOf(
            row.cells().getOrDefault("precision", "float32").toUpperCase(Locale.ROOT)));
  }

  int outputs() {
    return shape.getLast();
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

  private double[] targets(double[] row) {
    int label = label(row);
    return outputs() == 1
        ? new double[] {label}
        : IntStream.range(0, outputs()).mapToDouble(output -> output == label ? 1 : 0).toArray();
  }

  /**
   * Over all rows: the cross-entropy of a row under softmax, else the squared error of an output.
   */
  double error(Model model) {
    double[][] inputs = inputs();
    double[][] answers = model.predict(inputs);
    return IntStream.range(0, rows)
            .mapToDouble(row -> {
              if (output.equals("softmax")) {
                return -Math.log(
                    answers[row][
                        model.classes("label").indexOf(Integer.toString(label(inputs[row])))]);
              }
              double[] targets = targets(inputs[row]);
              return IntStream.range(0, outputs())
                      .mapToDouble(unit -> Math.pow(answers[row][unit] - targets[unit], 2))
                      .sum()
                  / outputs();
            })
            .sum()
        / rows;
  }

  /** Trains on every row in order, unscaled, from the recipe's weights. */
  Pipeline pipeline() {
    double[][] inputs = inputs();
    Pipeline data =
        output.equals("softmax")
            ? Pipeline.of(
                inputs,
                Stream.of(inputs).map(row -> Integer.toString(label(row))).toArray(String[]::new))
            : Pipeline.of(inputs, Stream.of(inputs).map(this::targets).toArray(double[][]::new))
                .with("task", Task.REGRESSION);

    return data.split(0, 0)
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
                weights(1)))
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

  /** Drawn in [to][from] order and given as [from][to]. */
  List<double[][]> weights(long seed) {
    Random random = new Random(seed);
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
