package dev.backprop.runtime.internal.chain;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Elementary;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.stage.BufferRole;
import dev.backprop.runtime.internal.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Softmax of one example, or its way back, over consecutive groups of one size.
 *
 * @param first the first unit of the first group
 */
record SoftmaxStage(int first, int size, int groups, Mode mode) implements Stage {
  /** A stage for each run of groups that have the same size. */
  static List<Stage> over(List<Integer> sizes, Mode mode) {
    List<Stage> stages = new ArrayList<>();
    int first = 0;
    int start = 0;
    for (int end = 1; end <= sizes.size(); end++) {
      if (end == sizes.size() || !sizes.get(end).equals(sizes.get(start))) {
        stages.add(new SoftmaxStage(first, sizes.get(start), end - start, mode));
        first += sizes.get(start) * (end - start);
        start = end;
      }
    }
    return stages;
  }

  enum Mode {
    /** Sets the outputs. */
    PREDICT,
    /** Also sets their logarithms, from the nets, so that they never underflow. */
    TRAIN,
    /** Turns slopes with respect to the outputs into deltas. */
    BACKWARD
  }

  @Override
  public String key() {
    return "softmax " + first + " " + size + " " + groups + " " + mode;
  }

  @Override
  public int cost() {
    return mode == Mode.BACKWARD ? 6 : 30;
  }

  @Override
  public void emit(Code vector, Site site) {
    // Nothing is summed across lanes, so that the width of a vector never changes a result.
    Code code = vector.scalar();
    code.loop(
        Index.of(first),
        Index.of(first + groups * size),
        size,
        group -> {
          Units units =
              body ->
                  code.loop(
                      Index.of(0),
                      Index.of(size),
                      1,
                      unit -> body.accept(signal -> site.of(signal).at(group.plus(unit))));
          if (mode == Mode.BACKWARD) {
            backward(code, units);
          } else {
            forward(code, units);
          }
        });
  }

  /** A loop over the units of a group, whose body finds each signal of the current unit. */
  private interface Units {
    void each(Consumer<Function<BufferRole, Buffer>> body);
  }

  private void forward(Code code, Units units) {
    Elementary math = new Elementary(code);
    Code.Variable largest = code.variable(code.constant(Double.NEGATIVE_INFINITY));
    units.each(unit -> largest.set(unit.apply(BufferRole.NET).load(code).max(largest.get())));
    Code.Variable sum = code.variable(code.constant(0));
    units.each(unit -> {
      Real power = code.let(math.exp(unit.apply(BufferRole.NET).load(code).minus(largest.get())));
      unit.apply(BufferRole.OUTPUT).store(power);
      sum.set(power.plus(sum.get()));
    });
    Real logOfSum = mode == Mode.TRAIN ? code.let(math.log(sum.get())) : null;
    units.each(unit -> {
      unit.apply(BufferRole.OUTPUT).store(unit.apply(BufferRole.OUTPUT).load(code).over(sum.get()));
      if (logOfSum != null) {
        unit.apply(BufferRole.SLOPE)
            .store(unit.apply(BufferRole.NET).load(code).minus(largest.get()).minus(logOfSum));
      }
    });
  }

  private static void backward(Code code, Units units) {
    Code.Variable mean = code.variable(code.constant(0));
    units.each(unit ->
        mean.set(
            unit.apply(BufferRole.DELTA)
                .load(code)
                .timesPlus(unit.apply(BufferRole.OUTPUT).load(code), mean.get())));
    units.each(unit ->
        unit.apply(BufferRole.DELTA)
            .store(
                unit.apply(BufferRole.DELTA)
                    .load(code)
                    .minus(mean.get())
                    .times(unit.apply(BufferRole.OUTPUT).load(code))));
  }
}
