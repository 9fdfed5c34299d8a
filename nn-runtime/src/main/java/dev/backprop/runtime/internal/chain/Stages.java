package dev.backprop.runtime.internal.chain;

import dev.backprop.api.Formula;
import dev.backprop.api.Loss;
import dev.backprop.api.Operator;
import dev.backprop.runtime.internal.compiler.Activation;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.stage.BufferRole;
import dev.backprop.runtime.internal.stage.FormulaStage;
import dev.backprop.runtime.internal.stage.FormulaStage.Assignment;
import dev.backprop.runtime.internal.stage.LargeFormulas;
import dev.backprop.runtime.internal.stage.PluginStage;
import dev.backprop.runtime.internal.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stages that one layer of a chain goes through, for a single example.
 *
 * @param forward from its nets on; in training, the output layer's end in its losses and deltas
 * @param backward for a hidden layer in training, from the slopes at its outputs to its deltas
 * @param buffers how many buffers they use
 */
record Stages(List<Stage> forward, List<Stage> backward, int buffers) {
  private static final Map<String, Formula> SIGNALS =
      Map.of(
          "x",
          BufferRole.NET.formula(),
          "output",
          BufferRole.OUTPUT.formula(),
          "target",
          BufferRole.TARGET.formula(),
          "slope",
          BufferRole.SLOPE.formula(),
          "delta",
          BufferRole.DELTA.formula());

  /** The stages of each layer: for training if there is a loss, and otherwise for prediction. */
  static List<Stages> of(Layout layout, @Nullable Criterion loss) {
    List<Stages> all = new ArrayList<>();
    for (Layout.Layer layer : layout.layers()) {
      Activation activation = layer.activation();
      boolean top = all.size() == layout.layers().size() - 1;
      int signals =
          loss == null
              ? BufferRole.SLOPE.buffer()
              : BufferRole.LEARNT.buffer() + activation.learnt().size();
      List<Stage> forward =
          sized(
              loss == null
                  ? forward(activation, false)
                  : top ? output(activation, loss) : hidden(activation, layer.dropout() > 0),
              signals);
      List<Stage> backward =
          loss == null || top
              ? List.of()
              : sized(backward(activation, layer.dropout() > 0), signals);
      all.add(
          new Stages(
              forward,
              backward,
              Stream.concat(forward.stream(), backward.stream())
                  .mapToInt(stage -> stage.lastBuffer() + 1)
                  .reduce(signals, Math::max)));
    }
    return all;
  }

  private static List<Stage> sized(List<Stage> stages, int firstSpare) {
    return stages.stream()
        .flatMap(stage ->
            stage instanceof FormulaStage formulas
                ? LargeFormulas.split(formulas, firstSpare).stream()
                : Stream.of(stage))
        .toList();
  }

  /** From nets to outputs and, in training, to what the way back will need. */
  private static List<Stage> forward(Activation activation, boolean training) {
    if (activation instanceof Activation.Opaque opaque) {
      return List.of(PluginStage.activation(opaque.function(), training));
    }
    if (activation instanceof Activation.Softmax softmax) {
      return SoftmaxStage.over(
          softmax.groups(), training ? SoftmaxStage.Mode.TRAIN : SoftmaxStage.Mode.PREDICT);
    }
    Formula formula = ofNet((Activation.Symbolic) activation);
    Assignment output = new Assignment(BufferRole.OUTPUT, formula);
    return List.of(
        new FormulaStage(
            training
                ? List.of(
                    output,
                    new Assignment(BufferRole.SLOPE, formula.derivative(BufferRole.NET.variable())))
                : List.of(output),
            activation.learnt()));
  }

  private static List<Stage> hidden(Activation activation, boolean dropsOut) {
    List<Stage> stages = new ArrayList<>(forward(activation, true));
    if (dropsOut) {
      append(stages, masked(BufferRole.OUTPUT));
    }
    return stages;
  }

