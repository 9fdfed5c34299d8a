package dev.backprop.runtime.internal.matrix;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import java.util.function.Consumer;

/** Puts a caller's row through a {@link Feed}, into neighbouring places of a store. */
public final class Feeder {
  private static final int ROW = 0;
  private static final int FACTORS = 1;
  private static final int OFFSETS = 2;
  private static final int OUT = 3;
  private static final int ROW_AT = 0;
  private static final int OUT_AT = 1;

  /** The doubles in the widest vector. A shorter row cannot be read by vectors. */
  private static final int LEAST_INPUTS = KernelContext.PADDING / 2;

  private final RealArray store;
  private final int inputs;
  private final Call call;

  /** The store needs {@link KernelContext#PADDING} spare places after each row that is fed. */
  public Feeder(KernelContext processor, RealArray store, int inputs) {
    this.store = store;
    this.inputs = inputs;
    Object out = store.array();
    call = processor.call("feed " + inputs, code -> emit(code, inputs), 2, 0, out, out, out, out);
  }

  @SuppressWarnings("ReferenceEquality") // A feed's arrays never change.
  public void feed(Feed feed, double[] row, int at) {
    if (!feed.consecutive || inputs < LEAST_INPUTS) {
      for (int input = 0; input < inputs; input++) {
        store.set(at + input, row[feed.columns[input]] * feed.factors[input] + feed.offsets[input]);
      }
      return;
    }
    if (call.objects[FACTORS] != feed.factors) {
      call.objects[FACTORS] = feed.factors;
      call.objects[OFFSETS] = feed.offsets;
      call.integers[ROW_AT] = feed.columns[0];
    }
    call.objects[ROW] = row;
    call.integers[OUT_AT] = at;
    call.run(4L * inputs);
  }

  private static void emit(Code code, int inputs) {
    Buffer row = code.buffer(ROW, Precision.FLOAT64).at(code.integer(ROW_AT));
    Buffer factors = code.buffer(FACTORS, Precision.FLOAT64);
    Buffer offsets = code.buffer(OFFSETS, Precision.FLOAT64);
    Buffer out = code.buffer(OUT).at(code.integer(OUT_AT));
    Code wide = row.viewOf(code);
    Consumer<Index> vector =
        i ->
            out.at(i)
                .storeNarrowed(
                    row.at(i)
                        .load(wide)
                        .times(factors.at(i).load(wide))
                        .plus(offsets.at(i).load(wide)));
    // The row has no padding, so the last vector overlaps the one before it.
    int last = inputs - wide.lanes();
    wide.eachVector(Index.of(last), vector);
    vector.accept(Index.of(last));
  }
}
