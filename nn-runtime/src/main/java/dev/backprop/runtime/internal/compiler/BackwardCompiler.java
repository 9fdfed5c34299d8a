package dev.backprop.runtime.internal.compiler;

import dev.backprop.api.Formula;
import dev.backprop.api.Operator;
import dev.backprop.runtime.internal.stage.FormulaStage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Differentiates instructions in reverse mode. Each panel that leads to a parameter, or to an input
 * that is asked for, gets a panel of slopes: those of the result with respect to its values.
 */
public final class BackwardCompiler {
  /** The forward instructions, which now also store what the way back needs. */
  final List<Instruction> forward;

  final List<Instruction> backward = new ArrayList<>();

  /** Holds 1 for each row that the block has, and 0 for the others, which must not enter a sum. */
  public final Panel present;

  private final Panels panels;
  private final boolean byRow;
  private final @Nullable Panel summed;
  private final Set<Panel> differentiable = new HashSet<>();
  private final Map<Panel, Panel> slopes = new HashMap<>();

  /** The units of each panel of slopes that have been written so far. */
  private final Map<Panel, BitSet> written = new HashMap<>();

  /**
   * Writes the way back from a result.
   *
   * @param sums whether the result's units are summed, so that each has the slope 1; if not, the
   *     caller fills in its slopes
   * @param inputs those whose slopes are wanted too
   * @param byRow whether a parameter's slopes are kept for each row, and not summed
   */
  public BackwardCompiler(
      ForwardCompiler graph, Panel result, boolean sums, Set<Panel> inputs, boolean byRow) {
    summed = sums ? result : null;
    this.byRow = byRow;
    panels = graph.panels;
    present = panels.rows(1);
    forward = new ArrayList<>(graph.instructions);
    differentiable.addAll(inputs);
    differentiable.addAll(graph.parameters.values());
    forward.forEach(instruction -> markResult(instruction, graph.detached));
    writtenOf(slopesOf(result)).set(0, result.width);
    if (sums) {
      panels.preset(slopesOf(result), 1);
    }
    for (int index = forward.size() - 1; index >= 0; index--) {
      Instruction instruction = forward.get(index);
      if (instruction instanceof Instruction.Nets nets) {
        dense(nets);
      } else if (instruction instanceof Instruction.PluginCall call) {
        call(call);
      } else {
        forward.set(index, loop(((Instruction.Loop) instruction).writes().get(0)));
      }
    }
    // These are read even where nothing writes them.
    Stream.concat(inputs.stream(), graph.parameters.values().stream()).forEach(this::slopesOf);
  }

  private void markResult(Instruction instruction, Set<Panel> detached) {
    if (instruction instanceof Instruction.Nets nets) {
      differentiable.add(nets.nets());
    } else if (instruction instanceof Instruction.PluginCall call
        && differentiable.contains(call.panels().get(0))) {
      differentiable.add(call.result());
    } else if (instruction instanceof Instruction.Loop loop) {
      Instruction.Write write = loop.writes().get(0);
      if (!detached.contains(write.to().panel())
          && write.formula().variables().stream().anyMatch(this::isDifferentiable)) {
        differentiable.add(write.to().panel());
      }
    }
  }

  private boolean isDifferentiable(String variable) {
    return differentiable.contains(panels.unitsOf(variable).panel());
  }

  public Panel slopesOf(Panel panel) {
    return slopes.computeIfAbsent(
        panel,
        _ ->
            panel.kind == Panel.Kind.WEIGHTS && !byRow
                ? panels.sums(panel.width)
                : panels.rows(panel.width));
  }

  private Panel.Units slopesOf(Panel.Units units) {
    return units.in(slopesOf(units.panel()));
  }

  private BitSet writtenOf(Panel panel) {
    return written.computeIfAbsent(panel, _ -> new BitSet());
  }

  private boolean matters(Panel panel) {
    return differentiable.contains(panel) && slopes.containsKey(panel);
  }

  private void dense(Instruction.Nets nets) {
    Panel deltas = slopesOf(nets.nets());
    backward.add(new Instruction.Deltas(nets.layer(), nets.inputs(), deltas));
    if (differentiable.contains(nets.inputs())) {
      Panel below = slopesOf(nets.inputs());
      boolean adds = prepare(below.all(), true) == Instruction.Mode.ADD;
      backward.add(new Instruction.PassDown(nets.layer(), deltas, below, adds));
    }
  }

