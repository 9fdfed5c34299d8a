package dev.backprop.bench;

import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.api.Trainer;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Precision;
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
 * @param layers if any, they take the place of the shape's hidden layers. Each is a formula, or a
 *     layer as a pipeline states it, in braces.
 * @param labels for each column of labels that follows the numbers, how many labels it has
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
    Precision precision,
    List<String> layers,
    List<Integer> labels) {

  /** A chain of dense layers on numbers, in float32. */
  static Workload chain(
      String shape, String hidden, String output, String loss, String trainer, int rows) {
    return new Workload(
        shape(shape),
        hidden,
        output,
        loss,
        trainer,
        0.001,
        64,
        rows,
        Precision.FLOAT32,
        List.of(),
        List.of());
  }

  static List<Integer> shape(String text) {
    return Stream.of(text.split("-", -1)).map(Integer::valueOf).toList();
  }

  /** From a line of a workloads file, whose precision, layers and labels are optional. */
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
            row.cells().getOrDefault("precision", "float32").toUpperCase(Locale.ROOT)),
        listed(row, "layers").toList(),
        listed(row, "labels").map(Integer::valueOf).toList());
  }

  private static Stream<String> listed(Tsv.Row row, String column) {
    String cell = row.cells().getOrDefault(column, "-");
    return cell.equals("-") ? Stream.empty() : Stream.of(cell.split("\\|", -1)).map(String::strip);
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
    double[][] answers = labels.isEmpty() ? model.predict(inputs) : probabilities(model);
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

  /** The numbers, the labels, and last the class. Every label is as common as any other. */
  private Table table() {
    double[][] inputs = inputs();
    Table.Builder table = Table.builder();
    IntStream.range(0, shape.get(0))
        .forEach(column ->
            table.numbers(
                "x" + column, Stream.of(inputs).mapToDouble(row -> row[column]).toArray()));
    IntStream.range(0, labels.size())
        .forEach(column -> {
          int count = labels.get(column);
          table.text(
              "c" + column,
              IntStream.range(0, rows)
                  .mapToObj(row -> "L" + (1000 + (row + 7 * column * (row / count)) % count))
                  .toArray(String[]::new));
        });
    return table
        .text(
            "label",
            Stream.of(inputs).map(row -> Integer.toString(label(row))).toArray(String[]::new))
        .build();
  }

  private double[][] probabilities(Model model) {
    Table answers = model.predict(table());
    int first = answers.columns().size() - outputs();
    return IntStream.range(0, rows)
        .mapToObj(row ->
            IntStream.range(0, outputs())
                .mapToDouble(unit -> answers.number(first + unit, row))
                .toArray())
        .toArray(double[][]::new);
  }

  /** Trains on every row in order, unscaled, from the recipe's weights. */
  Pipeline pipeline(Backprop backprop) {
    return isPlain()
        ? pipeline()
        : pipeline()
            .with(
                "training.trainer",
                new FromRecipe(backprop.plugin(Trainer.class, trainerOptions())));
  }

  private boolean isPlain() {
    return layers.isEmpty() && labels.isEmpty();
  }

  /** As {@link #pipeline(Backprop)}, where only a chain on numbers has the recipe's weights. */
  Pipeline pipeline() {
    double[][] inputs = inputs();
    Pipeline data =
        !labels.isEmpty()
            ? Pipeline.of(table()).with("target", "label")
            : output.equals("softmax")
                ? Pipeline.of(
                    inputs,
                    Stream.of(inputs)
                        .map(row -> Integer.toString(label(row)))
                        .toArray(String[]::new))
                : Pipeline.of(inputs, Stream.of(inputs).map(this::targets).toArray(double[][]::new))
                    .with("task", Task.REGRESSION);

    Pipeline common =
        data.split(0, 0)
            .with("scale", false)
            .with("precision", precision)
            .with(
                "training",
                Map.of("trainer", trainerOptions(), "loss", loss, "shuffle", false, "keep", "last"))
            .with("network.output", output);
    if (!layers.isEmpty()) {
      return common.set(
          "network.layers="
              + layers.stream()
                  .map(layer ->
                      layer.startsWith("{")
                          ? layer
                          : "{type: formula, expression: '" + layer + "'}")
                  .toList());
    }
    Pipeline chain =
        common
            .with("network.hidden", shape.subList(1, shape.size() - 1))
            .set("network.activation=" + hidden);
    return isPlain() ? chain.with("network.weights", weights(1)) : chain;
  }

  Map<String, Object> trainerOptions() {
    return switch (trainer) {
      case "sgd" -> Map.of("type", "backprop", "learning-rate", rate);
      case "adam" -> Map.of("type", "adam", "learning-rate", rate, "batch-size", batch);
      case "rprop" -> Map.of("type", "rprop", "learning-rate", rate);
      default -> Map.of("type", "backprop");
    };
  }

  List<double[][]> weights(long seed) {
    Random random = new Random(seed);
    return IntStream.range(1, shape.size())
        .mapToObj(layer -> weights(random, shape.get(layer - 1), shape.get(layer)))
        .toList();
  }

  /** Drawn in [to][from] order and given as [from][to]. */
  static double[][] weights(Random random, int from, int to) {
    double[][] drawn = uniform(random, to, from, Math.sqrt(6.0 / (from + to)));
    return IntStream.range(0, from)
        .mapToObj(input -> Stream.of(drawn).mapToDouble(unit -> unit[input]).toArray())
        .toArray(double[][]::new);
  }

  static double[][] uniform(Random random, int rows, int columns, double limit) {
    double[][] values = new double[rows][columns];
    for (double[] row : values) {
      Arrays.setAll(row, column -> (2 * random.nextDouble() - 1) * limit);
    }
    return values;
  }
}
