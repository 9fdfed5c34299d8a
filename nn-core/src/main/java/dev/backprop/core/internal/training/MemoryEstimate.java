package dev.backprop.core.internal.training;

import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.engine.Examples;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.util.Heap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Estimates the heap that training holds at once. */
final class MemoryEstimate {
  /**
   * The weights, their gradient, the next one and a shard's, the best weights, and a trainer's two
   * states.
   */
  private static final int VECTORS = 7;

  /** Wide examples may also be listed as sparse rows, which adds up to this share. */
  private static final double SPARSE_COPY = 0.25;

  /** A pass holds a block's values and their slopes. */
  private static final int VALUES_OF_A_UNIT = 2 * Runner.BLOCK;

  private MemoryEstimate() {}

  /**
   * Checks that some designs can be trained on every fold.
   *
   * @throws InputException with the size that they need
   */
  static void check(PreparedData prepared, List<NetworkSpec> specs, int threads) {
    SplitData problem = prepared.problem();
    double rows = problem.partition().learning().size();
    int size =
        prepared.plan().settings().precision() == Precision.FLOAT64 ? Double.BYTES : Float.BYTES;
    int networks = specs.size() * problem.partition().folds();
    int atOnce = Math.min(threads, networks);
    Map<Object, Double> shared = new HashMap<>();
    double unshared = 0;
    double largest = 0;
    double panels = 0;
    double results = 0;
    for (NetworkSpec spec : specs) {
      Layout layout = spec.layout();
      double examples =
          rows
              * (1 + layout.inputs() + spec.targets().units())
              * size
              * (layout.inputs() < Examples.LEAST_SPARSE_INPUTS ? 1 : 1 + SPARSE_COPY);
      panels = Math.max(panels, (double) layout.units() * VALUES_OF_A_UNIT * size);
      Optional<Object> key = prepared.sharedEncoding(spec);
      key.ifPresent(encoding -> shared.put(encoding, examples));
      unshared = Math.max(unshared, key.isEmpty() ? examples : 0);
      largest = Math.max(largest, layout.parameters());
      results += (double) layout.parameters() * (Double.BYTES + size) * problem.partition().folds();
    }
    Heap.require(
        problem.partition().learning().bytes()
            + rows * Heap.BYTES_OF_A_ROW
            + shared.values().stream().mapToDouble(bytes -> bytes).sum()
            + atOnce * (unshared + largest * VECTORS * size)
            + threads * panels
            + results,
        String.format(Locale.ROOT, "training %,.0f parameters on %,.0f rows", largest, rows));
  }
}
