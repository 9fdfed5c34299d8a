package dev.backprop.runtime.internal.compiler;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.backprop.api.Formula;
import dev.backprop.api.Loss;
import dev.backprop.api.Operator;
import dev.backprop.api.Plugin;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.stage.PluginStage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns a graph into instructions. A value stays a formula of the panels before it for as long as
 * it can, so that neighbouring formulas fuse into one loop, and a gather copies nothing.
 */
public final class ForwardCompiler {
  /** A formula of more parts is stored, since each use of it would copy its tree. */
  private static final int MAX_FUSED_SIZE = 40;

  private static final Formula LOG_LOSS = Formula.parse("-(target * (x - most - logSum))");
  private static final Formula SIGMOID_LOG_LOSS = Formula.parse("softplus(x) - target * x");

  final Panels panels;
  final List<Instruction> instructions = new ArrayList<>();

  /** The panels that training fills with dropout, and the rate of each. */
  public final Map<Panel, Double> masks = new LinkedHashMap<>();

  /** The panel of each parameter. */
  public final Map<Value, Panel> parameters = new LinkedHashMap<>();

  /** Results that the loss does not depend on, though it reads them. */
  final Set<Panel> detached = new HashSet<>();

  private final Layout layout;
  private final Unrolled unrolled;
  private final boolean training;
  private final Map<Value, Formula> formulas = new HashMap<>();
  private final Map<Value, Normaliser> normalisers = new HashMap<>();

  /** For each unit under a softmax, the largest net of its group, and the group's sum of powers. */
  private record Normaliser(Panel.Units most, Panel.Units sum) {}

  /** Each of the roots ends in a panel. */
  public ForwardCompiler(Layout layout, List<Value> roots, int stride, boolean training) {
    this.layout = layout;
    this.training = training;
    panels = new Panels(stride);
    unrolled = new Unrolled(roots);
    Nodes nodes = unrolled.nodes();
    List<Value> flatRoots = roots.stream().map(unrolled::flat).toList();
    for (Value value : nodes.inOrder()) {
      Formula formula = lower(value);
      formulas.put(value, formula);
      boolean shared = nodes.readers(value).size() > 1 && panels.differsByRow(formula);
      if (flatRoots.contains(value)
          || (formula instanceof Formula.Operation && (shared || size(formula) > MAX_FUSED_SIZE))) {
        panelOf(value);
      }
    }
  }

  private static int size(Formula formula) {
    return formula instanceof Formula.Operation operation
        ? 1 + operation.operands().stream().mapToInt(ForwardCompiler::size).sum()
        : 1;
  }

  /** The panel that holds just this value, which is stored now if it was not. */
  public Panel panelOf(Value given) {
    Value value = unrolled.flat(given);
    Formula formula = formulaOf(value);
    if (formula instanceof Formula.Variable variable) {
      Panel.Units units = panels.unitsOf(variable.name());
      if (units.panel().kind == Panel.Kind.ROWS
          && units.panel().width == value.width()
          && units.areConsecutive()) {
        return units.panel();
      }
    }
    Panel panel = stored(formula, value.width());
    formulas.put(value, whole(panel));
    return panel;
  }

  private Formula formulaOf(Value value) {
    return requireNonNull(formulas.get(value));
  }

  private Formula whole(Panel panel) {
    return panels.variable(panel.all());
  }

  private Panel stored(Formula formula, int width) {
    Panel panel = panels.rows(width);
    instructions.add(new Instruction.Loop(panel.all(), Instruction.Mode.SET, formula));
    return panel;
  }

