package dev.backprop.runtime.internal.compiler;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Formula;
import dev.backprop.api.InputException;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.Product;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Allots the workspace of a compiled graph, and names the units that its formulas read. */
final class Panels {
  /** The rows of a block, or 1 for a single row. */
  final int stride;

  private final List<Panel> ofRows = new ArrayList<>();
  private final Map<Panel, List<Double>> constants = new LinkedHashMap<>();
  private final Map<Panel.Units, Formula> variables = new HashMap<>();
  private final Map<String, Panel.Units> named = new HashMap<>();
  private final Map<Panel, Double> presets = new HashMap<>();
  private int length;

  Panels(int stride) {
    this.stride = stride;
  }

  /** It has room for what a kernel's last vector or last tile overruns. */
  Panel rows(int width) {
    int lead = KernelContext.padded(stride);
    int size = stride == 1 ? width + KernelContext.PADDING : (width + Product.SPARE_ROWS) * stride;
    Panel panel = new Panel(Panel.Kind.ROWS, take(lead + size) + lead, width, stride);
    ofRows.add(panel);
    return panel;
  }

  Panel sums(int width) {
    return new Panel(
        Panel.Kind.SUMS, take(width * KernelContext.PADDING), width, KernelContext.PADDING);
  }

  Panel constants(List<Double> values) {
    Panel panel =
        new Panel(
            Panel.Kind.CONSTANTS, take(values.size() + KernelContext.PADDING), values.size(), 1);
    constants.put(panel, values);
    return panel;
  }

  /** Gives every row of every unit a value that nothing will change. */
  void preset(Panel panel, double value) {
    presets.put(panel, value);
  }

  private int take(int size) {
    int at = length;
    length += KernelContext.padded(size);
    if (length < 0) {
      throw new InputException("the network's graph is too large to compile; give it fewer units");
    }
    return at;
  }

  /** A workspace, with all that never changes in place. */
  RealArray store(KernelContext processor) {
    RealArray store = processor.store(length);
    ofRows.forEach(panel -> store.fill(panel.at - stride, stride, -1));
    presets.forEach((panel, value) -> store.fill(panel.at, panel.width * stride, value));
    constants.forEach((panel, values) ->
        store.write(
            values.stream().mapToDouble(Double::doubleValue).toArray(), 0, panel.at, panel.width));
    return store;
  }

  /** What stands for some units in a formula. */
  Formula variable(Panel.Units units) {
    return variables.computeIfAbsent(
        units,
        _ -> {
          String name = "@" + named.size();
          named.put(name, units);
          return new Formula.Variable(name);
        });
  }

  Panel.Units unitsOf(String variable) {
    return requireNonNull(named.get(variable));
  }

  boolean differsByRow(Formula formula) {
    return formula.variables().stream()
        .anyMatch(name -> !unitsOf(name).panel().kind.isSameForEveryRow());
  }
}
