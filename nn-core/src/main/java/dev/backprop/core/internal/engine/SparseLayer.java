package dev.backprop.core.internal.engine;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.compiler.BackwardPass;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.compiler.Nodes;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.ColumnGroup;
import dev.backprop.runtime.internal.matrix.RowCode;
import dev.backprop.runtime.internal.matrix.Transposer;
import java.util.List;

/**
 * A first dense layer on inputs that are nearly all zero, such as the codes of labels. It looks up
 * the weights of the few others, with lanes across its units, where a product would take them all.
 */
final class SparseLayer {
  private static final int MATRIX = 0;
  private static final int UNITS = 1;
  private static final int VALUES = 2;
  private static final int COLUMNS = 3;
  private static final int BOUNDS = 4;

  private static final int MATRIX_AT = 0;
  private static final int ROWS = 1;

  private final Layout.Layer layer;
  private final RealArray nets;
  private final Transposer toPanel;
  private final Call forward;
  private final Call backward;

  /** For each row of the block, its first entry and then the end of its entries. */
  private final int[] bounds = new int[2 * CompiledGraph.MAX_ROWS];

  private long work;

  /** Whether one dense layer reads the inputs and nothing else does, so they need no panel. */
  static boolean suits(Criterion criterion, CompiledGraph graph, BackwardPass backward) {
    if (backward.deltas.isEmpty()) {
      return false;
    }
    Layout layout = criterion.layout();
    Layout.Layer first = backward.deltas.getLast().layer();
    return graph.beginsWith(first)
        && new Nodes(List.of(layout.output(), criterion.loss(), layout.input()))
            .readers(layout.input())
            .equals(List.of(first.nets()));
  }

  /** The deltas are those of the layer, as [row][unit]. */
  SparseLayer(
      KernelContext processor,
      CompiledGraph graph,
      Layout.Layer layer,
      RealArray weights,
      RealArray deltas) {
    this.layer = layer;
    nets = processor.store(graph.stride * layer.pitch());
    toPanel =
        graph.transposer(
            Transposer.Way.TO_PANEL, processor.precision(), graph.at(layer.nets()), layer.units());
    forward = call(processor, true, weights, nets);
    backward = call(processor, false, weights, deltas);
  }

  private Call call(KernelContext processor, boolean gathers, RealArray matrix, RealArray rows) {
    int units = layer.units();
    Call call =
        processor.call(
            "sparse " + gathers + " " + units,
            code -> emit(code, gathers, units),
            2,
            0,
            matrix.array(),
            rows.array(),
            rows.array(),
            bounds,
            bounds);
    call.integers[MATRIX_AT] = layer.at();
    call.warmUpWithAtMost(ROWS, 4);
    return call;
  }

  /** Fills the panel of the nets, for the examples from a position of an order. */
  void nets(SparseRows inputs, int[] order, int first, int rows) {
    work = 0;
    for (int row = 0; row < rows; row++) {
      bounds[2 * row] = inputs.starts()[order[first + row]];
      bounds[2 * row + 1] = inputs.starts()[order[first + row] + 1];
      work += 4L * (bounds[2 * row + 1] - bounds[2 * row]) * layer.units();
    }
    point(forward, inputs, rows);
    point(backward, inputs, rows);
    forward.run(work);
    toPanel.run(nets.array(), 0, layer.pitch(), rows);
  }

  private static void point(Call call, SparseRows inputs, int rows) {
    call.objects[VALUES] = inputs.values().array();
    call.objects[COLUMNS] = inputs.columns();
    call.integers[ROWS] = rows;
  }

  /** The layer's gradient for the block whose nets were found last. */
  void gradient(RealArray gradient, boolean accumulates) {
    if (!accumulates) {
      gradient.fill(layer.at(), (layer.inputs() + 1) * layer.pitch(), 0);
    }
    backward.objects[MATRIX] = gradient.array();
    backward.run(work);
  }

  private static void emit(Code code, boolean gathers, int units) {
    int pitch = KernelContext.pitch(units);
    for (ColumnGroup group : RowCode.groups(code, units, false)) {
      code.loop(
          Index.of(0),
          code.integer(ROWS),
          1,
          number ->
              code.part(
                  number,
                  (part, row) ->
                      group.each(part, columns -> emitRow(part, gathers, row, pitch, columns))));
    }
  }

  /** Sums some rows of the matrix into a row of units, or adds the units to each of those rows. */
  private static void emitRow(
      Code code, boolean gathers, Index row, int pitch, List<Index> columns) {
    Buffer matrix = code.buffer(MATRIX).at(code.integer(MATRIX_AT));
    Buffer values = code.buffer(VALUES);
    Buffer own = code.buffer(UNITS).at(row.times(pitch)).fixed(code);
    List<Code.Variable> units =
        gathers
            ? RowCode.zeros(code, columns.size())
            : columns.stream().map(column -> code.variable(own.at(column).load(code))).toList();
    code.loop(
        code.lookUp(BOUNDS, row.times(2)),
        code.lookUp(BOUNDS, row.times(2).plus(1)),
        1,
        entry -> {
          Real input = code.let(values.at(entry).broadcast(code));
          Buffer line = matrix.at(code.lookUp(COLUMNS, entry).times(pitch)).fixed(code);
          for (int v = 0; v < columns.size(); v++) {
            Buffer place = line.at(columns.get(v));
            Code.Variable unit = units.get(v);
            if (gathers) {
              unit.set(input.timesPlus(place.load(code), unit.get()));
            } else {
              place.store(input.timesPlus(unit.get(), place.load(code)));
            }
          }
        });
    if (gathers) {
      RowCode.store(own, columns, units);
    }
  }
}
