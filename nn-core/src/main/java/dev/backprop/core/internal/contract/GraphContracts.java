package dev.backprop.core.internal.contract;

import static dev.backprop.core.internal.contract.Rules.require;

import dev.backprop.api.Schedule;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Initialiser;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.Backprop;
import dev.backprop.core.ContractResult;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Precision;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What layers, heads, initialisers and schedules promise. The first two get real, small runs. */
final class GraphContracts {
  private static final int ROWS = 80;

  /** The width of what a layer is tried on, which many sizes of group divide. */
  private static final int WIDTH = 24;

  private static final int STEPS = 6;

  private GraphContracts() {}

  /** Two quantities and a label, from which an amount and a class follow. */
  private static Pipeline job(Task task) {
    Random random = new Random(1);
    double[] a = random.doubles(ROWS, -2, 2).toArray();
    double[] b = random.doubles(ROWS, -2, 2).toArray();
    String[] kind =
        IntStream.range(0, ROWS).mapToObj(row -> "k" + row % (WIDTH - 2)).toArray(String[]::new);
    double[] y =
        IntStream.range(0, ROWS)
            .mapToDouble(row ->
                0.5 + 0.15 * StrictMath.sin(a[row]) + 0.1 * b[row] + 0.05 * random.nextDouble())
            .toArray();
    Table.Builder table = Table.builder().numbers("a", a).numbers("b", b).text("kind", kind);
    if (task == Task.REGRESSION) {
      table.numbers("y", y);
    } else {
      table.text(
          "y",
          DoubleStream.of(y)
              .mapToObj(value -> value < 0.45 ? "low" : value < 0.6 ? "middle" : "high")
              .toArray(String[]::new));
    }
    return briefly(Pipeline.of(table.build()).with("use", "kind"));
  }

  private static Pipeline briefly(Pipeline data) {
    return data.target("y").split(0, 0).with("training.keep", "last").epochs(5);
  }

  static void layer(NetworkLayer layer, Backprop backprop, Rules rules) {
    Pipeline job =
        resultOf(layer, Primitive.Signal.of(WIDTH, STEPS))
            .filter(_ -> resultOf(layer, Primitive.Input.of(WIDTH)).isEmpty())
            .map(result -> result.hasTime() ? List.of(layer, "pooling") : List.of(layer))
            .map(layers -> signalJob().with("network.layers", layers))
            .orElseGet(() -> job(Task.REGRESSION).with("network.layers", List.of(layer)));
    if (builds(job, backprop, rules)) {
      trains(job, backprop, rules);
    }
  }

  /** A real run reports any failure. */
  private static Optional<Value> resultOf(NetworkLayer layer, Value x) {
    try {
      return Optional.ofNullable(layer.apply(x));
    } catch (RuntimeException | LinkageError e) {
      return Optional.empty();
    }
  }

  /** For a layer that needs a time axis. The target follows from one channel. */
  private static Pipeline signalJob() {
    Random random = new Random(1);
    double[] y = random.doubles(ROWS).toArray();
    Table.Builder table = Table.builder().numbers("y", y);
    for (int column = 0; column < WIDTH * STEPS; column++) {
      double share = column < STEPS ? 1 : 0;
      table.numbers(
          Character.toString('a' + column / STEPS) + column % STEPS,
          DoubleStream.of(y).map(target -> share * target + 0.3 * random.nextDouble()).toArray());
    }
    return briefly(Pipeline.of(table.build()).with("signals", true).with("task", Task.REGRESSION));
  }

  static void head(Head head, Backprop backprop, Rules rules) {
    Optional<Task> task =
        Stream.of(Task.REGRESSION, Task.CLASSIFICATION).filter(head::appliesTo).findFirst();
    rules.check(
        "applies to a task",
        () -> require(task.isPresent(), () -> "appliesTo is false for every task"));
    if (task.isEmpty()) {
      return;
    }
    Pipeline job = job(task.get()).hidden(8).with("network.head", head);
    if (!builds(job, backprop, rules)) {
      return;
    }
    trains(job, backprop, rules);
    rules.check(
        "has a loss that leads to the targets",
        () -> {
          Evaluation fit = backprop.train(job.epochs(400)).train();
          String metric = task.get() == Task.REGRESSION ? "rms" : "error_rate";
          require(
              fit.metric(metric) < fit.baseline().getOrDefault(metric, 0.0),
              () ->
                  "after 400 epochs on an easy table its "
                      + metric
                      + " is "
                      + fit.metric(metric)
                      + ", no better than one answer for all rows; check the sign of its loss");
        });
  }

