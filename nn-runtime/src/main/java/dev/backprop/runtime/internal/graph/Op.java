package dev.backprop.runtime.internal.graph;

import dev.backprop.api.Formula;
import dev.backprop.api.TransferFunction;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.Collections;
import java.util.List;

/** An operation that yields some numbers for each row, from those of earlier operations. */
public sealed interface Op {
  /** The positions in the graph of the operations that it reads. */
  List<Integer> sources();

  /** An operation that reads just one other. */
  sealed interface Unary extends Op {
    int source();

    @Override
    default List<Integer> sources() {
      return List.of(source());
    }
  }

  /**
   * The model's inputs: a number, or the position of a label among its column's. NaN is missing.
   */
  record Input(int width) implements Op {
    @Override
    public List<Integer> sources() {
      return List.of();
    }
  }

  /** Some of the source's values, each with a stand-in for when it is missing. */
  record Select(int source, List<Integer> columns, List<Double> fill) implements Unary {
    /** A missing value stays missing. */
    public static Select withGaps(int source, List<Integer> columns) {
      return new Select(source, columns, Collections.nCopies(columns.size(), Double.NaN));
    }
  }

  /** For some of the source's values, 1 if it is missing and otherwise 0. */
  record IsMissing(int source, List<Integer> columns) implements Unary {}

  /**
   * A 1 at a label's position and 0 elsewhere, where later labels share the last position. A label
   * that training did not see gives the {@code neutral} code instead.
   */
  record OneHot(int source, int column, List<Double> neutral) implements Unary {}

  /** Each value times its factor, plus its offset. */
  record Scale(int source, List<Double> factors, List<Double> offsets) implements Unary {}

  /** The source's values, with NaN in place of any marker in the given columns. */
  record Blank(int source, List<Integer> columns, List<Double> markers) implements Unary {}

  /** A formula of {@code x}, applied to each value. */
  record Apply(int source, Formula formula) implements Unary {}

  /** The source's values as a signal, in which a missing sample repeats the one before it. */
  record Hold(int source) implements Unary {}

  /** Where the last sample of any channel lies, from 1. Each run of the source is a channel. */
  record Length(int source, int steps) implements Unary {}

  /** The source's values as a signal, through a plugin. */
  record Call(int source, FittedTransform transform) implements Unary {}

  /** The sum of sources of one width, each times its weight. */
  record Sum(List<Integer> sources, List<Double> weights) implements Op {}

  /** The values of the sources, side by side. */
  record Concatenate(List<Integer> sources) implements Op {}

  /** Each group of values, with any below 0 raised to it, divided by its sum. */
  record Normalise(int source, List<Integer> groups) implements Unary {}

  /**
   * A graph that is trained. This is the only operation that may work in float32.
   *
   * @param plugins the activations that are Java code
   * @param weights never changed
   */
  record Network(
      int source, Precision precision, Layout layout, List<PluginUse<?>> plugins, RealArray weights)
      implements Unary {
    public PluginUse<?> useOf(TransferFunction function) {
      return PluginUse.<PluginUse<?>>among(plugins, function).orElseThrow();
    }
  }
}
