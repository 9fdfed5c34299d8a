package dev.backprop.core.internal.training;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Formula;
import dev.backprop.api.Loss;
import dev.backprop.api.Range;
import dev.backprop.api.Task;
import dev.backprop.api.Trainer;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.Precision;
import dev.backprop.core.internal.encoding.InputEncoding;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.engine.Activation;
import dev.backprop.core.internal.engine.Embedding;
import dev.backprop.core.internal.engine.Layout;
import dev.backprop.core.internal.graph.Graph;
import dev.backprop.core.internal.graph.Op;
import dev.backprop.core.internal.pipeline.Effective;
import dev.backprop.core.internal.pipeline.Faults;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.pipeline.Softmax;
import dev.backprop.core.internal.plugin.Choice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One network of a run, with what its settings left unsaid decided.
 *
 * @param member its settings, with the output function, the loss and the stopping rules stated
 * @param functions the transfer function of each layer, the output layer's last
 * @param index its place among the networks that are trained together
 */
record Design(
    Settings.Member member,
    List<Choice<TransferFunction>> functions,
    TargetEncoding targets,
    Layout layout,
    StopRules rules,
    int index) {
  private static final Formula WAVE = Formula.parse("sin(x)");

  static Design of(Setup setup, Settings.Member given, int index) {
    Plan plan = setup.plan();
    Settings.Network network = given.network();
    Settings.Learning learning = given.training();
    boolean classifies = setup.problem().roles().task() == Task.CLASSIFICATION;
    boolean linear =
        !classifies || learning.trainer().plugin().needs().contains(Trainer.Need.LINEAR_OUTPUT);
    Choice<TransferFunction> output =
        network
            .output()
            .orElseGet(() -> plan.byDefault(TransferFunction.class, linear ? "linear" : "softmax"));
    boolean softmax = output.plugin() instanceof Softmax;
    boolean squared =
        !(softmax && classifies)
            || learning.trainer().plugin().needs().contains(Trainer.Need.SQUARED_LOSS);
    Choice<Loss> loss =
        learning
            .loss()
            .orElseGet(() -> plan.byDefault(Loss.class, squared ? "squared" : "cross-entropy"));
    check(plan, output, loss, classifies);
    List<Choice<TransferFunction>> functions =
        Stream.concat(
                IntStream.range(0, network.hidden().size()).mapToObj(network::activationOf),
                Stream.of(output))
            .toList();
    TargetEncoding targets =
        setup
            .predecessor()
            .map(model -> model.model.targetsOf(model.network(index)))
            .orElseGet(
                () ->
                    new TargetEncoding(
                        setup.problem(),
                        setup.statistics(),
                        output.plugin().range(),
                        softmax,
                        plan.settings()));
    StopRules rules = StopRules.of(plan, learning, setup.rowsOfAFold(), setup.validates());
    return new Design(
        new Settings.Member(
            given.weight(),
            given.seed(),
            new Settings.Network(
                network.hidden(),
                network.activation(),
                Optional.of(output),
                network.weights(),
                network.thresholds(),
                network.scaling(),
                network.embedding(),
                network.dropout()),
            new Settings.Learning(
                learning.trainer(),
                Optional.of(loss),
                Optional.of(rules.stated()),
                learning.shuffle(),
                learning.keep(),
                learning.average())),
        functions,
        targets,
        setup
            .predecessor()
            .map(model -> model.network(index).layout())
            .orElseGet(() -> layout(setup.inputs(), network, functions, targets)),
        rules,
        index);
  }

  private static Layout layout(
      InputEncoding inputs,
      Settings.Network network,
      List<Choice<TransferFunction>> functions,
      TargetEncoding targets) {
    Embedding embedding =
        network.embedding().map(waves -> embedding(inputs, waves.waves())).orElse(null);
    List<Integer> shape = new ArrayList<>(network.hidden());
    shape.add(0, embedding == null ? inputs.width() : embedding.units());
    shape.add(targets.units());
    return new Layout(
        shape,
        functions.stream().map(choice -> activation(choice.plugin(), targets.groups())).toList(),
        embedding);
  }

  private static void check(
      Plan plan, Choice<TransferFunction> output, Choice<Loss> loss, boolean classifies) {
    Faults faults = new Faults();
    if (output.plugin() instanceof Softmax && !classifies) {
      faults.add(
          plan.place("network.output"),
          "network.output: softmax gives class probabilities, but the task is regression; choose"
              + " another function, or set task to classification");
    }
    Range range = output.plugin().range();
    if (loss.plugin().isLogLikelihood() && (range.low() < 0 || range.high() > 1)) {
      faults.add(
          plan.place("training.loss"),
          "training.loss: "
              + loss.name()
              + " needs outputs from 0 to 1, which "
              + output.name()
              + " does not give; set network.output to softmax or sigmoid");
    }
    faults.throwIfAny();
  }

  private static Embedding embedding(InputEncoding inputs, int waves) {
    return new Embedding(
        inputs.width(),
        inputs.continuous().stream()
            .flatMap(input -> Collections.nCopies(waves, input).stream())
            .toList());
  }

  /** The groups are the sizes over which a softmax output is taken. */
  private static Activation activation(TransferFunction function, List<Integer> groups) {
    if (function instanceof Softmax) {
      return new Activation.Softmax(groups);
    }
    return function
        .formula()
        .filter(formula -> !function.hasSurrogateDerivative())
        .<Activation>map(
            formula ->
                new Activation.Symbolic(
                    formula, List.copyOf(new TreeSet<>(function.learnt().keySet()))))
        .orElseGet(() -> new Activation.Opaque(function));
  }

  Choice<TransferFunction> output() {
    return functions.get(functions.size() - 1);
  }

  /** Each layer's function as a pipeline would choose it. */
  List<Object> savedFunctions() {
    return functions.stream().map(Effective::of).toList();
  }

  /** A few words that tell it from the other networks of a run. */
  String describe() {
    Settings.Network network = member.network();
    return (network.hidden().isEmpty()
            ? "no hidden layer"
            : network.hidden().stream().map(String::valueOf).collect(joining("-"))
                + " "
                + functions.get(0).name())
        + network
            .embedding()
            .filter(waves -> waves.waves() > 0)
            .map(waves -> ", waves at " + Cells.spell(waves.frequency()))
            .orElse("")
        + (network.dropout() > 0 ? ", dropout " + Cells.spell(network.dropout()) : "")
        + ", "
        + member.training().trainer().name();
  }

  /**
   * Adds a trained network to a graph, after the operation that encodes its inputs, and returns the
   * operation that gives its scores. An embedding becomes ordinary operations, and its scales go
   * into the first layer's weights.
   */
  int addTo(Graph.Builder graph, int encoded, double[] parameters, Precision precision) {
    Layout layers = layout.withoutEmbedding();
    double[] own = Arrays.copyOf(parameters, layers.parameters());
    Embedding embedding = layout.embedding();
    int source = encoded;
    if (embedding != null) {
      int units = layers.layers().get(0).units();
      for (int index = 0; index < embedding.units() * units; index++) {
        own[index] *= Embedding.scale(parameters[own.length + embedding.sourceOf(index / units)]);
      }
    }
    if (embedding != null && embedding.waves() > 0) {
      IntFunction<List<Double>> angles =
          at -> Arrays.stream(parameters, at, at + embedding.waves()).boxed().toList();
      int repeated =
          graph.share(
              new Op.Select(
                  encoded, embedding.sources(), Collections.nCopies(embedding.waves(), 0.0)));
      int turned =
          graph.scale(
              repeated,
              angles.apply(own.length + embedding.inputs()),
              angles.apply(own.length + embedding.units()));
      source =
          graph.add(new Op.Concatenate(List.of(encoded, graph.add(new Op.Apply(turned, WAVE)))));
    }
    return targets.decode(
        graph,
        graph.add(
            new Op.Network(
                source, precision, layers, savedFunctions(), layers.store(precision, own))));
  }
}
