package dev.backprop.core.internal.engine;

import dev.backprop.core.Precision;
import dev.backprop.core.internal.kernel.Call;
import dev.backprop.core.internal.kernel.Processor;
import dev.backprop.core.internal.kernel.Store;
import org.jspecify.annotations.Nullable;

/**
 * Runs rows of float64 values through a trained network. A row gives the same bits alone as in a
 * block. Used by one thread at a time; the weights may be shared.
 */
public final class Inference {
  /** Fewer rows than this would leave most of a block's lanes empty. */
  private static final int LEAST_BLOCK = 8;

  private final Processor processor;
  private final Layout layout;
  private final Store weights;
  private final int top;
  private final int inputCount;
  private final int outputCount;
  private @Nullable Single single;

  /** One of each width, since a stage works on its whole panel however few rows that holds. */
  private final @Nullable Block[] blocks = new Block[BlockForward.MAX_ROWS / Processor.PADDING];

  public Inference(Processor processor, Layout layout, Store weights) {
    this.processor = processor;
    this.layout = layout;
    this.weights = weights;
    top = layout.layers().size() - 1;
    inputCount = layout.inputs();
    outputCount = layout.outputs();
  }

  /** Runs up to a block of rows. Both arrays are [row][unit], with no gaps. */
  public void run(double[] inputs, double[] outputs, int rows) {
    if (rows >= LEAST_BLOCK) {
      Block many = block(rows);
      many.in.run(inputs, 0, inputCount, rows);
      many.run(outputs, rows);
      return;
    }
    Single one = single();
    for (int row = 0; row < rows; row++) {
      one.space.store.write(inputs, row * inputCount, one.inputsAt, inputCount);
      one.run(outputs, row);
    }
  }

  /**
   * As {@link #run}, straight from the caller's rows.
   *
   * @return false if an input was not finite, and the outputs are then meaningless. Such an input
   *     spoils every net of the first layer, so one net tells, at no cost for each input.
   */
  public boolean run(Feed feed, double[][] rows, int first, int count, double[] outputs) {
    boolean finite = true;
    if (count < LEAST_BLOCK) {
      for (int row = 0; row < count; row++) {
        finite &= run(feed, rows[first + row], outputs, row);
      }
      return finite;
    }
    Block many = block(count);
    if (many.wide == null) {
      many.fed.feed(feed, rows, first, count);
      many.run(outputs, count);
    } else {
      many.wide.nets(feed, rows, first, count);
      many.forward.runFromFirstNets(count);
      many.out.run(outputs, 0, outputCount, count);
    }
    return Double.isFinite(many.panels.store.sum(many.panels.at(0, Signal.NET), count));
  }

  /** As {@link #run(Feed, double[][], int, int, double[])}, for the one row at a position. */
  public boolean run(Feed feed, double[] row, double[] outputs, int position) {
    Single one = single();
    Store work = one.space.store;
    one.feeder.feed(feed, row, one.inputsAt);
    one.run(outputs, position);
    return Double.isFinite(work.get(one.firstNetAt));
  }

  private Single single() {
    if (single == null) {
      single = new Single();
    }
    return single;
  }

  private Block block(int rows) {
    int size = (rows - 1) / Processor.PADDING;
    Block block = blocks[size];
    if (block == null) {
      block = new Block(rows);
      blocks[size] = block;
    }
    return block;
  }

  private final class Single {
    final Workspace space = new Workspace(processor, layout, 1, null);
    final int inputsAt = space.inputsAt + 1;
    final int firstNetAt = space.at(0, Signal.NET);
    final Feeder feeder = new Feeder(processor, space.store, inputCount);
    private final int outputsAt = space.at(top, Signal.OUTPUT);
    private final long work = layout.parameters() + 100L;
    private final Call call;

    Single() {
      ExampleCode code = new ExampleCode(layout, space, false);
      call =
          processor.call(
              "predict " + code.key(),
              code::emitForward,
              0,
              0,
              ExampleCode.arguments(layout, space, weights));
    }

    void run(double[] outputs, int row) {
      call.run(work);
      space.store.read(outputsAt, outputs, row * outputCount, outputCount);
    }
  }

  private final class Block {
    final BlockForward forward;
    final Workspace panels;
    final Transposer in;
    final Transposer fed;
    final @Nullable WideInputs wide;
    final Transposer out;

    Block(int rows) {
      forward = new BlockForward(processor, layout, weights, rows, null);
      panels = forward.panels;
      in = inputs(Transposer.Way.TO_PANEL);
      fed = inputs(Transposer.Way.FED_TO_PANEL);
      wide = WideInputs.suits(layout) ? new WideInputs(processor, layout, weights, panels) : null;
      out =
          new Transposer(
              processor,
              Transposer.Way.FROM_PANEL,
              Precision.FLOAT64,
              panels,
              panels.at(top, Signal.OUTPUT),
              outputCount);
    }

    private Transposer inputs(Transposer.Way way) {
      return new Transposer(
          processor, way, Precision.FLOAT64, panels, panels.inputsAt + panels.stride, inputCount);
    }

    void run(double[] outputs, int rows) {
      forward.run(rows);
      out.run(outputs, 0, outputCount, rows);
    }
  }
}