  private Formula lower(Value value) {
    Primitive primitive = value.primitive();
    if (primitive instanceof Primitive.Input) {
      return whole(panels.rows(value.width()));
    } else if (primitive instanceof Primitive.Parameter) {
      Panel panel = new Panel(Panel.Kind.WEIGHTS, layout.placeOf(value), value.width(), 1);
      parameters.put(value, panel);
      return whole(panel);
    } else if (primitive instanceof Primitive.Constant constant) {
      return constant.values().stream().distinct().count() == 1
          ? new Formula.Constant(constant.values().get(0))
          : whole(panels.constants(constant.values()));
    } else if (primitive instanceof Primitive.Apply apply) {
      return applied(
          apply.formula(),
          value,
          IntStream.range(0, value.operands().size())
              .mapToObj(position -> Primitive.Apply.operand(position).name())
              .toList());
    } else if (primitive instanceof Primitive.Concatenate) {
      return concatenated(value);
    }
    Value x = value.operands().get(0);
    return switch (primitive) {
      case Primitive.Dense _ -> {
        Layout.Layer layer = layout.layerOf(unrolled.original(value));
        Instruction.Nets nets =
            new Instruction.Nets(layer, feed(x, layer.inputs()), panels.rows(value.width()));
        instructions.add(nets);
        yield whole(nets.nets());
      }
      case Primitive.Activate activate ->
          activate
              .formula()
              .map(formula ->
                  applied(
                      formula,
                      value,
                      Stream.concat(Stream.of("x"), activate.learnt().stream()).toList()))
              .orElseGet(() ->
                  called(
                      PluginStage.activation(activate.function(), training),
                      activate.function(),
                      value));
      case Primitive.Measure measure -> measured(measure.loss(), value);
      case Primitive.Reduce reduce -> {
        int[] groups = IntStream.range(0, x.width()).map(unit -> unit / reduce.size()).toArray();
        boolean adds = reduce.operator() == Operator.ADD;
        // The way back finds the largest by comparing, so it must see the very same numbers.
        yield whole(reduced(adds ? formulaOf(x) : whole(panelOf(x)), groups, adds).panel());
      }
      case Primitive.Softmax softmax -> softmax(value, softmax.sizes());
      case Primitive.Gather gather -> {
        int[] positions = Ints.toArray(gather.positions());
        BitSet picked = new BitSet();
        IntStream.of(positions).forEach(picked::set);
        boolean repeats = picked.cardinality() < positions.length;
        Formula source = formulaOf(x);
        yield at(
            repeats && source instanceof Formula.Operation && panels.differsByRow(source)
                ? whole(panelOf(x))
                : source,
            positions);
      }
      default -> dropped(x, ((Primitive.Dropout) primitive).rate());
    };
  }

  /** The panel of a dense layer's inputs, in which those of each step come after a row of −1. */
  private Panel feed(Value x, int inputs) {
    if (x.width() == inputs) {
      return panelOf(x);
    }
    Panel panel = panels.rows(x.width() + x.width() / inputs);
    panels.preset(panel, -1);
    IntStream places = IntStream.range(0, x.width()).map(unit -> unit + unit / inputs);
    instructions.add(
        new Instruction.Loop(new Panel.Units(panel, places), Instruction.Mode.SET, formulaOf(x)));
    return panel;
  }

  /** The formula for the units at some positions. */
  private Formula at(Formula formula, int[] positions) {
    Map<String, Formula> moved = new HashMap<>();
    formula
        .variables()
        .forEach(name -> moved.put(name, panels.variable(panels.unitsOf(name).at(positions))));
    return formula.substitute(moved);
  }

  /** The names are those by which the formula knows the value's operands. */
  private Formula applied(Formula formula, Value value, List<String> names) {
    Map<String, Formula> operands = new HashMap<>();
    Set<String> single = new HashSet<>();
    for (int position = 0; position < names.size(); position++) {
      Value operand = value.operands().get(position);
      operands.put(names.get(position), formulaOf(operand));
      if (operand.width() < value.width()) {
        single.add(names.get(position));
      }
    }
    // What depends on single units alone is worked out once, and not again for every unit.
    Map<Formula, Formula> spread = new HashMap<>();
    Formula rest =
        Formulas.replace(
            formula,
            part -> !(part instanceof Formula.Constant) && single.containsAll(part.variables()),
            part ->
                spread.computeIfAbsent(
                    part,
                    _ -> {
                      Formula one = part.substitute(operands);
                      boolean worthStoring =
                          one instanceof Formula.Operation && panels.differsByRow(one);
                      return at(worthStoring ? whole(stored(one, 1)) : one, new int[value.width()]);
                    }));
    return rest.substitute(operands);
  }

