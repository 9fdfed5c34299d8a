package dev.backprop.runtime.internal.compiler;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.Objective;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.Product;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A network's graph, and where its parameters lie in a flat store.
 *
 * <p>Each dense layer has a matrix with a row of thresholds and then a row for each input, every
 * row padded to whole vectors, and spare rows that a product's last tile may overrun. The other
 * parameters follow the dense layer before them, and those that have none come last. Padding never
 * flows into a real value.
 */
public final class Layout {
  /** The most parameters that a network may have. */
  public static final int MAX_PARAMETERS = 50_000_000;

  private final Value input;
  private final Value output;
  private final Nodes nodes;
  private final Map<Value, Layer> layers = new LinkedHashMap<>();
  private final List<Layer> layersInOrder;
  private final Map<Value, Integer> places = new HashMap<>();
  private final Map<Value, Objective.Block> firstBlocks = new HashMap<>();
  private final List<Span> spans = new ArrayList<>();
  private final Map<String, Objective.Block> blocks = new LinkedHashMap<>();
  private final boolean chain;
  private final long work;
  private final long units;
  private int length;
  private int parameters;

  /**
   * A dense layer, whose matrix starts at {@code at}.
   *
   * @param activated the activation of its nets if nothing else reads them, and otherwise the nets
   * @param dropout the share that is then dropped, if nothing else reads that value
   */
  public record Layer(Value nets, Value activated, double dropout, int at) {
    public int inputs() {
      return nets.operands().get(0).width();
    }

    public int units() {
      return nets.width();
    }

    public Activation activation() {
      return Activation.of(activated.primitive());
    }

    /** How many times it is applied, to fill a panel of its nets or its deltas. */
    int stepsIn(Panel panel) {
      return panel.width / units();
    }

    /** The distance from one row of the matrix to the next. */
    public int pitch() {
      return KernelContext.pitch(units());
    }

    public int weightsAt() {
      return at + pitch();
    }

    /** Where the matrix ends, and in a chain its activation's constants start. */
    public int learntAt() {
      return weightsAt() + (inputs() + Product.SPARE_ROWS) * pitch();
    }
  }

  /**
   * Where some parameters of one role lie in the store: rows of {@code width} values, each padded.
   */
  public record Span(Objective.Role role, int at, int rows, int width) {
    public int pitch() {
      return KernelContext.pitch(width);
    }
  }

  /**
   * Lays a network out.
   *
   * @throws InputException if the network is too large
   */
  public Layout(Value input, Value output) {
    this.input = input;
    this.output = output;
    nodes = new Nodes(List.of(input, output));
    requireSize();
    List<Value> leading = new ArrayList<>();
    List<Value> following = new ArrayList<>();
    for (Value value : nodes.inOrder()) {
      if (value.primitive() instanceof Primitive.Dense) {
        addParameters(following, layers.size());
        addLayer(value);
      } else if (value.primitive() instanceof Primitive.Parameter) {
        (layers.isEmpty() ? leading : following).add(value);
      }
    }
    addParameters(following, layers.size());
    addParameters(leading, 0);
    // A vector may be loaded from the last parameter on.
    length += KernelContext.PADDING;
    layersInOrder = List.copyOf(layers.values());
    chain = formsChain();
    Unrolled unrolled = new Unrolled(List.of(input, output));
    units = unrolled.nodes().inOrder().stream().mapToLong(Value::width).sum();
    work =
        parameters
            + layersInOrder.stream()
                .mapToLong(layer ->
                    (layer.inputs() + 1L) * (unrolled.flat(layer.nets()).width() - layer.units()))
                .sum();
  }