  /** If it does not, every other rule would only repeat why. */
  private static boolean builds(Pipeline job, Backprop backprop, Rules rules) {
    rules.check("builds its graph", () -> backprop.train(job.epochs(0)));
    List<ContractResult> results = rules.results();
    return results.getLast().breach().isEmpty();
  }

  private static void trains(Pipeline job, Backprop backprop, Rules rules) {
    rules.check(
        "lowers the loss",
        () -> {
          for (Precision precision : Precision.values()) {
            List<Double> losses = new ArrayList<>();
            backprop
                .prepare(job.with("precision", precision).epochs(100))
                .listen(epoch -> losses.add(epoch.trainingLoss()))
                .run();
            require(
                losses.getLast() < losses.get(0),
                () ->
                    "in "
                        + precision
                        + ", 100 epochs took the loss from "
                        + losses.get(0)
                        + " to "
                        + losses.getLast());
          }
        });
    rules.check(
        "survives saving",
        () -> {
          Model model = backprop.train(job).model();
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          try {
            model.save(bytes);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          require(
              backprop
                  .load(new ByteArrayInputStream(bytes.toByteArray()))
                  .members()
                  .equals(model.members()),
              () -> "its model came back from a file with another graph");
        });
    rules.checkRepeatable("networks", 2, seed -> backprop.train(job.seed(seed)).model().members());
  }

  static void initialiser(Initialiser initialiser, Rules rules) {
    List<Initialiser.Site> sites =
        List.of(
            new Initialiser.Site(1, 8, true, false, 1),
            new Initialiser.Site(64, 64, false, false, 1.4),
            new Initialiser.Site(1000, 1, false, true, 1),
            new Initialiser.Site(3, 1, true, true, 1));
    IntFunction<Object> draws =
        seed -> {
          RandomGenerator random = new SplittableRandom(seed);
          return sites.stream()
              .flatMapToDouble(site ->
                  IntStream.range(0, 100)
                      .mapToDouble(draw ->
                          draw % 2 == 0
                              ? initialiser.weight(site, random)
                              : initialiser.threshold(site, random)))
              .toArray();
        };
    rules.check(
        "gives finite numbers",
        () ->
            require(
                DoubleStream.of((double[]) draws.apply(0)).allMatch(Double::isFinite),
                () -> "it gave NaN or infinity"));
    rules.check(
        "sets hidden units apart",
        () -> {
          RandomGenerator random = new SplittableRandom(0);
          require(
              DoubleStream.generate(() -> initialiser.weight(sites.get(1), random))
                      .limit(1000)
                      .distinct()
                      .count()
                  > 1,
              () ->
                  "it gave every weight of a hidden layer one value, so its units would all learn"
                      + " the same");
        });
    rules.checkRepeatable("weights", 20, draws);
  }

  static void schedule(Schedule schedule, Rules rules) {
    IntFunction<double[]> shares =
        seed ->
            IntStream.range(0, 1000)
                .mapToDouble(step -> schedule.share((step + seed / 10.0) / 1000))
                .toArray();
    rules.check(
        "gives shares that can train",
        () -> {
          double[] all = shares.apply(0);
          for (int step = 0; step < all.length; step++) {
            int at = step;
            require(
                all[at] >= 0 && Double.isFinite(all[at]),
                () ->
                    "at "
                        + at / 1000.0
                        + " it gives "
                        + all[at]
                        + "; a share is finite and at least 0");
          }
          require(DoubleStream.of(all).sum() > 0, () -> "it always gives 0");
        });
    rules.checkRepeatable("shares", 20, shares::apply);
  }
}