  private Formula concatenated(Value value) {
    Panel panel = panels.rows(value.width());
    int first = 0;
    for (Value part : value.operands()) {
      instructions.add(
          new Instruction.Loop(
              panel.range(first, part.width()), Instruction.Mode.SET, formulaOf(part)));
      first += part.width();
    }
    return whole(panel);
  }

  private Formula called(PluginStage stage, Plugin plugin, Value value) {
    List<Panel> all = new ArrayList<>(value.operands().stream().map(this::panelOf).toList());
    stage.results().forEach(result -> all.add(panels.rows(value.width())));
    Instruction.PluginCall call = new Instruction.PluginCall(stage, plugin, all);
    instructions.add(call);
    return whole(call.result());
  }

  /** Returns the result of each unit's group. The groups count up from 0. */
  private Panel.Units reduced(Formula formula, int[] groups, boolean adds) {
    Panel panel = panels.rows(groups[groups.length - 1] + 1);
    Panel.Units results = panel.all().at(groups);
    instructions.add(
        new Instruction.Loop(
            panel.all(),
            Instruction.Mode.SET,
            new Formula.Constant(adds ? 0 : Double.NEGATIVE_INFINITY)));
    instructions.add(
        new Instruction.Loop(results, adds ? Instruction.Mode.ADD : Instruction.Mode.MAX, formula));
    return results;
  }

  private Formula softmax(Value value, List<Integer> sizes) {
    Formula x = whole(panelOf(value.operands().get(0)));
    int[] groups =
        IntStream.range(0, sizes.size())
            .flatMap(group -> IntStream.range(0, sizes.get(group)).map(_ -> group))
            .toArray();
    Panel.Units most = reduced(x, groups, false);
    detached.add(most.panel());
    Formula powers =
        whole(
            stored(
                Formulas.of(Operator.EXP, Formulas.of(Operator.SUBTRACT, x, panels.variable(most))),
                value.width()));
    Panel.Units sum = reduced(powers, groups, true);
    normalisers.put(value, new Normaliser(most, sum));
    return Formulas.of(Operator.DIVIDE, powers, panels.variable(sum));
  }

  /**
   * A log-likelihood is taken from the nets, where it stays exact however far the outputs saturate.
   */
  private Formula measured(Loss loss, Value value) {
    Value outputs = value.operands().get(0);
    Formula target = formulaOf(value.operands().get(1));
    Normaliser normaliser = normalisers.get(outputs);
    if (loss.isLogLikelihood() && normaliser != null) {
      Panel sums = normaliser.sum().panel();
      Panel logs = stored(Formulas.of(Operator.LOG, whole(sums)), sums.width);
      return LOG_LOSS.substitute(
          Map.of(
              "target",
              target,
              "x",
              formulaOf(outputs.operands().get(0)),
              "most",
              panels.variable(normaliser.most()),
              "logSum",
              panels.variable(normaliser.sum().in(logs))));
    }
    if (loss.isLogLikelihood()
        && Activation.isOne(outputs)
        && Activation.of(outputs.primitive()) instanceof Activation.Symbolic symbolic
        && symbolic.isSigmoid()) {
      return SIGMOID_LOG_LOSS.substitute(
          Map.of("target", target, "x", formulaOf(outputs.operands().get(0))));
    }
    return loss.formula()
        .map(formula -> applied(formula, value, List.of("output", "target")))
        .orElseGet(() -> called(PluginStage.loss(loss), loss, value));
  }

  private Formula dropped(Value x, double rate) {
    if (!training) {
      return formulaOf(x);
    }
    Panel mask = panels.rows(x.width());
    masks.put(mask, rate);
    return Formulas.of(Operator.MULTIPLY, formulaOf(x), whole(mask));
  }
}
