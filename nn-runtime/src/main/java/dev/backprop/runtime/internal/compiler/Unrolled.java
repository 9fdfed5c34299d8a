package dev.backprop.runtime.internal.compiler;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.Operator;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A graph without its time axis, for the compiler and the exporters. A value that had one becomes a
 * flat one, with the units of each step in turn, for as many steps as the inputs have room for. A
 * dense layer then maps each run of its inputs by the same weights.
 *
 * <p>Steps beyond an example's length are computed too, and are masked wherever steps meet. They
 * repeat the first step, since a formula that is not finite there would spoil the gradient.
 */
public final class Unrolled {
  private final Map<Value, Value> flat = new HashMap<>();
  private final Map<Value, Value> originals = new HashMap<>();
  private final Map<Value, Axis> axes = new HashMap<>();
  private final Nodes nodes;

  /** The length is in samples, of which a period lies between two steps. */
  private record Axis(Value length, int steps, double period) {
    Axis every(int stride) {
      return new Axis(length, Math.ceilDiv(steps, stride), period * stride);
    }

    /** A flat value's units at the steps that an example has, and another's at the rest. */
    Value masked(Value x, Value other) {
      Value times =
          Value.constant(IntStream.range(0, steps).mapToDouble(t -> t * period).toArray());
      return Value.formula(
          "if(time < length, x, other)",
          Map.of(
              "time", times.repeat(x.width() / steps), "length", length, "x", x, "other", other));
    }

    Value paddedWithFirst(Value x) {
      return masked(x, x.slice(0, x.width() / steps).tile(steps));
    }

    Value paddedWithZeros(Value x) {
      return masked(x, Value.constant(0));
    }
  }

  /**
   * Unrolls all that some values depend on.
   *
   * @throws InputException if it is then too large
   */
  public Unrolled(List<Value> roots) {
    Nodes given = new Nodes(roots);
    try {
      given.inOrder().forEach(this::add);
      nodes = flat.isEmpty() ? given : new Nodes(roots.stream().map(this::flat).toList());
    } catch (InputException e) {
      throw new InputException(
          "taken over all the steps of the longest signal, "
              + e.getMessage()
              + ". Fewer units, smaller windows or a larger stride would fit",
          e);
    }
  }

  /** The flat values. */
  public Nodes nodes() {
    return nodes;
  }

  /** What a value has become. One that depends on no signal stays itself. */
  public Value flat(Value value) {
    return flat.getOrDefault(value, value);
  }

  /** The dense layer whose weights a flat one has. */
  public Value original(Value dense) {
    return originals.getOrDefault(dense, dense);
  }

  private void add(Value value) {
    List<Value> operands = value.operands();
    if (!value.hasTime() && operands.stream().noneMatch(flat::containsKey)) {
      return;
    }
    Value x = flat(operands.getFirst());
    Axis axis = axisOf(value);
    Value result =
        switch (value.primitive()) {
          case Primitive.Signal _ ->
              requireNonNull(axis).paddedWithFirst(x.slice(0, x.width() - 1));
          case Primitive.Unfold unfold -> unfolded(x, requireNonNull(axis), unfold);
          case Primitive.Pool pool -> pooled(x, requireNonNull(axis), pool.operator());
          case Primitive other when axis == null ->
              new Value(other, operands.stream().map(this::flat).toList());
          default -> atEachStep(value, axis.steps());
        };
    flat.put(value, result);
    if (value.primitive() instanceof Primitive.Dense) {
      originals.put(result, value);
    }
    if (axis != null && value.hasTime()) {
      axes.put(
          value,
          value.primitive() instanceof Primitive.Unfold unfold
              ? axis.every(unfold.stride())
              : axis);
    }
  }

  /** The axis along which a value reads its operands, if any. */
  private @Nullable Axis axisOf(Value value) {
    if (value.primitive() instanceof Primitive.Signal(int channels)) {
      Value given = flat(value.operands().getFirst());
      int samples = given.width() - 1;
      return new Axis(given.slice(samples, samples + 1), samples / channels, 1);
    }
    return value.operands().stream().filter(Value::hasTime).findAny().map(axes::get).orElse(null);
  }

  private static Value unfolded(Value x, Axis axis, Primitive.Unfold unfold) {
    int units = x.width() / axis.steps();
    int first = -((unfold.size() - 1) / 2);
    Axis result = axis.every(unfold.stride());
    return result.paddedWithFirst(
        gathered(
            Value.concatenate(axis.paddedWithZeros(x), Value.constant(0)),
            result.steps(),
            unfold.size() * units,
            (step, unit) -> {
              int from = step * unfold.stride() + first + unit / units;
              return from < 0 || from >= axis.steps() ? x.width() : from * units + unit % units;
            }));
  }

  private static Value pooled(Value x, Axis axis, Operator operator) {
    int units = x.width() / axis.steps();
    Value byUnit =
        gathered(
            operator == Operator.ADD ? axis.paddedWithZeros(x) : axis.paddedWithFirst(x),
            units,
            axis.steps(),
            (unit, step) -> step * units + unit);
    return new Value(new Primitive.Reduce(operator, axis.steps()), List.of(byUnit));
  }

  private Value atEachStep(Value value, int steps) {
    List<Value> operands = value.operands();
    Value first = operands.getFirst();
    Value x = flat(first);
    return switch (value.primitive()) {
      case Primitive.Dense dense -> x.dense(unitsOver(steps, dense.units()));
      case Primitive.Softmax(List<Integer> sizes) ->
          x.softmax(Collections.nCopies(steps, sizes).stream().flatMap(List::stream).toList());
      case Primitive.Gather(List<Integer> positions) ->
          gathered(
              x, steps, value.width(), (step, unit) -> step * first.width() + positions.get(unit));
      case Primitive.Concatenate _ -> concatenated(value, steps);
      case Primitive.Apply _, Primitive.Measure _ ->
          new Value(
              value.primitive(),
              operands.stream().map(each -> spread(each, value.width(), steps)).toList());
      default ->
          new Value(
              value.primitive(), Stream.concat(Stream.of(x), operands.stream().skip(1)).toList());
    };
  }

  /** An operand as it stands for some units at every step. */
  private Value spread(Value operand, int units, int steps) {
    Value x = flat(operand);
    if (operand.hasTime()) {
      return operand.width() < units ? x.repeat(units) : x;
    }
    return operand.width() == 1 ? x : x.tile(steps);
  }

  private Value concatenated(Value value, int steps) {
    int[] starts = new int[value.width()];
    int[] pitches = new int[value.width()];
    int unit = 0;
    int at = 0;
    for (Value part : value.operands()) {
      for (int own = 0; own < part.width(); own++, unit++) {
        starts[unit] = at + own;
        pitches[unit] = part.hasTime() ? part.width() : 0;
      }
      at += flat(part).width();
    }
    return gathered(
        Value.concatenate(value.operands().stream().map(this::flat).toList()),
        steps,
        value.width(),
        (step, each) -> starts[each] + step * pitches[each]);
  }

  /** Picks some runs of units, by the number of the run and the place in it. */
  private static Value gathered(Value x, int runs, int size, IntBinaryOperator position) {
    return x.gather(
        IntStream.range(0, unitsOver(runs, size))
            .mapToObj(unit -> position.applyAsInt(unit / size, unit % size))
            .toList());
  }

  /** A stand-in checks the number, before a list of that length is made. */
  private static int unitsOver(int steps, int units) {
    return Primitive.Input.of(Math.clamp((long) steps * units, 1, Integer.MAX_VALUE)).width();
  }
}
