package dev.backprop.core.internal.engine;

import com.google.common.base.Suppliers;
import dev.backprop.api.InputException;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encoded rows, each stored as −1, its inputs, and its targets. Subsets share the storage. */
public final class Examples {
  /** The most values that one array can hold, less the padding. */
  private static final int MAX_VALUES = Integer.MAX_VALUE - 64;

  /** Inputs are sparse if at most one in this many is not zero. */
  private static final int SPARSE = 8;

  /** With fewer inputs than this, a product is as quick as looking their weights up. */
  public static final int LEAST_SPARSE_INPUTS = 128;

  private static final int SAMPLED_ROWS = 256;

  private final Precision precision;
  private final RealArray store;
  private final RealArray weights;
  private final int inputs;
  private final int outputs;

  /** The stored rows that these examples are, in their own order. Never changed. */
  final int[] natural;

  private final @Nullable PanelCache cache;

  /** The −1 and the inputs of every stored row, listed when they are first wanted. */
  private final Supplier<SparseRows> sparse;

  public Examples(Precision precision, int rows, int inputs, int outputs, boolean weighted) {
    this(
        precision,
        RealArray.of(precision, length(rows, 1 + inputs + outputs)),
        RealArray.of(precision, weighted ? rows : 0),
        inputs,
        outputs,
        IntStream.range(0, rows).toArray(),
        null);
  }

  private Examples(
      Precision precision,
      RealArray store,
      RealArray weights,
      int inputs,
      int outputs,
      int[] natural,
      @Nullable Supplier<SparseRows> shared) {
    int width = 1 + inputs + outputs;
    sparse =
        shared != null
            ? shared
            : Suppliers.memoize(
                () -> SparseRows.of(store, precision, natural.length, 1 + inputs, width));
    this.precision = precision;
    this.store = store;
    this.weights = weights;
    this.inputs = inputs;
    this.outputs = outputs;
    this.natural = natural;
    cache = PanelCache.ifSmall(precision, natural.length, inputs, outputs);
  }

  private static int length(int rows, int width) {
    long values = (long) rows * width;
    if (values > MAX_VALUES) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "%,d rows encode to %,d values; the limit is %,d, so use fewer rows or columns",
              rows,
              values,
              MAX_VALUES));
    }
    return (int) values + KernelContext.PADDING;
  }

  /** Those whose position passes a test. Each run takes its own subset, even of all of them. */
  public Examples where(IntPredicate test) {
    return new Examples(
        precision,
        store,
        weights,
        inputs,
        outputs,
        IntStream.range(0, rows()).filter(test).map(position -> natural[position]).toArray(),
        sparse);
  }

  public int rows() {
    return natural.length;
  }

  /** Sets a stored row from the given position in an array of inputs. */
  public void set(int row, double[] inputValues, int inputsAt, double[] targets, double weight) {
    int at = row * width();
    store.set(at, -1);
    store.write(inputValues, inputsAt, at + 1, inputs);
    store.write(targets, 0, at + 1 + inputs, outputs);
    if (isWeighted()) {
      weights.set(row, weight);
    }
  }

  public boolean isWeighted() {
    return weights.length() > 0;
  }

  double weight(int row) {
    return isWeighted() ? weights.get(row) : 1;
  }

  /** Where the panels of a block are kept, if it is one that every pass meets again. */
  @SuppressWarnings("ReferenceEquality") // Any other order is another array.
  @Nullable PanelCache cacheFor(int[] order, int first, int count) {
    boolean whole = count == CompiledGraph.MAX_ROWS && first % count == 0;
    return whole && order == natural ? cache : null;
  }

  /** Whether nearly all the inputs are zero, judged by rows spread over these examples. */
  boolean areSparse() {
    if (inputs < LEAST_SPARSE_INPUTS) {
      return false;
    }
    int sampled = Math.min(rows(), SAMPLED_ROWS);
    long count = 0;
    for (long index = 0; index < sampled; index++) {
      count +=
          SparseRows.count(store, natural[(int) (index * rows() / sampled)] * width() + 1, inputs);
    }
    return count * SPARSE <= (long) sampled * inputs;
  }

  SparseRows sparse() {
    return sparse.get();
  }

  double[] inputs(int row) {
    return slice(row * width() + 1, inputs);
  }

  double[] targets(int row) {
    return slice(row * width() + 1 + inputs, outputs);
  }

  Precision precision() {
    return precision;
  }

  int width() {
    return 1 + inputs + outputs;
  }

  Object array() {
    return store.array();
  }

  private double[] slice(int from, int count) {
    double[] values = new double[count];
    store.read(from, values, 0, count);
    return values;
  }
}
