package dev.backprop.api.graph;

import dev.backprop.api.Formula;
import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Operator;
import dev.backprop.api.TransferFunction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a {@link Value} does with its operands, and the rule for its width. A plugin seldom names
 * these, since the methods of a value apply them. Later releases may add more.
 */
public sealed interface Primitive {
  /**
   * The width of its result.
   *
   * @throws InputException if the operands do not fit it
   */
  long width(List<Value> operands);

  /** Whether its result differs between examples even where its operands do not. */
  default boolean variesByItself() {
    return false;
  }

  /** Gives a parameter its first values. */
  @FunctionalInterface
  interface Start {
    /** The array has a zero for each unit. The random numbers follow from the run's seed. */
    void fill(double[] values, RandomGenerator random);
  }

  /**
   * Numbers that the framework supplies for each example.
   *
   * @param flags the units that have only two values
   * @param categories for each column of labels, the units that code it
   */
  record Input(int units, List<Integer> flags, List<List<Integer>> categories)
      implements Primitive {
    public Input {
      flags = List.copyOf(flags);
      categories = categories.stream().map(List::copyOf).toList();
    }

    /** Inputs that are all quantities. */
    public static Value of(int units) {
      return new Value(new Input(units, List.of(), List.of()), List.of());
    }

    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 0);
      return units;
    }

    @Override
    public boolean variesByItself() {
      return true;
    }
  }

  /**
   * Its operand as a value with a time axis. The operand has the channels of each step in turn, and
   * then one unit more: how many of those steps the example has.
   */
  record Signal(int channels) implements Primitive {
    /** A signal that the framework supplies, with room for some steps. */
    public static Value of(int channels, int steps) {
      return new Value(new Signal(channels), List.of(Input.of(channels * steps + 1)));
    }

    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      int samples = operands.get(0).width() - 1;
      require(
          channels > 0 && samples > 0 && samples % channels == 0,
          samples + " samples do not make a signal of " + channels + " channels");
      return channels;
    }
  }

  /** At every {@code stride} steps, its operand's units at a window of {@code size} steps. */
  record Unfold(int size, int stride) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      require(
          size > 0 && stride > 0,
          "a window has the size " + size + " and the stride " + stride + "; give at least 1");
      return (long) size * operands.get(0).width();
    }
  }

  /** Each unit over all of an example's steps, by {@link Operator#ADD} or {@link Operator#MAX}. */
  record Pool(Operator operator) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      require(
          operator == Operator.ADD || operator == Operator.MAX, "steps are combined by ADD or MAX");
      return operands.get(0).width();
    }
  }

  /** Numbers that training adjusts. */
  record Parameter(String name, int units, Start start) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 0);
      return units;
    }
  }

  /** Numbers that never change. */
  record Constant(List<Double> values) implements Primitive {
    public Constant {
      values = List.copyOf(values);
      require(values.stream().allMatch(Double::isFinite), "a constant must be a finite number");
    }

    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 0);
      return values.size();
    }
  }

  /** For each unit, Σ W·X − K, with weights and thresholds that belong to this one value. */
  record Dense(int units, Optional<Initialiser> initialiser) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      return units;
    }

    /** It is computed for each example, whatever it reads. */
    @Override
    public boolean variesByItself() {
      return true;
    }
  }

  /**
   * A formula for each unit, whose variables are {@code x0}, {@code x1} and so on: its operands.
   */
  record Apply(Formula formula) implements Primitive {
    /** The variable that stands for the operand at a position. */
    public static Formula.Variable operand(int position) {
      return new Formula.Variable("x" + position);
    }

    @Override
    public long width(List<Value> operands) {
      Set<String> names =
          IntStream.range(0, operands.size())
              .mapToObj(position -> operand(position).name())
              .collect(Collectors.toSet());
      require(names.containsAll(formula.variables()), "a formula names an operand that it lacks");
      return common(operands);
    }
  }

  /** An activation of its first operand. The others are its {@link #learnt} constants. */
  record Activate(TransferFunction function) implements Primitive {
    /** What runs in place of the function's own code, if anything may. */
    public Optional<Formula> formula() {
      return function.formula().filter(_ -> !function.hasSurrogateDerivative());
    }

    /** The names of the constants that training adjusts, in order. */
    public List<String> learnt() {
      return formula().isEmpty()
          ? List.of()
          : List.copyOf(new TreeSet<>(function.learnt().keySet()));
    }

    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1 + learnt().size());
      require(
          operands.stream()
              .skip(1)
              .allMatch(
                  constant -> constant.primitive() instanceof Parameter && constant.width() == 1),
          "an activation's learnt constant must be a parameter of one unit");
      return operands.get(0).width();
    }
  }

  /** The loss of each unit of its first operand, against the second. */
  record Measure(Loss loss) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 2);
      int outputs = operands.get(0).width();
      int targets = operands.get(1).width();
      require(
          outputs == targets,
          "a loss compares "
              + outputs
              + " outputs with "
              + targets
              + " targets; give it as many of each");
      return outputs;
    }
  }

  /**
   * Each run of {@code size} units, combined by {@link Operator#ADD} or {@link Operator#MAX}. Units
   * that tie for the largest share its slope.
   */
  record Reduce(Operator operator, int size) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      require(
          operator == Operator.ADD || operator == Operator.MAX, "units are combined by ADD or MAX");
      int units = operands.get(0).width();
      require(
          size > 0 && units % size == 0,
          units + " units cannot be cut into runs of " + size + "; give a size that divides them");
      return units / size;
    }
  }

  /** Softmax over each run of units. */
  record Softmax(List<Integer> sizes) implements Primitive {
    public Softmax {
      sizes = List.copyOf(sizes);
    }

    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      int units = operands.get(0).width();
      require(
          sizes.stream().allMatch(size -> size > 0)
              && sizes.stream().mapToLong(size -> size).sum() == units,
          "softmax over runs of " + sizes + " does not fit " + units + " units");
      return units;
    }
  }

  /** Its operand's units at some positions. */
  record Gather(List<Integer> positions) implements Primitive {
    public Gather {
      positions = List.copyOf(positions);
    }

    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      int units = operands.get(0).width();
      for (int position : positions) {
        if (position < 0 || position >= units) {
          throw new InputException(
              "there is no position "
                  + position
                  + " among "
                  + units
                  + " units; give from 0 to "
                  + (units - 1));
        }
      }
      return positions.size();
    }
  }

  /** Its operands' units, side by side. */
  record Concatenate() implements Primitive {
    @Override
    public long width(List<Value> operands) {
      return operands.stream().mapToLong(Value::width).sum();
    }
  }

  /** Its operand, of which each example loses a share of the units in training. */
  record Dropout(double rate) implements Primitive {
    @Override
    public long width(List<Value> operands) {
      requireCount(operands, 1);
      require(
          rate > 0 && rate < 1, "the rate of dropout is " + rate + "; give one from 0 to below 1");
      return operands.get(0).width();
    }

    @Override
    public boolean variesByItself() {
      return true;
    }
  }

  /** The one width of some values, where a single unit stands for any number. */
  private static int common(List<Value> operands) {
    int width = 1;
    for (Value operand : operands) {
      require(
          width == 1 || operand.width() == 1 || operand.width() == width,
          "a value of "
              + width
              + " units is combined with one of "
              + operand.width()
              + "; give them the same number of units, or give one a single unit");
      width = Math.max(width, operand.width());
    }
    return width;
  }

  private static void requireCount(List<Value> operands, int count) {
    require(
        operands.size() == count,
        "a primitive takes " + count + " operands, not " + operands.size());
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new InputException(fault);
    }
  }
}
