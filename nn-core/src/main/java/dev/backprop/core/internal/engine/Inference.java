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
  private @Nullable Single single;
  private @Nullable Block block;

  public Inference(Processor processor, Layout layout, Store weights) {
    this.processor = processor;
    this.layout = layout;
    this.weights = weights;
    top = layout.layers().size() - 1;
  }

  /** Both arrays are [row][unit], with no gaps. */
  public void run(double[] inputs, double[] outputs, int rows) {
    int row = 0;
    // Once the block kernels are in use they take stragglers too, which spares a compilation.
    while (rows - row >= LEAST_BLOCK
        || (row < rows && block != null && single == null && rows > 1)) {
      if (block == null) {
        block = new Block();
      }
      int count = Math.min(BlockForward.MAX_ROWS, rows - row);
      block.run(inputs, outputs, row, count);
      row += count;
    }
    for (; row < rows; row++) {
      if (single == null) {
        single = new Single();
      }
      single.run(inputs, outputs, row);
    }
  }

  private final class Single {
    private final Workspace space = new Workspace(processor, layout, 1, false);
    private final int inputCount = layout.inputs();
    private final int outputCount = layout.outputs();
    private final int outputsAt = space.at(top, Signal.OUTPUT);
    private final long work = layout.parameters() + 100L;
    private final Call call;

    Single() {
      ExampleCode code = new ExampleCode(layout, space, null, false);
      call =
          processor.call(
              "predict " + code.key(),
              code::emitForward,
              0,
              0,
              ExampleCode.arguments(layout, space, weights));
    }

    void run(double[] inputs, double[] outputs, int row) {
      space.store.write(inputs, row * inputCount, space.inputsAt + 1, inputCount);
      call.run(work);
      space.store.read(outputsAt, outputs, row * outputCount, outputCount);
    }
  }

  private final class Block {
    private final BlockForward forward =
        new BlockForward(processor, layout, weights, BlockForward.MAX_ROWS, null);
    private final Workspace panels = forward.panels;
    private final Transposer in =
        new Transposer(
            processor,
            Transposer.Way.TO_PANEL,
            Precision.FLOAT64,
            panels,
            panels.inputsAt + panels.stride,
            layout.inputs());
    private final Transposer out =
        new Transposer(
            processor,
            Transposer.Way.FROM_PANEL,
            Precision.FLOAT64,
            panels,
            panels.at(top, Signal.OUTPUT),
            layout.outputs());

    void run(double[] inputs, double[] outputs, int first, int rows) {
      in.run(inputs, first * layout.inputs(), layout.inputs(), rows);
      forward.run(rows);
      out.run(outputs, first * layout.outputs(), layout.outputs(), rows);
    }
  }
}
