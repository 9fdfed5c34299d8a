package dev.backprop.core.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Loss;
import dev.backprop.api.Objective;
import dev.backprop.api.Table;
import dev.backprop.api.graph.Head;
import dev.backprop.core.Evaluation;
import dev.backprop.core.internal.encoding.Encoder;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.engine.Examples;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.evaluation.Scorer;
import dev.backprop.core.internal.loading.RowLoader;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.pipeline.NetworkBuilder;
import dev.backprop.core.internal.pipeline.OptionBinder;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.predict.TableRunner;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.PluginUse;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One partition's part of an objective: an ordinary one, over its own rows. A request is a {@link
 * Question}, its argument and the parameters. An answer is sums over rows, so answers add up.
 */
public final class PartitionObjective implements UnaryOperator<double[]> {
  /** Each answer starts with the training rows, their loss, and the validation rows' error. */
  static final int COMMON = 3;

  /** What else an answer holds. */
  enum Question {
    /** With the dropout of the epoch that is the argument. */
    GRADIENT,
    /** Each output's squared errors. */
    SQUARES,
    /** From the layer that is the argument: each row of JᵀJ from the diagonal on, and its Jᵀe. */
    CURVATURE;

    double position() {
      return List.of(values()).indexOf(this);
    }
  }

  private final NetworkObjective objective;
  private final Examples validation;
  private final int outputs;

  private PartitionObjective(NetworkObjective objective, Examples validation, int outputs) {
    this.objective = objective;
    this.validation = validation;
    this.outputs = outputs;
  }

  /** The tables start with all of the model's inputs, and end with its targets. */
  public static UnaryOperator<double[]> load(
      WorkerTask brief,
      int partition,
      Iterator<Table> batches,
      Registry registry,
      KernelPath kernels) {
    Trained model = brief.trained(registry);
    if (brief.measures()) {
      double[] sums = measure(model, brief, partition, batches, registry, kernels);
      return request -> sums;
    }
    Op.Network network = model.networks().get(0);
    Node.Mapping pipeline = Node.Mapping.of(Node.of(model.pipeline(), Place.PROGRAM));
    Optional<Choice<Loss>> loss =
        pipeline
            .find("training.loss")
            .map(node -> OptionBinder.choose(registry, Loss.class, node, "training.loss"));
    Optional<Choice<Head>> head =
        pipeline
            .find("network.head")
            .map(node -> OptionBinder.choose(registry, Head.class, node, "network.head"));
    TargetEncoding targets = TargetEncoding.of(model, network);
    Criterion criterion =
        Criterion.of(
            network.layout(),
            targets.units(),
            NetworkBuilder.loss(loss, () -> head.orElseThrow().plugin()),
            Double.parseDouble(
                ((Node.Scalar) pipeline.find("network.dropout").orElseThrow()).text()),
            false);
    try (RowLoader intake = new RowLoader(() -> {}, Optional.empty(), 1)) {
      List<Rows.Part> training = new ArrayList<>();
      List<Rows.Part> held = new ArrayList<>();
      brief.read(
          partition,
          batches,
          parts -> {
            training.add(intake.stored(parts.training()));
            held.add(parts.validation().beside(training.getLast()));
          });
      Encoder encoder =
          new Encoder(model.graph(), network.source(), model.inputs(), IntUnaryOperator.identity());
      Function<List<Rows.Part>, Examples> encoded =
          parts ->
              encoder.encode(
                  new Rows(parts),
                  targets,
                  brief.targets(),
                  Optional.empty(),
                  network.precision(),
                  kernels);
      PartitionObjective share =
          new PartitionObjective(
              new NetworkObjective(
                  new KernelContext(network.precision(), kernels),
                  network.layout().read(network.weights()),
                  encoded.apply(training),
                  criterion,
                  new NetworkObjective.Schedule(
                      Seeds.DROPOUT.key(brief.seed(), partition),
                      false,
                      0,
                      new Workers(1),
                      () -> {})),
              encoded.apply(held),
              targets.units());
      return request ->
          PluginUse.blaming(
              Stream.concat(model.plugins().stream(), loss.stream()).toList(),
              () -> share.apply(request));
    }
  }

