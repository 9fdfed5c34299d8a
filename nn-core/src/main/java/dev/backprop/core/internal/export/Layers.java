package dev.backprop.core.internal.export;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Formula;
import dev.backprop.api.Objective;
import dev.backprop.api.Operator;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.Layer;
import dev.backprop.core.NetworkInfo;
import dev.backprop.runtime.internal.compiler.Activation;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns a network's graph and flat parameters into what users see of them. */
public final class Layers {
  private static final int SHOWN_POSITIONS = 6;

  private Layers() {}

  /** The dense layers. */
  public static List<Layer> of(Layout layout, double[] parameters) {
    List<Layer> layers = new ArrayList<>();
    for (Layout.Layer layer : layout.layers()) {
      int at = layout.offsetOf(layer.nets());
      IntFunction<List<Double>> row =
          from -> ModelGraphBuilder.view(parameters, at + from * layer.units(), layer.units());
      layers.add(
          new Layer(
              function(layer),
              IntStream.range(0, layer.inputs()).mapToObj(row).toList(),
              row.apply(layer.inputs()),
              layout.constantsOf(layer, parameters)));
    }
    return List.copyOf(layers);
  }

  /** The name of a dense layer's activation. */
  public static String function(Layout.Layer layer) {
    Primitive primitive = layer.activated().primitive();
    if (primitive instanceof Primitive.Activate activate) {
      return activate.function().name();
    }
    return primitive instanceof Primitive.Dense
        ? "linear"
        : layer.activation() instanceof Activation.Symbolic symbolic
            ? symbolic.formula().toString()
            : "softmax";
  }

  public static NetworkInfo describe(Op.Network network, double share) {
    Layout layout = network.layout();
    double[] parameters = layout.read(network.weights());
    Map<String, List<Double>> named = new LinkedHashMap<>();
    layout
        .blocks()
        .forEach(block ->
            named.put(
                block.name(), ModelGraphBuilder.view(parameters, block.offset(), block.length())));
    return new NetworkInfo(
        share,
        layout.shape(),
        layout.layers().stream().map(Layers::function).toList(),
        steps(layout),
        Collections.unmodifiableMap(named));
  }

  private static List<String> steps(Layout layout) {
    Map<Integer, String> blocks =
        layout.blocks().stream()
            .collect(Collectors.toMap(Objective.Block::offset, Objective.Block::name));
    Map<Value, String> names = new HashMap<>(Map.of(layout.input(), "x"));
    List<String> steps = new ArrayList<>();
    for (Value value : layout.nodes().inOrder()) {
      if (value.primitive() instanceof Primitive.Parameter) {
        names.put(value, blocks.get(layout.offsetOf(value)));
      } else if (value.primitive() instanceof Primitive.Constant constant) {
        names.put(
            value,
            value.width() == 1
                ? Cells.spell(constant.values().get(0))
                : "[" + value.width() + " constants]");
      } else if (!names.containsKey(value)) {
        names.put(value, "v" + (steps.size() + 1));
        steps.add(
            names.get(value)
                + "["
                + value.width()
                + (value.hasTime() ? " at each step" : "")
                + "] = "
                + spelt(value.primitive(), value.operands().stream().map(names::get).toList()));
      }
    }
    return List.copyOf(steps);
  }

  private static String spelt(Primitive primitive, List<String> operands) {
    if (primitive instanceof Primitive.Apply apply) {
      Map<String, Formula> named = new HashMap<>();
      operands.forEach(name ->
          named.put(Primitive.Apply.operand(named.size()).name(), new Formula.Variable(name)));
      return apply.formula().substitute(named).toString();
    }
    String all = String.join(", ", operands);
    return switch (primitive) {
      case Primitive.Activate activate -> activate.function().name() + "(" + all + ")";
      case Primitive.Reduce reduce ->
          (reduce.operator() == Operator.ADD ? "sum(" : "max(")
              + all
              + ", in runs of "
              + reduce.size()
              + ")";
      case Primitive.Unfold(int size, int stride) ->
          "unfold(" + all + ", " + size + ", " + stride + ")";
      case Primitive.Pool(Operator operator) ->
          (operator == Operator.ADD ? "sum" : "max") + "_over_time(" + all + ")";
      case Primitive.Gather gather -> {
        List<Integer> positions = gather.positions();
        yield all
            + " at "
            + positions.stream().limit(SHOWN_POSITIONS).map(String::valueOf).collect(joining(", "))
            + (positions.size() > SHOWN_POSITIONS ? " and so on" : "");
      }
      default ->
          primitive.getClass().getSimpleName().toLowerCase(Locale.ROOT)
              + "("
              + all
              + (primitive instanceof Primitive.Dropout dropout
                  ? ", " + Cells.spell(dropout.rate())
                  : "")
              + ")";
    };
  }
}
