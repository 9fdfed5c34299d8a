package dev.backprop.api.graph;

import dev.backprop.api.Formula;
import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Operator;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a network's graph: some units, each of which holds a number for every example. A value
 * is immutable, and its methods return new values that read it. Nothing is computed here: the
 * framework differentiates the graph, compiles it, saves it and exports it.
 *
 * <p>Values that are combined unit by unit must have one width, except that a value of one unit
 * stands for every unit. A method whose values do not fit throws an {@link InputException} that
 * gives both widths. A value is equal only to itself.
 *
 * <p>A value that comes from a signal {@linkplain #hasTime has a time axis}: it has its units at
 * each step, and each example has its own number of steps. Every method then works at each step,
 * with the same weights. A value without the axis stands for every step.
 */
public final class Value {
  /** The most units that a value may have. */
  public static final int MAX_WIDTH = 1_000_000;

  private final Primitive primitive;
  private final List<Value> operands;
  private final int width;
  private final boolean varies;
  private final @Nullable TimeAxis time;

  /** Applies a primitive. The other methods are shorter ways to do so. */
  public Value(Primitive primitive, List<Value> operands) {
    this.primitive = primitive;
    this.operands = List.copyOf(operands);
    width = checkedWidth(primitive.width(this.operands));
    time = TimeAxis.of(primitive, this.operands);
    varies = primitive.variesByItself() || operands.stream().anyMatch(Value::varies);
  }

  private static int checkedWidth(long units) {
    if (units < 1 || units > MAX_WIDTH) {
      throw new InputException(
          "a value would have " + units + " units; give from 1 to " + MAX_WIDTH);
    }
    return (int) units;
  }

  /** Numbers that training adjusts, one for each unit, which all start at one value. */
  public static Value parameter(String name, int width, double start) {
    return parameter(name, width, (values, random) -> Arrays.fill(values, start));
  }

  /** Numbers that training adjusts, one for each unit. Weight decay leaves them alone. */
  public static Value parameter(String name, int width, Primitive.Start start) {
    return new Value(new Primitive.Parameter(name, width, start), List.of());
  }

  /** Numbers that never change, one for each unit. */
  public static Value constant(double... values) {
    return new Value(new Primitive.Constant(DoubleStream.of(values).boxed().toList()), List.of());
  }

  /**
   * A {@link Formula} of named values, taken unit by unit. It may also call {@code dense(v, n)},
   * and {@code sum}, {@code mean}, {@code max}, {@code softmax} and {@code lgamma} of one value;
   * and along time {@code unfold(v, size)}, {@code unfold(v, size, stride)}, {@code sum_over_time},
   * {@code mean_over_time} and {@code max_over_time}. Parts such as {@code gate = sigmoid(x);}
   * before it name values for later use.
   */
  public static Value formula(String text, Map<String, Value> values) {
    return new Expression(values, Map.of(), Set.of(), PluginFactory.Lookup.NONE).parse(text);
  }

  /** The units of several values, side by side. */
  public static Value concatenate(Value... parts) {
    return concatenate(List.of(parts));
  }

  /** The units of several values, side by side. */
  public static Value concatenate(List<Value> parts) {
    return parts.size() == 1 ? parts.get(0) : new Value(new Primitive.Concatenate(), parts);
  }

  /** The number of units. */
  public int width() {
    return width;
  }

  /** A learnt affine map to some units. Every call has weights and thresholds of its own. */
  public Value dense(int units) {
    return then(new Primitive.Dense(units, Optional.empty()));
  }

  /** As {@link #dense(int)}, with an initialiser that takes the place of the network's. */
  public Value dense(int units, Initialiser initialiser) {
    return then(new Primitive.Dense(units, Optional.of(initialiser)));
  }

  /** A {@linkplain #formula formula} in which {@code x} is this value. */
  public Value apply(String formula) {
    return formula(formula, Map.of("x", this));
  }

  /** An activation of each unit. Every call has its own copy of any constants that are learnt. */
  public Value apply(TransferFunction function) {
    Primitive.Activate activate = new Primitive.Activate(function);
    List<Value> all = new ArrayList<>(List.of(this));
    activate
        .learnt()
        .forEach(name -> all.add(parameter(name, 1, function.learnt().getOrDefault(name, 0.0))));
    return new Value(activate, all);
  }

  public Value plus(Value other) {
    return with(Operator.ADD, other);
  }

  public Value minus(Value other) {
    return with(Operator.SUBTRACT, other);
  }

  public Value times(Value other) {
    return with(Operator.MULTIPLY, other);
  }

  public Value over(Value other) {
    return with(Operator.DIVIDE, other);
  }

  private Value with(Operator operator, Value other) {
    Formula formula =
        new Formula.Operation(
            operator, List.of(Primitive.Apply.operand(0), Primitive.Apply.operand(1)));
    return new Value(new Primitive.Apply(formula), List.of(this, other));
  }

  /** One unit: the sum of these. */
  public Value sum() {
    return sum(width);
  }

  /** A unit for each run of {@code size} neighbouring units: their sum. */
  public Value sum(int size) {
    return then(new Primitive.Reduce(Operator.ADD, size));
  }

  /** One unit: the mean of these. */
  public Value mean() {
    return sum().over(constant(width));
  }

  /** One unit: the largest of these. */
  public Value max() {
    return max(width);
  }

  /** A unit for each run of {@code size} neighbouring units: their largest. */
  public Value max(int size) {
    return then(new Primitive.Reduce(Operator.MAX, size));
  }

  /** Softmax over all the units. */
  public Value softmax() {
    return softmax(List.of(width));
  }

  /** Softmax over each of several runs of neighbouring units, which have these sizes. */
  public Value softmax(List<Integer> sizes) {
    return then(new Primitive.Softmax(sizes));
  }

  /** The units at some positions, which count from 0 and may repeat. */
  public Value gather(List<Integer> positions) {
    return then(new Primitive.Gather(positions));
  }

  /** The units from one position up to another, exclusive. */
  public Value slice(int from, int to) {
    return from == 0 && to == width ? this : gather((long) to - from, unit -> from + unit);
  }

  /** Each unit several times in a row: a, b becomes a, a, b, b. */
  public Value repeat(int times) {
    return gather((long) width * times, unit -> unit / times);
  }

  /** The whole value several times: a, b becomes a, b, a, b. */
  public Value tile(int times) {
    return gather((long) width * times, unit -> unit % width);
  }

  private Value gather(long count, IntUnaryOperator position) {
    return gather(IntStream.range(0, checkedWidth(count)).map(position).boxed().toList());
  }

  /** Whether it has its units at each step of a signal. */
  public boolean hasTime() {
    return time != null;
  }

  @Nullable TimeAxis time() {
    return time;
  }

  /**
   * At each step, the units of a window of steps around it, the earliest first. Steps beyond the
   * signal's ends give zeros. A dense layer after it makes a convolution.
   */
  public Value unfold(int size) {
    return unfold(size, 1);
  }

  /** As {@link #unfold(int)}, at the first step and then at every {@code stride} steps. */
  public Value unfold(int size, int stride) {
    return then(new Primitive.Unfold(size, stride));
  }

  /** Each unit's sum over an example's steps. The result has no time axis. */
  public Value sumOverTime() {
    return then(new Primitive.Pool(Operator.ADD));
  }

  /** Each unit's mean over an example's steps. The result has no time axis. */
  public Value meanOverTime() {
    Value ones = slice(0, 1).then(new Primitive.Apply(new Formula.Constant(1)));
    return sumOverTime().over(ones.sumOverTime());
  }

  /** Each unit's largest value over an example's steps. The result has no time axis. */
  public Value maxOverTime() {
    return then(new Primitive.Pool(Operator.MAX));
  }

  /** In training, each example loses this share of the units, and the others are scaled up. */
  public Value dropout(double rate) {
    return rate == 0 ? this : then(new Primitive.Dropout(rate));
  }

  /** The loss of each unit, taken as an output, against the same unit of the targets. */
  public Value loss(Loss loss, Value targets) {
    return new Value(new Primitive.Measure(loss), List.of(this, targets));
  }

  private Value then(Primitive next) {
    return new Value(next, List.of(this));
  }

  /**
   * The positions of the units that hold quantities. That leaves out any input that has only two
   * values, and the codes of labels.
   */
  public List<Integer> quantities() {
    return new Origins(this).quantities();
  }

  /**
   * For each column of labels among the inputs, the positions of the units that code it: one for
   * each label.
   */
  public List<List<Integer>> categories() {
    return new Origins(this).categories();
  }

  /**
   * For each unit, the position of the encoded input that it still stands for, having only been
   * moved or changed by itself; or −1 if inputs were mixed to make it. Such a unit is a quantity.
   */
  public List<Integer> origins() {
    return new Origins(this).inputs();
  }

  /** What gives this value. */
  public Primitive primitive() {
    return primitive;
  }

  /** The values that its primitive reads. */
  public List<Value> operands() {
    return operands;
  }

  /** Whether it differs from one example to the next, as parameters and constants do not. */
  public boolean varies() {
    return varies;
  }
}