  private static FormulaStage masked(BufferRole... signals) {
    return new FormulaStage(
        Stream.of(signals)
            .map(signal ->
                new Assignment(
                    signal,
                    new Formula.Operation(
                        Operator.MULTIPLY, List.of(signal.formula(), BufferRole.MASK.formula()))))
            .toList(),
        List.of());
  }

  private static List<Stage> backward(Activation activation, boolean masked) {
    List<Stage> stages = new ArrayList<>(masked ? List.of(masked(BufferRole.DELTA)) : List.of());
    backward(activation).forEach(stage -> append(stages, stage));
    return stages;
  }

  /** From the slopes of the loss with respect to a layer's outputs, to its deltas. */
  private static List<Stage> backward(Activation activation) {
    if (activation instanceof Activation.Softmax softmax) {
      return SoftmaxStage.over(softmax.groups(), SoftmaxStage.Mode.BACKWARD);
    }
    List<Assignment> assignments = new ArrayList<>();
    if (activation instanceof Activation.Symbolic symbolic) {
      for (String constant : symbolic.learnt()) {
        Formula slope = ofNet(symbolic).derivative(constant);
        assignments.add(
            new Assignment(
                BufferRole.learnt(assignments.size()),
                new Formula.Operation(
                    Operator.MULTIPLY, List.of(BufferRole.DELTA.formula(), slope))));
      }
    }
    assignments.add(assign(BufferRole.DELTA, "delta * slope"));
    return List.of(new FormulaStage(assignments, activation.learnt()));
  }

  /** From the output layer's nets to its outputs, losses and deltas. */
  private static List<Stage> output(Activation activation, Criterion criterion) {
    Loss loss = criterion.ofEachOutput().orElseThrow();
    List<Stage> stages = new ArrayList<>(forward(activation, true));
    Optional<String> fromNets = loss.isLogLikelihood() ? logLoss(activation) : Optional.empty();
    if (fromNets.isPresent()) {
      append(
          stages,
          new FormulaStage(
              List.of(
                  assign(BufferRole.LOSS, fromNets.get()),
                  assign(BufferRole.DELTA, "output - target")),
              List.of()));
    } else {
      append(stages, loss.formula().map(Stages::ofLoss).orElseGet(() -> PluginStage.loss(loss)));
    }
    if (criterion.weight().isPresent()) {
      append(stages, masked(BufferRole.LOSS, BufferRole.DELTA));
    }
    if (fromNets.isEmpty()) {
      backward(activation).forEach(stage -> append(stages, stage));
    }
    return stages;
  }

  private static Optional<String> logLoss(Activation activation) {
    if (activation instanceof Activation.Softmax) {
      return Optional.of("-(target * slope)");
    }
    boolean sigmoid = activation instanceof Activation.Symbolic symbolic && symbolic.isSigmoid();
    return sigmoid ? Optional.of("softplus(x) - target * x") : Optional.empty();
  }

  private static Stage ofLoss(Formula loss) {
    Formula formula = loss.substitute(SIGNALS);
    return new FormulaStage(
        List.of(
            new Assignment(BufferRole.LOSS, formula),
            new Assignment(BufferRole.DELTA, formula.derivative(BufferRole.OUTPUT.variable()))),
        List.of());
  }

  private static void append(List<Stage> stages, Stage next) {
    int last = stages.size() - 1;
    if (last >= 0
        && stages.get(last) instanceof FormulaStage before
        && next instanceof FormulaStage after) {
      stages.set(last, before.then(after));
    } else {
      stages.add(next);
    }
  }

  private static Formula ofNet(Activation.Symbolic activation) {
    return activation.formula().substitute(Map.of("x", BufferRole.NET.formula()));
  }

  private static Assignment assign(BufferRole signal, String formula) {
    return new Assignment(signal, Formula.parse(formula).substitute(SIGNALS));
  }
}
