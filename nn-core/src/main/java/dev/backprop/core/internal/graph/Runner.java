package dev.backprop.core.internal.graph;

import dev.backprop.core.Kernels;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Runs a graph on a block of rows at a time. Used by one thread at a time. */
public final class Runner {
  /** The most rows in a block. */
  public static final int BLOCK = 64;

  private final Graph graph;
  private final Steps.Step[] steps;
  private final double[][] values;
  private int capacity;

  public Runner(Graph graph, Kernels kernels) {
    this.graph = graph;
    steps =
        IntStream.rangeClosed(1, graph.last())
            .mapToObj(op -> Steps.of(graph, op, kernels))
            .toArray(Steps.Step[]::new);
    values = new double[graph.last() + 1][];
  }

  /** The array to fill with the inputs of this many rows, as [row][input]. */
  public double[] input(int rows) {
    if (rows > capacity) {
      capacity = rows == 1 ? 1 : BLOCK;
      Arrays.setAll(values, op -> new double[capacity * graph.width(op)]);
    }
    return values[0];
  }

  public void run(int rows) {
    for (int step = 0; step < steps.length; step++) {
      steps[step].run(values, values[step + 1], rows);
    }
  }

  /** An operation's results from the last run, as [row][value]. */
  public double[] values(int op) {
    return values[op];
  }
}
