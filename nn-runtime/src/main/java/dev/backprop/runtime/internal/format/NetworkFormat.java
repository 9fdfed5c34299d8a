package dev.backprop.runtime.internal.format;

import static dev.backprop.runtime.internal.util.Fields.object;

import dev.backprop.api.Formula;
import dev.backprop.api.FormulaFunction;
import dev.backprop.api.InputException;
import dev.backprop.api.Operator;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.util.Fields;
import dev.backprop.runtime.internal.util.PluginUse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A network's graph as JSON: its values in order, each of which names its operands by position. */
final class NetworkFormat {
  /** Nets at which an opaque function's outputs are saved, to know it again. */
  private static final List<Double> PROBES =
      List.of(-20.0, -5.3, -2.1, -1.0, -0.37, -0.05, 0.0, 0.05, 0.37, 1.0, 2.1, 5.3, 20.0);

  /** Allows for Math functions that differ in their last bit between JVMs. */
  private static final double PROBE_TOLERANCE = 1e-9;

  private final PluginSource installed;
  private final List<PluginUse<?>> plugins = new ArrayList<>();

  private NetworkFormat(PluginSource installed) {
    this.installed = installed;
  }

  /** The input is at position 0, and is not listed. */
  static List<Object> write(Op.Network network) {
    Map<Value, Integer> positions = new HashMap<>();
    List<Object> listed = new ArrayList<>();
    for (Value value : network.layout().nodes().inOrder()) {
      if (!positions.isEmpty()) {
        Map<String, Object> json = write(value.primitive(), network);
        json.put("of", value.operands().stream().map(positions::get).toList());
        listed.add(json);
      }
      positions.put(value, positions.size());
    }
    return listed;
  }

  private static Map<String, Object> write(Primitive primitive, Op.Network network) {
    return switch (primitive) {
      case Primitive.Parameter parameter ->
          object("op", "parameter", "name", parameter.name(), "units", parameter.units());
      case Primitive.Constant constant -> object("op", "constant", "values", constant.values());
      case Primitive.Dense dense -> object("op", "dense", "units", dense.units());
      case Primitive.Apply apply -> object("op", "apply", "formula", apply.formula().toString());
      case Primitive.Activate activate -> write(activate, network);
      case Primitive.Reduce reduce ->
          object("op", reduce.operator() == Operator.ADD ? "sum" : "max", "size", reduce.size());
      case Primitive.Softmax softmax -> object("op", "softmax", "sizes", softmax.sizes());
      case Primitive.Gather gather -> object("op", "gather", "positions", gather.positions());
      case Primitive.Concatenate _ -> object("op", "concatenate");
      default -> object("op", "dropout", "rate", ((Primitive.Dropout) primitive).rate());
    };
  }

  private static Map<String, Object> write(Primitive.Activate activate, Op.Network network) {
    TransferFunction function = activate.function();
    Optional<Formula> formula = activate.formula();
    if (formula.isPresent()) {
      return object(
          "op",
          "activate",
          "function",
          function.name(),
          "formula",
          formula.get().toString(),
          "learnt",
          activate.learnt());
    }
    Object chosen = network.useOf(function).saved();
    return object(
        "op",
        "activate",
        "function",
        chosen,
        "probes",
        PROBES,
        "outputs",
        PROBES.stream().map(function::apply).toList());
  }

  /** Takes the parameters from {@code in}, and opaque functions from the registry. */
  static Op.Network read(Fields json, ByteBuffer in, PluginSource installed) {
    NetworkFormat reader = new NetworkFormat(installed);
    List<Value> values = new ArrayList<>(List.of(Primitive.Input.of(json.integer("inputs"))));
    for (Fields node :
        json.has("nodes")
            ? json.list("nodes", Fields::of)
            : BeforeVersion3.nodes(json.list("layers", Fields::of))) {
      values.add(
          new Value(
              reader.primitive(node), node.integers("of").stream().map(values::get).toList()));
    }
    Layout layout = new Layout(values.get(0), values.getLast());
    Precision precision = json.choice("precision", Precision.class);
    double[] parameters = GraphFormat.read(layout.parameters(), precision == Precision.FLOAT32, in);
    return new Op.Network(
        json.integer("source"),
        precision,
        layout,
        List.copyOf(reader.plugins),
        layout.store(precision, parameters));
  }

  private Primitive primitive(Fields node) {
    return switch (node.text("op")) {
      case "parameter" ->
          new Primitive.Parameter(node.text("name"), node.integer("units"), (values, random) -> {});
      case "constant" -> new Primitive.Constant(node.numbers("values"));
      case "dense" -> new Primitive.Dense(node.integer("units"), Optional.empty());
      case "apply" -> new Primitive.Apply(Formula.parse(node.text("formula")));
      case "activate" -> new Primitive.Activate(node.has("formula") ? formula(node) : plugin(node));
      case "sum" -> new Primitive.Reduce(Operator.ADD, node.integer("size"));
      case "max" -> new Primitive.Reduce(Operator.MAX, node.integer("size"));
      case "softmax" -> new Primitive.Softmax(node.integers("sizes"));
      case "gather" -> new Primitive.Gather(node.integers("positions"));
      case "concatenate" -> new Primitive.Concatenate();
      case "dropout" -> new Primitive.Dropout(node.number("rate"));
      default -> throw new IllegalArgumentException("a value of a network is of an unknown kind");
    };
  }

  private static TransferFunction formula(Fields node) {
    Map<String, Double> learnt =
        node.texts("learnt").stream().collect(Collectors.toMap(name -> name, name -> 0.0));
    return new FormulaFunction(
        Fields.nameOf(node.value("function")), node.text("formula"), learnt, learnt.keySet());
  }

  private TransferFunction plugin(Fields node) {
    PluginUse<TransferFunction> choice =
        installed.find(TransferFunction.class, node.value("function"));
    List<Double> probes = node.numbers("probes");
    List<Double> outputs = node.numbers("outputs");
    for (int index = 0; index < probes.size(); index++) {
      double x = probes.get(index);
      double then = outputs.get(index);
      double now = PluginUse.blaming(List.of(choice), () -> choice.plugin().apply(x));
      if (Double.compare(now, then) != 0
          && !(Math.abs(now - then) <= PROBE_TOLERANCE * (1 + Math.abs(then)))) {
        throw new InputException(
            choice.label()
                + " does not match the plugin that the model was trained with: at x = "
                + x
                + " it gives "
                + now
                + ", and that one gave "
                + then
                + "; use the same plugin, or train again");
      }
    }
    plugins.add(choice);
    return choice.plugin();
  }
}
