package dev.backprop.api.graph;

import dev.backprop.api.InputException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The steps at which a value has its units. Two values can be combined if their axes are equal.
 *
 * @param samples the value that the signal was read from
 * @param period the samples from one step to the next
 */
record TimeAxis(Value samples, long period) {
  /** The axis of a primitive's result, or null if it has its units just once. */
  static @Nullable TimeAxis of(Primitive primitive, List<Value> operands) {
    TimeAxis common = commonTo(operands);
    return switch (primitive) {
      case Primitive.Signal _ when common != null ->
          throw new InputException("a value that has a time axis cannot be given a second one");
      case Primitive.Signal _ -> new TimeAxis(operands.getFirst(), 1);
      case Primitive.Unfold unfold -> required(common).every(unfold.stride());
      case Primitive.Pool _ -> {
        required(common);
        yield null;
      }
      default -> common;
    };
  }

  /** No signal is as long as the largest period, so all beyond it have the same single step. */
  private TimeAxis every(int steps) {
    return new TimeAxis(samples, Math.min(period * steps, Value.MAX_WIDTH));
  }

  private static TimeAxis required(@Nullable TimeAxis axis) {
    if (axis == null) {
      throw new InputException(
          "it works along time, and its value has no time axis. The inputs have one under"
              + " --signals, until a layer pools it");
    }
    return axis;
  }

  private static @Nullable TimeAxis commonTo(List<Value> values) {
    List<TimeAxis> axes =
        values.stream().map(Value::time).filter(Objects::nonNull).distinct().toList();
    if (axes.size() > 1) {
      throw new InputException(
          axes.get(0).samples.equals(axes.get(1).samples)
              ? "a value with a stride of %s is combined with one of %s; give them the same stride"
                  .formatted(axes.get(0).period, axes.get(1).period)
              : "values of two signals are combined; pool one of them over time first");
    }
    return axes.isEmpty() ? null : axes.getFirst();
  }
}