  private void requireSize() {
    double count =
        nodes.all(Primitive.Parameter.class).mapToDouble(Primitive.Parameter::units).sum();
    List<Integer> shape = new ArrayList<>(List.of(input.width()));
    for (Value value : nodes.inOrder()) {
      if (value.primitive() instanceof Primitive.Dense) {
        count += (value.operands().get(0).width() + 1.0) * value.width();
        shape.add(value.width());
      }
    }
    if (count > MAX_PARAMETERS) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "a network of shape %s has %,.0f parameters; the limit is %,d, so make network.hidden"
                  + " or network.layers smaller",
              shape,
              count,
              MAX_PARAMETERS));
    }
  }

  private void addLayer(Value nets) {
    Value activated = onlyReader(nets).filter(Activation::isOne).orElse(nets);
    double dropout =
        onlyReader(activated).map(Value::primitive).orElse(null) instanceof Primitive.Dropout drop
            ? drop.rate()
            : 0;
    Layer layer = new Layer(nets, activated, dropout, length);
    layers.put(nets, layer);
    spans.add(new Span(Objective.Role.WEIGHTS, layer.weightsAt(), layer.inputs(), layer.units()));
    spans.add(new Span(Objective.Role.THRESHOLDS, layer.at(), 1, layer.units()));
    addBlock(
        nets,
        layers.size(),
        Objective.Role.WEIGHTS,
        "weights",
        List.of(layer.inputs(), layer.units()));
    addBlock(nets, layers.size(), Objective.Role.THRESHOLDS, "thresholds", List.of(layer.units()));
    length = layer.learntAt();
  }

  private Optional<Value> onlyReader(Value value) {
    List<Value> readers = nodes.readers(value);
    return readers.size() == 1 ? Optional.of(readers.get(0)) : Optional.empty();
  }

  /** Takes the values out of the list. They share a span, so that a rule takes them in one pass. */
  private void addParameters(List<Value> values, int layersBefore) {
    int width = 0;
    for (Value value : values) {
      places.put(value, length + width);
      addBlock(
          value,
          layersBefore,
          Objective.Role.CONSTANTS,
          ((Primitive.Parameter) value.primitive()).name(),
          List.of(value.width()));
      width += value.width();
    }
    if (width > 0) {
      spans.add(new Span(Objective.Role.CONSTANTS, length, 1, width));
    }
    length += KernelContext.padded(width);
    values.clear();
  }

  private void addBlock(
      Value owner, int layerNumber, Objective.Role role, String name, List<Integer> shape) {
    String stem = (layerNumber == 0 ? "input." : "dense" + layerNumber + ".") + name;
    String unique = stem;
    for (int copy = 2; blocks.containsKey(unique); copy++) {
      unique = stem + "#" + copy;
    }
    Objective.Block block =
        new Objective.Block(Math.max(0, layerNumber - 1), role, parameters, unique, shape);
    blocks.put(unique, block);
    firstBlocks.putIfAbsent(owner, block);
    parameters += block.length();
  }

  private boolean formsChain() {
    Value last = input;
    for (Layer layer : layersInOrder) {
      boolean ownsConstants =
          layer.activated().operands().stream()
              .skip(1)
              .allMatch(constant -> nodes.readers(constant).size() == 1);
      if (!layer.nets().operands().get(0).equals(last) || !ownsConstants) {
        return false;
      }
      last = layer.dropout() > 0 ? nodes.readers(layer.activated()).get(0) : layer.activated();
    }
    return !layers.isEmpty()
        && last.equals(output)
        && !(output.primitive() instanceof Primitive.Dropout);
  }

  /**
   * This network with dropout on all that one dense layer hands to another. Its parameters stay in
   * place.
   */
  public Layout withDropout(double rate) {
    Map<Value, Value> copies = new HashMap<>();
    Map<Value, Value> dropped = new HashMap<>();
    Set<Value> hidden = new HashSet<>();
    for (Value value : nodes.inOrder()) {
      boolean dense = value.primitive() instanceof Primitive.Dense;
      List<Value> operands = new ArrayList<>();
      for (Value operand : value.operands()) {
        Value copy = requireNonNull(copies.get(operand));
        operands.add(
            dense && hidden.contains(operand)
                ? dropped.computeIfAbsent(copy, one -> one.dropout(rate))
                : copy);
      }
      if (dense || value.operands().stream().anyMatch(hidden::contains)) {
        hidden.add(value);
      }
      copies.put(value, operands.isEmpty() ? value : new Value(value.primitive(), operands));
    }
    return new Layout(input, requireNonNull(copies.get(output)));
  }

  public Value input() {
    return input;
  }

  public Value output() {
    return output;
  }

  /** The input comes first, and the output last. */
  public Nodes nodes() {
    return nodes;
  }

  /**
   * Whether it is dense layers alone, one after another, each with an activation and dropout at
   * most.
   */
  public boolean isChain() {
    return chain;
  }

  /** The dense layers. */
  public List<Layer> layers() {
    return layersInOrder;
  }

  Layer layerOf(Value nets) {
    return requireNonNull(layers.get(nets));
  }

  /** Where a parameter lies in a store. */
  int placeOf(Value parameter) {
    return requireNonNull(places.get(parameter));
  }

  /**
   * Where a parameter, or a dense layer's weights and then its thresholds, lie in the public order.
   */
  public int offsetOf(Value value) {
    return requireNonNull(firstBlocks.get(value)).offset();
  }

  /** The learnt constants of a layer's activation, from parameters in their public order. */
  public Map<String, Double> constantsOf(Layer layer, double[] values) {
    Map<String, Double> constants = new TreeMap<>();
    for (String name : layer.activation().learnt()) {
      constants.put(name, values[offsetOf(layer.activated().operands().get(1 + constants.size()))]);
    }
    return constants;
  }

  /** The number of inputs of the first dense layer, and then the units of each. */
  public List<Integer> shape() {
    return Stream.concat(
            Stream.of(layers.isEmpty() ? inputs() : layersInOrder.get(0).inputs()),
            layersInOrder.stream().map(Layer::units))
        .toList();
  }

  public int inputs() {
    return input.width();
  }

  public int outputs() {
    return output.width();
  }

  /** The number of real parameters. */
  public int parameters() {
    return parameters;
  }

  /** Roughly the multiply-adds for one example: one for each parameter, at each step. */
  public long work() {
    return work;
  }

  /** The units of all its values, at all their steps. */
  public long units() {
    return units;
  }

  /** The number of parameters from a dense layer's first on. */
  public int parametersFrom(int layer) {
    return layer == 0 ? parameters : parameters - offsetOf(layersInOrder.get(layer).nets());
  }

  /** The parts of the parameters in their public order, which has no padding. */
  public List<Objective.Block> blocks() {
    return List.copyOf(blocks.values());
  }

  /** The length of a store of parameters, padding included. */
  public int length() {
    return length;
  }

  public List<Span> spans() {
    return spans;
  }

  /** A store that holds these parameters, given in their public order. */
  public RealArray store(Precision precision, double[] values) {
    RealArray store = RealArray.of(precision, length);
    write(values, store);
    return store;
  }

  /** The parameters of a store, in their public order. */
  public double[] read(RealArray store) {
    double[] values = new double[parameters];
    eachRow((at, offset, width) -> store.read(at, values, offset, width));
    return values;
  }

  public void write(double[] values, RealArray store) {
    if (values.length != parameters) {
      throw new IllegalArgumentException(
          "expected " + parameters + " values, not " + values.length);
    }
    eachRow((at, offset, width) -> store.write(values, offset, at, width));
  }

  private interface RowVisitor {
    void visit(int at, int offset, int width);
  }

  private void eachRow(RowVisitor visitor) {
    int offset = 0;
    for (Span span : spans) {
      for (int row = 0; row < span.rows(); row++) {
        visitor.visit(span.at() + row * span.pitch(), offset, span.width());
        offset += span.width();
      }
    }
  }
}
