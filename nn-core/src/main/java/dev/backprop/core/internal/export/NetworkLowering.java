package dev.backprop.core.internal.export;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Formula;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.export.ModelGraphBuilder.Values;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.Unrolled;
import dev.backprop.runtime.internal.graph.Op;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Rewrites a network's graph as the steps that exporters know. */
final class NetworkLowering {
  private final ModelGraphBuilder steps;
  private final Op.Network network;
  private final Unrolled unrolled;
  private final Values inputs;
  private final double[] parameters;
  private final boolean float32;
  private final Map<Value, Values> lowered = new HashMap<>();

  private NetworkLowering(ModelGraphBuilder steps, Op.Network network, Values inputs) {
    this.steps = steps;
    this.network = network;
    this.inputs = inputs;
    unrolled = new Unrolled(List.of(network.layout().input(), network.layout().output()));
    parameters = network.layout().read(network.weights());
    float32 = network.precision() == Precision.FLOAT32;
  }

  static Values of(ModelGraphBuilder steps, Op.Network network, Values inputs) {
    NetworkLowering lowering = new NetworkLowering(steps, network, inputs);
    lowering
        .unrolled
        .nodes()
        .inOrder()
        .forEach(value -> lowering.lowered.put(value, lowering.lower(value)));
    return lowering.forEachRow(lowering.unrolled.flat(network.layout().output()));
  }

  private Values values(Value value) {
    return requireNonNull(lowered.get(value));
  }

  /**
   * A format may hold a constant once for all rows, and could not then put it beside what differs.
   */
  private Values forEachRow(Value value) {
    Values own = values(value);
    return differsByRow(value)
        ? own
        : steps.apply(
            Primitive.Apply.operand(0),
            List.of(own, inputs.at(Collections.nCopies(value.width(), 0))),
            float32);
  }

  private static boolean differsByRow(Value value) {
    return value.varies()
        && !(value.primitive() instanceof Primitive.Dropout && !value.operands().get(0).varies());
  }

  private Values lower(Value value) {
    Primitive primitive = value.primitive();
    if (primitive instanceof Primitive.Input) {
      return inputs;
    } else if (primitive instanceof Primitive.Parameter) {
      return constants(
          ModelGraphBuilder.view(parameters, network.layout().offsetOf(value), value.width()));
    } else if (primitive instanceof Primitive.Constant constant) {
      return constants(constant.values());
    } else if (primitive instanceof Primitive.Apply apply) {
      return steps.apply(
          apply.formula(), value.operands().stream().map(this::values).toList(), float32);
    } else if (primitive instanceof Primitive.Concatenate) {
      return steps.concatenate(
          value.operands().stream()
              .map(part -> value.varies() ? forEachRow(part) : values(part))
              .toList());
    } else if (primitive instanceof Primitive.Activate activate) {
      return activated(activate, value);
    }
    Value x = value.operands().get(0);
    return switch (primitive) {
      case Primitive.Dense _ -> dense(unrolled.original(value), forEachRow(x));
      case Primitive.Reduce reduce -> reduced(reduce, values(x));
      case Primitive.Softmax softmax -> steps.byGroup(values(x), softmax.sizes(), this::softmax);
      case Primitive.Gather gather -> values(x).at(gather.positions());
      default -> forEachRow(x);
    };
  }

  /** Along time it takes a step for each run of the inputs, and these share their lists. */
  private Values dense(Value nets, Values x) {
    int at = network.layout().offsetOf(nets);
    int each = nets.operands().getFirst().width();
    List<Double> weights = ModelGraphBuilder.view(parameters, at, each * nets.width());
    List<Double> thresholds = ModelGraphBuilder.view(parameters, at + weights.size(), nets.width());
    return steps.byGroup(
        x,
        Collections.nCopies(x.width() / each, each),
        run ->
            steps.add(
                new ModelGraph.Affine(steps.step(run), weights, thresholds),
                nets.width(),
                float32));
  }

  private Values constants(List<Double> numbers) {
    Values values = steps.constants(numbers, float32);
    return values.width() == numbers.size()
        ? values
        : values.at(Collections.nCopies(numbers.size(), 0));
  }

  private Values activated(Primitive.Activate activate, Value value) {
    Values x = values(value.operands().get(0));
    if (activate.formula().isEmpty()) {
      return steps.opaque(
          x, "the activation " + Cells.quote(activate.function().name()), value.width());
    }
    Map<String, Formula> operands = new HashMap<>(Map.of("x", Primitive.Apply.operand(0)));
    activate.learnt().forEach(name -> operands.put(name, Primitive.Apply.operand(operands.size())));
    return steps.apply(
        activate.formula().get().substitute(operands),
        value.operands().stream().map(this::values).toList(),
        float32);
  }

  /** Takes a step for each group, or one for each place in a group, whichever is fewer. */
  private Values reduced(Primitive.Reduce reduce, Values x) {
    int size = reduce.size();
    int groups = x.width() / size;
    if (groups <= size) {
      return steps.byGroup(
          x, Collections.nCopies(groups, size), group -> steps.reduce(reduce.operator(), group));
    }
    IntFunction<Values> members =
        place -> x.at(IntStream.range(0, groups).mapToObj(group -> group * size + place).toList());
    Values total = members.apply(0);
    for (int place = 1; place < size; place++) {
      total =
          steps.apply(
              reduce.operator() == Operator.ADD ? "x + other" : "max(x, other)",
              total,
              members.apply(place));
    }
    return total;
  }

  private Values softmax(Values nets) {
    Values powers = steps.apply("exp(x - most)", nets, steps.reduce(Operator.MAX, nets));
    return steps.apply("x / sum", powers, steps.reduce(Operator.ADD, powers));
  }
}
