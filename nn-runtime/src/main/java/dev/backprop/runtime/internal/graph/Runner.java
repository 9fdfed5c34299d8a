package dev.backprop.runtime.internal.graph;

import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.matrix.Feed;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a graph on a block of rows at a time. Used by one thread at a time. */
public final class Runner {
  /** The most rows in a block. */
  public static final int BLOCK = 64;

  private final Graph graph;
  private final Steps.Step[] steps;
  private final double[][] values;
  private final @Nullable Shortcut shortcut;
  private int capacity;
  private double[][] spareRows = {};

  /** A network, at a position of the graph, that can read the caller's rows for itself. */
  private record Shortcut(Feed feed, Inference network, int position) {}

  public Runner(Graph graph, KernelPath kernels) {
    this(graph, kernels, graph.last());
  }

  /** Runs only one operation and those that it depends on. */
  public Runner(Graph graph, KernelPath kernels, int wanted) {
    this.graph = graph;
    BitSet needed = new BitSet();
    needed.set(wanted);
    for (int position = wanted; position > 0; position = needed.previousSetBit(position - 1)) {
      graph.ops().get(position).sources().forEach(needed::set);
    }
    steps = new Steps.Step[graph.last()];
    values = new double[graph.last() + 1][];
    Shortcut found = null;
    for (int position = 1; position <= graph.last(); position++) {
      if (!needed.get(position)) {
        steps[position - 1] = (all, out, rows) -> {};
      } else if (graph.ops().get(position) instanceof Op.Network network) {
        Inference inference =
            new Inference(
                new KernelContext(network.precision(), kernels),
                network.layout(),
                network.weights());
        steps[position - 1] = (all, out, rows) -> inference.run(all[network.source()], out, rows);
        Feed feed = network.layout().isChain() ? feedOf(graph, position) : null;
        found = feed == null ? found : new Shortcut(feed, inference, position);
      } else {
        steps[position - 1] = Steps.of(graph, position, kernels);
      }
    }
    shortcut = found;
  }

  /**
   * The graph's start as a feed, if it is a selection and perhaps a scaling for this network alone.
   */
  private static @Nullable Feed feedOf(Graph graph, int network) {
    List<Op> ops = graph.ops();
    boolean chain =
        IntStream.rangeClosed(1, graph.last())
            .allMatch(position ->
                position <= network
                    ? ops.get(position).sources().equals(List.of(position - 1))
                    : ops.get(position).sources().stream().allMatch(source -> source >= network));
    if (!chain || !(ops.get(1) instanceof Op.Select select)) {
      return null;
    }
    int width = select.columns().size();
    if (network == 2) {
      // Adding −0 changes no number, not even a zero's sign.
      return new Feed(
          select.columns(), Collections.nCopies(width, 1.0), Collections.nCopies(width, -0.0));
    }
    return network == 3 && ops.get(2) instanceof Op.Scale scale
        ? new Feed(select.columns(), scale.factors(), scale.offsets())
        : null;
  }

  /** The array to fill with the inputs of this many rows, as [row][input]. */
  public double[] input(int rows) {
    if (rows > capacity) {
      capacity = rows == 1 ? 1 : BLOCK;
      Arrays.setAll(values, op -> new double[capacity * graph.width(op) + Elementwise.SPARE]);
    }
    return values[0];
  }

  /** At least this many rows for the caller to fill, and then give to {@link #tryDirectly}. */
  public double[][] spareRows(int rows) {
    if (rows > spareRows.length) {
      spareRows = new double[rows][graph.width(0)];
    }
    return spareRows;
  }

  public void run(int rows) {
    runAfter(0, rows);
  }

  /**
   * Runs rows without their being copied to {@link #input}, if the graph allows it and none of the
   * values that it uses is missing or infinite. Returns whether it did.
   */
  public boolean tryDirectly(double[][] rows, int first, int count) {
    input(count);
    if (shortcut == null
        || !shortcut
            .network()
            .run(shortcut.feed(), rows, first, count, values[shortcut.position()])) {
      return false;
    }
    runAfter(shortcut.position(), count);
    return true;
  }

  /** As {@link #tryDirectly(double[][], int, int)}, for one row. */
  public boolean tryDirectly(double[] row) {
    input(1);
    if (shortcut == null
        || !shortcut.network().run(shortcut.feed(), row, values[shortcut.position()], 0)) {
      return false;
    }
    runAfter(shortcut.position(), 1);
    return true;
  }

  private void runAfter(int position, int rows) {
    for (int step = position; step < steps.length; step++) {
      steps[step].run(values, values[step + 1], rows);
    }
  }

  /** An operation's results from the last run, as [row][value]. */
  public double[] values(int op) {
    return values[op];
  }
}
