package dev.backprop.core;

import dev.backprop.api.FormulaFunction;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.api.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * A layer that is a random graph of every primitive. It needs only the plugin API, so that the
 * tests of the exporters can load this file as a plugin too.
 */
public final class RandomGraph extends PluginFactory<NetworkLayer, RandomGraph.Options> {
  private static final List<String> OF_ONE =
      List.of(
          "tanh(x)",
          "x * sigmoid(x)",
          "sin(x) * exp(-x^2) + erf(x) * softplus(x)",
          "x / sqrt(1 + mean(x^2))",
          "x - max(x)",
          "x",
          "log1p(x^2)");
  private static final List<String> OF_TWO =
      List.of("a + b", "a * b", "a / (1 + b^2)", "sin(a * b) - cos(b)", "tanh(a) * b + a");

  public record Options(
      @Option(help = "Decides the graph") long seed,
      @Option(help = "Whether to leave out Java code", defaultValue = "false") boolean portable,
      @Option(help = "The rate of dropout", defaultValue = "0.25") double dropout) {}

  public RandomGraph() {
    super("random-graph", "A random graph", NetworkLayer.class, Options.class);
  }

  @Override
  public NetworkLayer create(Options options) {
    return new NetworkLayer() {
      @Override
      public String name() {
        return "random-graph";
      }

      @Override
      public Value apply(Value x) {
        Random random = new Random(new SplittableRandom(options.seed()).nextLong());
        Value flat = x.hasTime() ? pooled(x, random, options) : x;
        return graph(flat, random, options);
      }
    };
  }

  /** Two convolutions with a graph after each, of which the second also reads a pooled value. */
  private static Value pooled(Value signal, Random random, Options options) {
    Value first = graph(signal.unfold(1 + random.nextInt(4)).dense(3), random, options);
    Value windows = picked(first, 3, random).unfold(1 + random.nextInt(4), 1 + random.nextInt(3));
    Value second =
        graph(Value.concatenate(windows, first.meanOverTime()).dense(2), random, options);
    return Value.concatenate(second.maxOverTime(), second.sumOverTime(), first.meanOverTime());
  }

  private static Value graph(Value x, Random random, Options options) {
    List<Value> values = new ArrayList<>(List.of(x));
    for (int step = 0; step < 14; step++) {
      // Recent values are likelier, which makes the graph deep as well as wide.
      Supplier<Value> earlier =
          () -> values.get(random.ints(2, 0, values.size()).max().orElseThrow());
      values.add(next(earlier.get(), earlier.get(), random, options));
    }
    List<Value> last = new ArrayList<>(values.subList(values.size() - 4, values.size()));
    last.add(x.slice(0, 1));
    return Value.concatenate(last).apply("tanh(x)");
  }

  private static Value next(Value a, Value b, Random random, Options options) {
    int size = 1 + random.nextInt(4);
    return switch (random.nextInt(14)) {
      case 0, 1 -> a.dense(1 + random.nextInt(6));
      case 2 -> a.apply(OF_ONE.get(random.nextInt(OF_ONE.size())));
      case 3, 4 ->
          Value.formula(
              OF_TWO.get(random.nextInt(OF_TWO.size())),
              Map.of("a", a, "b", b.width() == 1 ? b : picked(b, a.width(), random)));
      case 5 -> picked(a, size * (1 + random.nextInt(4)), random).sum(size);
      case 6 -> picked(a, size * (1 + random.nextInt(4)), random).max(size);
      case 7 -> picked(Value.concatenate(a, b), 1 + random.nextInt(20), random);
      case 8 -> picked(a, size + 2, random).softmax(List.of(size, 2));
      case 9 ->
          Value.parameter(
              "free", size, (values, own) -> Arrays.setAll(values, unit -> own.nextDouble()));
      case 10 ->
          a.times(Value.parameter("gain", random.nextBoolean() ? 1 : a.width(), 0.8))
              .plus(Value.constant(random.doubles(a.width()).toArray()));
      case 11 -> a.dropout(options.dropout());
      case 12 ->
          a.apply(
              new FormulaFunction(
                  "learner",
                  "k * tanh(x / (1 + c^2))",
                  Map.of("k", 0.9, "c", 0.4),
                  Set.of("k", "c")));
      default -> options.portable() ? a.mean() : a.apply(new Softsign("softsign"));
    };
  }

  private static Value picked(Value value, int count, Random random) {
    return value.gather(random.ints(count, 0, value.width()).boxed().toList());
  }

  private record Softsign(String name) implements TransferFunction {
    @Override
    public double apply(double x) {
      return x / Math.sqrt(1 + x * x);
    }

    @Override
    public double derivative(double x) {
      return Math.pow(1 + x * x, -1.5);
    }
  }
}
