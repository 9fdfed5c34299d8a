package dev.backprop.runtime.internal.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Operations in an order in which they can run. The first is the input. Immutable. */
public final class Graph {
  private final List<Op> ops;
  private final List<Integer> widths;

  private Graph(List<Op> ops, List<Integer> widths) {
    this.ops = List.copyOf(ops);
    this.widths = List.copyOf(widths);
  }

  public List<Op> ops() {
    return ops;
  }

  /** How many numbers an operation yields for each row. */
  public int width(int op) {
    return widths.get(op);
  }

  /** The position of the last operation. */
  public int last() {
    return ops.size() - 1;
  }

  /** Adds operations, and checks that each fits those that it reads. */
  public static final class Builder {
    private final List<Op> ops = new ArrayList<>();
    private final List<Integer> widths = new ArrayList<>();

    public Builder(int inputs) {
      ops.add(new Op.Input(inputs));
      widths.add(inputs);
    }

    /** Returns the operation's position. */
    public int add(Op op) {
      if (op instanceof Op.Sum sum) {
        int width = sum.sources().isEmpty() ? 0 : widths.get(sum.sources().get(0));
        return append(
            op,
            fitting(
                width,
                sum.sources().size() == sum.weights().size()
                    && sum.sources().stream().allMatch(source -> widths.get(source) == width)));
      }
      return append(
          op, widthOf(op, op.sources().stream().mapToInt(widths::get).reduce(0, Math::addExact)));
    }

    /** As {@link #add}, but gives the position of an equal operation if there is one already. */
    public int share(Op op) {
      int position = ops.indexOf(op);
      return position < 0 ? add(op) : position;
    }

    public int width(int op) {
      return widths.get(op);
    }

    private int append(Op op, int width) {
      widths.add(width);
      ops.add(op);
      return ops.size() - 1;
    }

    /** As {@link #share}, but leaves out a scaling that changes nothing. */
    public int scale(int source, List<Double> factors, List<Double> offsets) {
      boolean identity =
          factors.stream().allMatch(factor -> factor == 1)
              && offsets.stream().allMatch(offset -> offset == 0);
      return identity ? source : share(new Op.Scale(source, factors, offsets));
    }

    /** As {@link #share}, for the values of some operations side by side. */
    public int joined(List<Integer> parts) {
      return parts.size() == 1 ? parts.getFirst() : share(new Op.Concatenate(List.copyOf(parts)));
    }

    public Graph build() {
      return new Graph(ops, widths);
    }

    private static int widthOf(Op op, int given) {
      IntPredicate exists = column -> column >= 0 && column < given;
      return switch (op) {
        case Op.Select select ->
            fitting(
                select.columns().size(),
                select.columns().size() == select.fill().size()
                    && select.columns().stream().allMatch(exists::test));
        case Op.IsMissing missing ->
            fitting(missing.columns().size(), missing.columns().stream().allMatch(exists::test));
        case Op.Blank blank -> fitting(given, blank.columns().stream().allMatch(exists::test));
        case Op.Call call -> fitting(call.transform().width(), call.transform().length() == given);
        case Op.Length length -> fitting(1, length.steps() > 0 && given % length.steps() == 0);
        case Op.OneHot oneHot -> fitting(oneHot.neutral().size(), exists.test(oneHot.column()));
        case Op.Scale scale ->
            fitting(given, scale.factors().size() == given && scale.offsets().size() == given);
        case Op.Normalise normalise ->
            fitting(
                given,
                normalise.groups().stream().allMatch(size -> size > 0)
                    && normalise.groups().stream().mapToLong(size -> size).sum() == given);
        case Op.Network network ->
            fitting(network.layout().outputs(), network.layout().inputs() == given);
        default ->
            fitting(
                given,
                op instanceof Op.Concatenate || op instanceof Op.Apply || op instanceof Op.Hold);
      };
    }

    private static int fitting(int width, boolean fits) {
      if (!fits || width == 0) {
        throw new IllegalArgumentException("an operation does not fit the ones that it reads");
      }
      return width;
    }
  }
}