  @Override
  public synchronized double[] apply(double[] request) {
    double rows = objective.rows();
    objective.parameters().write(Arrays.copyOfRange(request, 2, request.length));
    double error =
        validation.rows() == 0 ? 0 : validation.rows() * objective.heldOutError(validation);
    if (rows == 0) {
      return new double[] {0, 0, error};
    }
    Question question = Question.values()[(int) request[0]];
    if (question == Question.GRADIENT) {
      objective.beginEpoch((int) request[1]);
    }
    double[] squares = new double[question == Question.SQUARES ? outputs : 0];
    double loss =
        question == Question.GRADIENT ? objective.computeGradient() : objective.loss(squares);
    DoubleStream rest =
        switch (question) {
          case GRADIENT -> DoubleStream.of(objective.gradient().read()).map(mean -> mean * rows);
          case SQUARES -> DoubleStream.of(squares).map(mean -> mean * rows);
          case CURVATURE -> flat(objective.curvature((int) request[1]));
        };
    return DoubleStream.concat(DoubleStream.of(rows, loss * rows, error), rest).toArray();
  }

  private static DoubleStream flat(Objective.Curvature curvature) {
    int size = curvature.size();
    return IntStream.range(0, size)
        .boxed()
        .flatMapToDouble(row ->
            IntStream.rangeClosed(row, size)
                .mapToDouble(column ->
                    column < size ? curvature.product(row, column) : curvature.slope(row)));
  }

  /**
   * For each part of the split: its rows, and the sums behind the model's and the baseline's error.
   */
  private static double[] measure(
      Trained model,
      WorkerTask brief,
      int partition,
      Iterator<Table> batches,
      Registry registry,
      KernelPath kernels) {
    Choice<ErrorMetric> metric =
        OptionBinder.choose(
            registry, ErrorMetric.class, Node.of(metricOf(model), Place.PROGRAM), "metrics");
    TableRunner runner = new TableRunner(model, new Runner(model.graph(), kernels));
    List<Scorer> scorers =
        Stream.generate(() -> new Scorer(model, List.of(metric))).limit(3).toList();
    brief.read(
        partition,
        batches,
        parts -> {
          for (int part = 0; part < scorers.size(); part++) {
            scorers.get(part).add(runner, parts.all().get(part), IntUnaryOperator.identity());
          }
        });
    return scorers.stream()
        .flatMapToDouble(scorer -> {
          if (scorer.rows() == 0) {
            return DoubleStream.of(0, 0, 0);
          }
          Evaluation own = scorer.evaluation(note -> {});
          return DoubleStream.concat(
                  DoubleStream.of(1),
                  Stream.of(own.metrics(), own.baseline())
                      .mapToDouble(figures ->
                          Math.pow(requireNonNull(figures.get(metric.name())), power(model))))
              .map(mean -> mean * (double) own.rows());
        })
        .toArray();
  }

  /** One part's figures, from the total of what {@link #measure} gave; empty if it has no rows. */
  public static Optional<Evaluation> evaluation(Trained model, double[] sums, int part) {
    double rows = sums[3 * part];
    IntFunction<Map<String, Double>> figure =
        index -> Map.of(metricOf(model), Math.pow(sums[3 * part + index] / rows, 1 / power(model)));
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            new Evaluation((long) rows, figure.apply(1), figure.apply(2), Map.of(), Map.of()));
  }

  /** A tally cannot be merged, but these two are known to be means, or the root of one. */
  private static String metricOf(Trained model) {
    return model.classes().isEmpty() ? "rms" : "error_rate";
  }

  private static double power(Trained model) {
    return model.classes().isEmpty() ? 2 : 1;
  }
}
