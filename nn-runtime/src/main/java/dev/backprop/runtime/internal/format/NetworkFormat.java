package dev.backprop.runtime.internal.format;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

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
import dev.backprop.runtime.internal.util.PluginUse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A network's graph as JSON: its values in order, each of which names its operands by position. */
final class NetworkFormat {
  /** Nets at which an opaque function's outputs are saved, to know it again. */
  private static final List<Double> PROBES =
      List.of(-20.0, -5.3, -2.1, -1.0, -0.37, -0.05, 0.0, 0.05, 0.37, 1.0, 2.1, 5.3, 20.0);

  /** Allows for Math functions that differ in their last bit between JVMs. */
  private static final double PROBE_TOLERANCE = 1e-9;

  private static final String OPERANDS = "of";

  /** A network has nodes, or before version 3 layers. */
  record Stored(
      int source,
      Precision precision,
      int inputs,
      @Nullable List<Map<String, Object>> nodes,
      @Nullable List<BeforeVersion3.Layer> layers) {}

  record Parameter(String name, int units) {}

  record Dense(int units) {}

  private record Apply(String formula) {}

  /** A formula with its learnt constants, or else a plugin with its outputs at some probes. */
  record Activate(
      Object function,
      @Nullable String formula,
      @Nullable List<String> learnt,
      @Nullable List<Double> probes,
      @Nullable List<Double> outputs) {}

  private record Sum(int size) {}

  private record Max(int size) {}

  private record SumOverTime() {}

  private record MaxOverTime() {}

  /** The names of these records' components are keys in the model file. */
  private static final Tags TAGS =
      new Tags(
          Map.ofEntries(
              entry("parameter", Parameter.class),
              entry("dense", Dense.class),
              entry("apply", Apply.class),
              entry("activate", Activate.class),
              entry("sum", Sum.class),
              entry("max", Max.class),
              entry("sum-over-time", SumOverTime.class),
              entry("max-over-time", MaxOverTime.class),
              entry("signal", Primitive.Signal.class),
              entry("unfold", Primitive.Unfold.class),
              entry("constant", Primitive.Constant.class),
              entry("softmax", Primitive.Softmax.class),
              entry("gather", Primitive.Gather.class),
              entry("concatenate", Primitive.Concatenate.class),
              entry("dropout", Primitive.Dropout.class)));

  private final PluginSource installed;
  private final List<PluginUse<?>> plugins = new ArrayList<>();

  private NetworkFormat(PluginSource installed) {
    this.installed = installed;
  }

  /** The input is at position 0, and is not listed. */
  static Stored write(Op.Network network) {
    Map<Value, Integer> positions = new HashMap<>();
    List<Map<String, Object>> nodes = new ArrayList<>();
    for (Value value : network.layout().nodes().inOrder()) {
      if (!positions.isEmpty()) {
        nodes.add(
            node(
                stored(value.primitive(), network),
                value.operands().stream().map(positions::get).toList()));
      }
      positions.put(value, positions.size());
    }
    return new Stored(
        network.source(), network.precision(), network.layout().inputs(), nodes, null);
  }

  static Map<String, Object> node(Record stored, List<Integer> operands) {
    Map<String, Object> node = TAGS.write(stored);
    node.put(OPERANDS, operands);
    return node;
  }

  private static Record stored(Primitive primitive, Op.Network network) {
    return switch (primitive) {
      case Primitive.Parameter parameter -> new Parameter(parameter.name(), parameter.units());
      case Primitive.Dense dense -> new Dense(dense.units());
      case Primitive.Apply apply -> new Apply(apply.formula().toString());
      case Primitive.Activate activate -> stored(activate, network);
      case Primitive.Reduce(Operator operator, int size) ->
          operator == Operator.ADD ? new Sum(size) : new Max(size);
      case Primitive.Pool(Operator operator) ->
          operator == Operator.ADD ? new SumOverTime() : new MaxOverTime();
      default -> (Record) primitive;
    };
  }

  private static Activate stored(Primitive.Activate activate, Op.Network network) {
    TransferFunction function = activate.function();
    return activate
        .formula()
        .map(formula ->
            new Activate(function.name(), formula.toString(), activate.learnt(), null, null))
        .orElseGet(() ->
            new Activate(
                network.useOf(function).saved(),
                null,
                null,
                PROBES,
                PROBES.stream().map(function::apply).toList()));
  }

  /** Takes the parameters from {@code in}, and opaque functions from the registry. */
  static Op.Network read(Stored stored, ByteBuffer in, PluginSource installed) {
    NetworkFormat reader = new NetworkFormat(installed);
    List<Value> values = new ArrayList<>(List.of(Primitive.Input.of(stored.inputs())));
    for (Map<String, Object> node :
        stored.layers() == null
            ? requireNonNull(stored.nodes())
            : BeforeVersion3.nodes(stored.layers())) {
      List<?> operands = (List<?>) requireNonNull(node.get(OPERANDS));
      values.add(
          new Value(
              reader.primitive(TAGS.read(node)),
              operands.stream().map(position -> values.get((Integer) position)).toList()));
    }
    Layout layout = new Layout(values.getFirst(), values.getLast());
    Precision precision = stored.precision();
    double[] parameters = GraphFormat.read(layout.parameters(), precision == Precision.FLOAT32, in);
    return new Op.Network(
        stored.source(),
        precision,
        layout,
        List.copyOf(reader.plugins),
        layout.store(precision, parameters));
  }

  private Primitive primitive(Record stored) {
    return switch (stored) {
      case Parameter(String name, int units) ->
          new Primitive.Parameter(name, units, (values, random) -> {});
      case Dense(int units) -> new Primitive.Dense(units, Optional.empty());
      case Apply(String formula) -> new Primitive.Apply(Formula.parse(formula));
      case Activate node ->
          new Primitive.Activate(
              node.formula() == null ? plugin(node) : formula(node, node.formula()));
      case Sum(int size) -> new Primitive.Reduce(Operator.ADD, size);
      case Max(int size) -> new Primitive.Reduce(Operator.MAX, size);
      case SumOverTime() -> new Primitive.Pool(Operator.ADD);
      case MaxOverTime() -> new Primitive.Pool(Operator.MAX);
      default -> (Primitive) stored;
    };
  }

  private static TransferFunction formula(Activate node, String formula) {
    Map<String, Double> learnt =
        requireNonNull(node.learnt()).stream().collect(Collectors.toMap(name -> name, name -> 0.0));
    return new FormulaFunction(PluginUse.nameOf(node.function()), formula, learnt, learnt.keySet());
  }

  private TransferFunction plugin(Activate node) {
    PluginUse<TransferFunction> choice = installed.find(TransferFunction.class, node.function());
    List<Double> probes = requireNonNull(node.probes());
    List<Double> outputs = requireNonNull(node.outputs());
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
