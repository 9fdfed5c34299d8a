package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.api.Objective;
import dev.backprop.api.Table;
import dev.backprop.api.Trainer;
import dev.backprop.api.TransferFunction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Data and shorthand shared by the tests. */
public final class Fixtures {
  public static final Backprop BACKPROP = Backprop.create();

  public static final List<String> ACTIVATIONS =
      List.of(
          "sigmoid",
          "tanh",
          "linear",
          "relu",
          "leaky-relu",
          "elu",
          "softplus",
          "gelu",
          "swish",
          "gaussian",
          "sine");

  private Fixtures() {}

  /** Uniform from −1 to 1. */
  public static double[][] random(long seed, int rows, int columns) {
    Random random = new Random(seed);
    return Stream.generate(() -> random.doubles(columns, -1, 1).toArray())
        .limit(rows)
        .toArray(double[][]::new);
  }

  /** Labels each row by the largest of its first few inputs. */
  public static String[] labels(double[][] inputs, int classes) {
    return Stream.of(inputs)
        .map(row ->
            "c"
                + IntStream.range(0, classes)
                    .boxed()
                    .max(Comparator.comparingDouble(column -> row[column]))
                    .orElseThrow())
        .toArray(String[]::new);
  }

  /** Trains on every row, unscaled and in order, and keeps the last weights. */
  public static Pipeline literal(Pipeline pipeline) {
    return pipeline
        .split(0, 0)
        .with("scale", false)
        .with("training.shuffle", false)
        .with("training.keep", "last")
        .with("precision", "float64");
  }

  public static Model train(Pipeline pipeline) {
    return BACKPROP.train(pipeline).model();
  }

  /** Each layer's weights, thresholds and learnt constants, in one array. */
  public static double[] parameters(Model model) {
    return model.layers().stream()
        .flatMap(layer ->
            Stream.of(
                    layer.weights().stream().flatMap(List::stream),
                    layer.thresholds().stream(),
                    layer.constants().values().stream())
                .flatMap(part -> part))
        .mapToDouble(Double::doubleValue)
        .toArray();
  }

  public static double[] parameters(Pipeline pipeline) {
    return parameters(train(pipeline));
  }

  public static Table line(int rows, DoubleUnaryOperator function) {
    double[] x = IntStream.rangeClosed(1, rows).asDoubleStream().toArray();
    return Table.builder()
        .numbers("x", x)
        .numbers("y", DoubleStream.of(x).map(function).toArray())
        .build();
  }

  public static Path write(Path folder, String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A trainer that is given as a lambda. */
  public static Trainer trainer(Function<Objective, Trainer.Stepper> start) {
    return new Trainer() {
      @Override
      public String name() {
        return "scripted";
      }

      @Override
      public Stepper start(Objective objective) {
        return start.apply(objective);
      }
    };
  }

  /** Hands a pipeline's objective to some checks. */
  public static void withObjective(
      Backprop backprop, Pipeline pipeline, Consumer<Objective> checks) {
    AtomicBoolean ran = new AtomicBoolean();
    backprop.train(
        pipeline
            .epochs(0)
            .with(
                "training.trainer",
                trainer(objective -> {
                  checks.accept(objective);
                  ran.set(true);
                  return epoch -> 0;
                })));
    assertThat(ran).isTrue();
  }

  /** A transfer function that has no formula. */
  public record Opaque(String name, DoubleUnaryOperator function, DoubleUnaryOperator slope)
      implements TransferFunction {
    public static final Opaque SOFTSIGN =
        new Opaque(
            "softsign",
            x -> x / (1 + Math.abs(x)),
            x -> 1 / ((1 + Math.abs(x)) * (1 + Math.abs(x))));

    @Override
    public double apply(double x) {
      return function.applyAsDouble(x);
    }

    @Override
    public double derivative(double x) {
      return slope.applyAsDouble(x);
    }
  }
}
