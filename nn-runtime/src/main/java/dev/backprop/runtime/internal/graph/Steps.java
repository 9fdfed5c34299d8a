package dev.backprop.runtime.internal.graph;

import dev.backprop.runtime.internal.kernel.KernelPath;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** The code of each operation. Arrays are [row][value], with no gaps. */
final class Steps {
  /** Computes an operation for some rows; {@code values} holds every operation's array. */
  interface Step {
    void run(double[][] values, double[] out, int rows);
  }

  private Steps() {}

  /** For any operation but a network. */
  static Step of(Graph graph, int position, KernelPath kernels) {
    Op op = graph.ops().get(position);
    int width = graph.width(position);
    if (op instanceof Op.Concatenate concatenate) {
      return concatenate(
          ints(concatenate.sources()),
          concatenate.sources().stream().mapToInt(graph::width).toArray(),
          width);
    }
    if (op instanceof Op.Sum sum) {
      return sum(ints(sum.sources()), doubles(sum.weights()), width);
    }
    int source = ((Op.Unary) op).source();
    int given = graph.width(source);
    return switch (op) {
      case Op.Select select ->
          select(source, given, ints(select.columns()), doubles(select.fill()));
      case Op.IsMissing missing -> isMissing(source, given, ints(missing.columns()));
      case Op.Blank blank -> blank(source, given, ints(blank.columns()), doubles(blank.markers()));
      case Op.Apply apply -> {
        Elementwise formula = new Elementwise(apply.formula(), kernels);
        yield (values, out, rows) -> formula.run(values[source], out, rows * width);
      }
      case Op.Hold _ -> eachSignal(source, given, width, FittedTransform::withoutGaps);
      case Op.Length length ->
          eachSignal(source, given, width, all -> lengthOf(all, length.steps()));
      case Op.Call call -> eachSignal(source, given, width, call.transform()::apply);
      case Op.OneHot oneHot -> oneHot(source, given, oneHot.column(), doubles(oneHot.neutral()));
      case Op.Scale scale -> scale(source, doubles(scale.factors()), doubles(scale.offsets()));
      default -> normalise(source, ints(((Op.Normalise) op).groups()));
    };
  }

  private static Step select(int source, int given, int[] columns, double[] fill) {
    return (values, out, rows) -> {
      double[] in = values[source];
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < columns.length; i++) {
          double value = in[row * given + columns[i]];
          out[row * columns.length + i] = Double.isNaN(value) ? fill[i] : value;
        }
      }
    };
  }

  private static Step isMissing(int source, int given, int[] columns) {
    return (values, out, rows) -> {
      double[] in = values[source];
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < columns.length; i++) {
          out[row * columns.length + i] = Double.isNaN(in[row * given + columns[i]]) ? 1 : 0;
        }
      }
    };
  }

  private static Step blank(int source, int width, int[] columns, double[] markers) {
    return (values, out, rows) -> {
      System.arraycopy(values[source], 0, out, 0, rows * width);
      for (double marker : markers) {
        for (int at = 0; at < rows * width; at += width) {
          for (int column : columns) {
            out[at + column] = out[at + column] == marker ? Double.NaN : out[at + column];
          }
        }
      }
    };
  }

  private static Step eachSignal(int source, int given, int width, UnaryOperator<double[]> change) {
    return (values, out, rows) -> {
      for (int row = 0; row < rows; row++) {
        System.arraycopy(
            change.apply(Arrays.copyOfRange(values[source], row * given, (row + 1) * given)),
            0,
            out,
            row * width,
            width);
      }
    };
  }

  private static double[] lengthOf(double[] channels, int steps) {
    int length = 0;
    for (int index = 0; index < channels.length; index++) {
      length = Double.isNaN(channels[index]) ? length : Math.max(length, index % steps + 1);
    }
    return new double[] {length};
  }

  private static Step sum(int[] sources, double[] weights, int width) {
    return (values, out, rows) -> {
      Arrays.fill(out, 0, rows * width, 0);
      for (int part = 0; part < sources.length; part++) {
        double[] in = values[sources[part]];
        for (int i = 0; i < rows * width; i++) {
          out[i] += weights[part] * in[i];
        }
      }
    };
  }

  private static Step oneHot(int source, int given, int column, double[] neutral) {
    int width = neutral.length;
    return (values, out, rows) -> {
      Arrays.fill(out, 0, rows * width, 0);
      for (int row = 0; row < rows; row++) {
        double label = values[source][row * given + column];
        if (label >= 0) {
          out[row * width + Math.min((int) label, width - 1)] = 1;
        } else {
          System.arraycopy(neutral, 0, out, row * width, width);
        }
      }
    };
  }

  private static Step scale(int source, double[] factors, double[] offsets) {
    return (values, out, rows) -> {
      double[] in = values[source];
      for (int at = 0; at < rows * factors.length; at += factors.length) {
        for (int i = 0; i < factors.length; i++) {
          out[at + i] = in[at + i] * factors[i] + offsets[i];
        }
      }
    };
  }

  private static Step concatenate(int[] sources, int[] widths, int width) {
    return (values, out, rows) -> {
      int offset = 0;
      for (int part = 0; part < sources.length; part++) {
        for (int row = 0; row < rows; row++) {
          System.arraycopy(
              values[sources[part]], row * widths[part], out, row * width + offset, widths[part]);
        }
        offset += widths[part];
      }
    };
  }

  private static Step normalise(int source, int[] groups) {
    return (values, out, rows) -> {
      double[] in = values[source];
      int at = 0;
      for (int row = 0; row < rows; row++) {
        for (int size : groups) {
          double sum = 0;
          for (int i = at; i < at + size; i++) {
            sum += in[i] < 0 ? 0 : in[i];
          }
          for (int i = at; i < at + size; i++) {
            out[i] = sum == 0 ? 1.0 / size : (in[i] < 0 ? 0 : in[i]) / sum;
          }
          at += size;
        }
      }
    };
  }

  private static int[] ints(List<Integer> list) {
    return list.stream().mapToInt(Integer::intValue).toArray();
  }

  private static double[] doubles(List<Double> list) {
    return list.stream().mapToDouble(Double::doubleValue).toArray();
  }
}
