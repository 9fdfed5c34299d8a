package dev.backprop.runtime.internal.chain;

import com.google.common.collect.MapMaker;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.Feed;
import dev.backprop.runtime.internal.matrix.Feeder;
import dev.backprop.runtime.internal.matrix.Product;
import dev.backprop.runtime.internal.matrix.Product.Matrix;
import dev.backprop.runtime.internal.matrix.Transposer;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the first layer's nets with lanes across its units. Where the inputs far outnumber the
 * units, it is cheaper to turn the nets into a panel than the inputs.
 */
public final class WideInputs {
  private static final int STRIP = 64;

  /**
   * For a network's weights, its first layer's in strips of units, which its threads share. Whole
   * rows lie so far apart that a sweep down them falls into a few sets of the first-level cache.
   */
  private static final Map<RealArray, RealArray> STRIPS = new MapMaker().weakKeys().makeMap();

  private final int units;
  private final int depth;
  private final int pitch;
  private final int netPitch;
  private final RealArray nets;
  private final Feeder feeder;
  private final Product[] products;
  private final Transposer toPanel;

  /** Only a tall product sums in the same order whichever way its lanes run. */
  public static boolean suits(Layout layout) {
    int units = layout.isChain() ? layout.layers().get(0).units() : 0;
    return Product.isTall(units) && layout.inputs() >= 2 * units;
  }

  public WideInputs(
      KernelContext processor, Layout layout, RealArray weights, CompiledGraph graph) {
    Layout.Layer layer = layout.layers().get(0);
    int rows = CompiledGraph.MAX_ROWS + Product.SPARE_ROWS;
    units = layer.units();
    depth = layer.inputs() + 1;
    pitch = KernelContext.padded(depth) + 2 * KernelContext.PADDING;
    netPitch = layer.pitch();
    RealArray inputs = processor.store(rows * pitch);
    IntStream.range(0, rows).forEach(row -> inputs.set(row * pitch, -1));
    nets = processor.store(rows * netPitch);
    feeder = new Feeder(processor, inputs, layer.inputs());
    RealArray strips = STRIPS.computeIfAbsent(weights, _ -> strips(processor, layer, weights));
    products = new Product[(units - 1) / STRIP + 1];
    Arrays.setAll(
        products,
        strip ->
            new Product(
                processor,
                new Matrix(inputs.array(), 0, pitch, 1),
                new Matrix(strips.array(), strip * depth * STRIP, STRIP, 1),
                new Matrix(nets.array(), strip * STRIP, netPitch, 1),
                CompiledGraph.MAX_ROWS,
                STRIP));
    toPanel =
        graph.transposer(
            Transposer.Way.TO_PANEL, processor.precision(), graph.at(layer.nets()), units);
  }

  private static RealArray strips(KernelContext processor, Layout.Layer layer, RealArray weights) {
    int depth = layer.inputs() + 1;
    RealArray strips = processor.store(((layer.units() - 1) / STRIP + 1) * STRIP * depth);
    for (int first = 0; first < layer.units(); first += STRIP) {
      for (int row = 0; row < depth; row++) {
        System.arraycopy(
            weights.array(),
            layer.at() + row * layer.pitch() + first,
            strips.array(),
            first * depth + row * STRIP,
            Math.min(STRIP, layer.units() - first));
      }
    }
    return strips;
  }

  public void nets(Feed feed, double[][] rows, int first, int count) {
    for (int row = 0; row < count; row++) {
      feeder.feed(feed, rows[first + row], row * pitch + 1);
    }
    for (int strip = 0; strip < products.length; strip++) {
      products[strip].setRows(count);
      products[strip].run(Math.min(STRIP, units - strip * STRIP), depth, false);
    }
    toPanel.run(nets.array(), 0, netPitch, count);
  }
}