  private void call(Instruction.PluginCall call) {
    if (matters(call.result())) {
      Formula slope =
          Formulas.of(
              Operator.MULTIPLY,
              panels.variable(slopesOf(call.result()).all()),
              panels.variable(call.slope().all()));
      add(Map.of(slopesOf(call.panels().get(0)).all(), slope));
    }
  }

  /** Adds the derivative of a write, and returns the loop that is to make the write itself. */
  private Instruction loop(Instruction.Write write) {
    List<Instruction.Write> writes = new ArrayList<>(List.of(write));
    Formula formula = write.formula();
    List<String> variables = formula.variables().stream().filter(this::isDifferentiable).toList();
    if (variables.isEmpty() || !matters(write.to().panel())) {
      return new Instruction.Loop(writes);
    }
    Formula outer =
        write.mode() == Instruction.Mode.MAX
            ? shareOfLargest(write)
            : write.to().panel().equals(summed)
                ? Formulas.ONE
                : panels.variable(slopesOf(write.to()));
    Set<Formula.Operation> computed = FormulaStage.operations(List.of(formula));
    Map<Formula, Formula> kept = new HashMap<>();
    if (write.mode() == Instruction.Mode.SET) {
      kept.put(formula, panels.variable(write.to()));
    }
    Function<Formula, Formula> keep =
        part -> {
          Panel.Units place = panels.rows(write.to().size()).all();
          writes.add(new Instruction.Write(place, Instruction.Mode.SET, part));
          return panels.variable(place);
        };
    Map<Panel.Units, Formula> contributions = new LinkedHashMap<>();
    for (String variable : variables) {
      Formula inner =
          Formulas.replace(
              formula.derivative(variable),
              part ->
                  Formulas.isCostly(part) && computed.contains(part) && panels.differsByRow(part),
              part -> kept.computeIfAbsent(part, keep));
      if (!inner.equals(Formulas.ZERO)) {
        contributions.put(
            slopesOf(panels.unitsOf(variable)),
            inner.equals(Formulas.ONE)
                ? outer
                : outer.equals(Formulas.ONE)
                    ? inner
                    : Formulas.of(Operator.MULTIPLY, outer, inner));
      }
    }
    add(contributions);
    return new Instruction.Loop(writes);
  }

  /**
   * The slope that reaches each unit of a group: an equal share for those that tie for the largest.
   */
  private Formula shareOfLargest(Instruction.Write write) {
    Formula largest = panels.variable(write.to());
    Panel.Units ties = write.to().in(panels.rows(write.to().panel().width));
    add(
        Map.of(
            ties,
            Formulas.of(Operator.IF_LESS, write.formula(), largest, Formulas.ZERO, Formulas.ONE)));
    Formula share =
        Formulas.of(Operator.DIVIDE, panels.variable(slopesOf(write.to())), panels.variable(ties));
    return Formulas.of(Operator.IF_LESS, write.formula(), largest, Formulas.ZERO, share);
  }

  /** Adds formulas to some units, in one loop. */
  private void add(Map<Panel.Units, Formula> contributions) {
    List<Instruction.Write> writes = new ArrayList<>();
    contributions.forEach((to, formula) -> {
      if (to.panel().kind == Panel.Kind.SUMS) {
        Formula row = panels.variable(present.all().at(new int[to.size()]));
        writes.add(
            new Instruction.Write(
                to,
                Instruction.Mode.ADD,
                Formulas.of(Operator.IF_LESS, Formulas.ZERO, row, formula, Formulas.ZERO)));
      } else {
        boolean alone =
            contributions.keySet().stream()
                    .filter(other -> other.panel().equals(to.panel()))
                    .count()
                == 1;
        writes.add(new Instruction.Write(to, prepare(to, alone), formula));
      }
    });
    if (!writes.isEmpty()) {
      backward.add(new Instruction.Loop(writes));
    }
  }

  /** The first slope to reach a unit is set. Where that cannot be, the unit is first cleared. */
  private Instruction.Mode prepare(Panel.Units to, boolean alone) {
    BitSet known = writtenOf(to.panel());
    BitSet fresh = new BitSet();
    to.positions().forEach(fresh::set);
    fresh.andNot(known);
    known.or(fresh);
    if (alone && fresh.cardinality() == to.size()) {
      return Instruction.Mode.SET;
    }
    if (!fresh.isEmpty()) {
      backward.add(
          new Instruction.Loop(
              new Panel.Units(to.panel(), fresh.stream()), Instruction.Mode.SET, Formulas.ZERO));
    }
    return Instruction.Mode.ADD;
  }
}
