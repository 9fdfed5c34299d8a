package dev.backprop.runtime.internal.compiler;

import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.Transposer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A compiled graph's way back, in stretches. Each but the last ends where one more dense layer's
 * deltas are known, so that layer's gradient can be found while they are in the cache.
 */
public final class BackwardPass {
  /**
   * A dense layer's deltas.
   *
   * @param feedAt where its row of −1 lies in the workspace, and then its inputs
   * @param rows the deltas times a factor, as [step][row][unit] with the layer's pitch
   * @param stride the rows of each step
   */
  public record Deltas(
      Layout.Layer layer, int feedAt, RealArray rows, Transposer toRows, int steps, int stride) {
    /** How far a step's feed lies from the first step's. */
    public int feedOffset(int step) {
      return step * (layer.inputs() + 1) * stride;
    }

    /** Where a step's deltas start among the {@link #rows}. */
    public int rowsOffset(int step) {
      return step * stride * layer.pitch();
    }

    private void fillRows(int count) {
      for (int step = 0; step < steps; step++) {
        toRows.shift(step * layer.units() * stride);
        toRows.run(rows.array(), rowsOffset(step), layer.pitch(), count);
      }
    }
  }

  /** In the order in which they become known. */
  public final List<Deltas> deltas = new ArrayList<>();

  private final IntConsumer[][] stretches;

  public BackwardPass(KernelContext processor, CompiledGraph graph) {
    List<IntConsumer[]> all = new ArrayList<>();
    List<IntConsumer> stretch = new ArrayList<>();
    for (Instruction instruction : graph.backward()) {
      if (instruction instanceof Instruction.Deltas known) {
        int steps = known.layer().stepsIn(known.deltas());
        RealArray rows = processor.store(steps * graph.stride * known.layer().pitch());
        Transposer toRows =
            graph.transposer(
                Transposer.Way.SCALED_FROM_PANEL,
                processor.precision(),
                known.deltas().at,
                known.layer().units());
        toRows.setFactor(1);
        deltas.add(
            new Deltas(
                known.layer(),
                known.inputs().at - graph.stride,
                rows,
                toRows,
                steps,
                graph.stride));
        stretch.add(deltas.getLast()::fillRows);
        all.add(stretch.toArray(IntConsumer[]::new));
        stretch.clear();
      } else {
        stretch.add(graph.bind(instruction));
      }
    }
    all.add(stretch.toArray(IntConsumer[]::new));
    stretches = all.toArray(IntConsumer[][]::new);
  }

  public void run(int stretch, int rows) {
    for (IntConsumer step : stretches[stretch]) {
      step.accept(rows);
    }
  }

  /** Runs the first stretches. One more than there are dense layers is all of them. */
  public void runFirst(int count, int rows) {
    for (int stretch = 0; stretch < count; stretch++) {
      run(stretch, rows);
    }
  }
}
