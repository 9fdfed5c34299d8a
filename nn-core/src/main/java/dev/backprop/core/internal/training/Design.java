package dev.backprop.core.internal.training;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Loss;
import dev.backprop.api.Range;
import dev.backprop.api.Task;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.internal.engine.Activation;
import dev.backprop.core.internal.pipeline.Effective;
import dev.backprop.core.internal.pipeline.Faults;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.pipeline.Softmax;
import dev.backprop.core.internal.plugin.Choice;
import dev.backprop.core.internal.plugin.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The network, loss and metrics of a run, with what the pipeline left unsaid decided.
 *
 * @param functions the transfer function of each layer, the output layer's last
 */
record Design(
    List<Choice<TransferFunction>> functions,
    Choice<Loss> loss,
    List<Choice<ErrorMetric>> metrics) {
  static Design of(Plan plan, Task task) {
    Settings.Network network = plan.settings().network();
    boolean classifies = task == Task.CLASSIFICATION;
    Choice<TransferFunction> output =
        network
            .output()
            .orElseGet(
                () -> plan.byDefault(TransferFunction.class, classifies ? "softmax" : "linear"));
    boolean softmax = output.plugin() instanceof Softmax;
    Choice<Loss> loss =
        plan.settings()
            .training()
            .loss()
            .orElseGet(
                () ->
                    plan.byDefault(
                        Loss.class, softmax && classifies ? "cross-entropy" : "squared"));
    Faults faults = new Faults();
    if (softmax && !classifies) {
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
    for (Choice<ErrorMetric> metric : plan.settings().metrics()) {
      if (!metric.plugin().appliesTo(task)) {
        faults.add(
            plan.place("metrics"),
            "metrics: "
                + metric.name()
                + " does not apply to "
                + Suggestions.folded(task.name())
                + "; remove it, or set task");
      }
    }
    faults.throwIfAny();
    List<Choice<TransferFunction>> functions = new ArrayList<>();
    IntStream.range(0, network.hidden().size())
        .forEach(layer -> functions.add(network.activationOf(layer)));
    functions.add(output);
    return new Design(List.copyOf(functions), loss, metrics(plan, classifies));
  }

  /** The task's own metric always comes first, and an error goal brings rms with it. */
  private static List<Choice<ErrorMetric>> metrics(Plan plan, boolean classifies) {
    List<Choice<ErrorMetric>> stated = plan.settings().metrics();
    Set<String> names = new LinkedHashSet<>(List.of(classifies ? "error_rate" : "rms"));
    if (plan.settings().training().stop().flatMap(Settings.Stop::error).isPresent()) {
      names.add("rms");
    }
    if (stated.isEmpty()) {
      names.addAll(classifies ? List.of("cross-entropy") : List.of("mae", "r2"));
    }
    return Stream.concat(
            names.stream().map(name -> plan.byDefault(ErrorMetric.class, name)),
            stated.stream().filter(metric -> !names.contains(metric.name())))
        .toList();
  }

  TransferFunction output() {
    return functions.get(functions.size() - 1).plugin();
  }

  /** The groups are the sizes over which a softmax output is taken. */
  List<Activation> activations(List<Integer> groups) {
    return functions.stream().map(choice -> activation(choice.plugin(), groups)).toList();
  }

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

  /** Each layer's function as a pipeline would choose it. */
  List<Object> savedFunctions() {
    return functions.stream().map(Effective::of).toList();
  }
}
