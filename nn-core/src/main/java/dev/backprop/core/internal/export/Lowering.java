package dev.backprop.core.internal.export;

import dev.backprop.api.Cells;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import dev.backprop.core.internal.export.ModelGraphBuilder.Values;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.Trained;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Rewrites a model's operations as the few that exporters need to know. In its formulas, {@code x
 * <= x} holds unless x is NaN.
 */
public final class Lowering {
  private static final String OR_ELSE = "if(x <= x, x, other)";

  private final Graph graph;
  private final ModelGraphBuilder steps = new ModelGraphBuilder();
  private final Map<Integer, Values> lowered = new HashMap<>();

  private Lowering(Trained model) {
    graph = model.graph();
    int needed = model.needed().size();
    // An input that is not needed is never read, so any other can stand in its place.
    lowered.put(
        0,
        steps
            .add(new ModelGraph.Inputs(), needed, false)
            .at(
                IntStream.range(0, graph.width(0))
                    .map(model.positionsAmongNeeded())
                    .mapToObj(position -> Math.min(position, needed - 1))
                    .toList()));
  }

  public static ModelGraph of(Trained model) {
    Lowering lowering = new Lowering(model);
    UnaryOperator<Values> answered =
        model.readsSignals() ? lowering::unlessEmpty : UnaryOperator.identity();
    int scores = lowering.steps.step(answered.apply(lowering.values(model.scores())));
    int answers = lowering.steps.step(answered.apply(lowering.values(model.graph().last())));
    return new ModelGraph(
        model.inputs().stream()
            .filter(InputColumn::used)
            .map(input ->
                new ModelGraph.Input(
                    input.column(), input.labels().list(), model.markers().words()))
            .toList(),
        IntStream.range(0, model.answerNames().size())
            .mapToObj(target ->
                new ModelGraph.Target(
                    model.answerNames().get(target),
                    model.classes().isEmpty() ? List.of() : model.classes().get(target).list()))
            .toList(),
        lowering.steps.steps(),
        scores,
        answers);
  }

  /** A signal with no samples has no answer. */
  private Values unlessEmpty(Values results) {
    return steps.apply(
        "if(samples <= 0, nothing, x)",
        steps.reduce(Operator.ADD, steps.apply("if(x <= x, 1, 0)", values(0))),
        steps.constants(List.of(Double.NaN)),
        results);
  }

  private Values values(int position) {
    Values known = lowered.get(position);
    if (known == null) {
      known = lower(graph.ops().get(position), graph.width(position));
      lowered.put(position, known);
    }
    return known;
  }

  private Values lower(Op op, int width) {
    if (op instanceof Op.Concatenate) {
      return steps.concatenate(op.sources().stream().map(this::values).toList());
    } else if (op instanceof Op.Sum sum) {
      return sum(sum);
    }
    Values x = values(((Op.Unary) op).source());
    return switch (op) {
      case Op.Select select ->
          select.fill().stream().allMatch(fill -> fill.isNaN())
              ? x.at(select.columns())
              : steps.apply(OR_ELSE, x.at(select.columns()), steps.constants(select.fill()));
      case Op.IsMissing missing -> steps.apply("if(x <= x, 0, 1)", x.at(missing.columns()));
      case Op.OneHot oneHot ->
          steps.apply(
              "if(x <= x, if(abs(min(x, last) - place) < 0.5, 1, 0), neutral)",
              x.from(oneHot.column(), 1),
              steps.constants(List.of(width - 1.0)),
              steps.constants(IntStream.range(0, width).asDoubleStream().boxed().toList()),
              steps.constants(oneHot.neutral()));
      case Op.Scale scale ->
          steps.apply(
              "x * factor + offset",
              x,
              steps.constants(scale.factors()),
              steps.constants(scale.offsets()));
      case Op.Blank blank -> blank(blank, x);
      case Op.Apply apply -> steps.apply(apply.formula(), name -> x);
      case Op.Hold _ -> steps.apply("if(x <= x, x, 0)", filled(filled(x, -1), 1));
      case Op.Length length ->
          steps.reduce(
              Operator.MAX,
              steps.apply(
                  "if(x <= x, place, 0)",
                  x,
                  steps.constants(
                      IntStream.range(0, x.width())
                          .mapToObj(index -> index % length.steps() + 1.0)
                          .toList())));
      case Op.Call call ->
          steps.opaque(x, "the transform " + Cells.quote(call.transform().choice().name()), width);
      case Op.Normalise normalise -> steps.byGroup(x, normalise.groups(), this::normalised);
      default -> NetworkLowering.of(steps, (Op.Network) op, x);
    };
  }

  /** Each source is added as soon as it is known, so that few are held at once. */
  private Values sum(Op.Sum sum) {
    IntFunction<Values> source = part -> values(sum.sources().get(part));
    IntFunction<Values> weight = part -> steps.constants(List.of(sum.weights().get(part)));
    Values total = steps.apply("x * weight", source.apply(0), weight.apply(0));
    for (int part = 1; part < sum.sources().size(); part++) {
      total = steps.apply("total + x * weight", total, source.apply(part), weight.apply(part));
    }
    return total;
  }

  private Values blank(Op.Blank blank, Values source) {
    Set<Integer> columns = Set.copyOf(blank.columns());
    Values x = source;
    for (double marker : blank.markers()) {
      x =
          steps.apply(
              "if(abs(x - marker) <= 0, nothing, x)",
              x,
              steps.constants(
                  IntStream.range(0, x.width())
                      .mapToObj(column -> columns.contains(column) ? marker : Double.NaN)
                      .toList()),
              steps.constants(List.of(Double.NaN)));
    }
    return x;
  }

  /** Fills each gap from the nearest value in one direction, looking twice as far in each round. */
  private Values filled(Values signal, int direction) {
    Values x = signal;
    int last = x.width() - 1;
    for (int reach = 1; reach <= last; reach *= 2) {
      int shift = direction * reach;
      x =
          steps.apply(
              OR_ELSE,
              x,
              x.at(
                  IntStream.rangeClosed(0, last)
                      .mapToObj(place -> Math.max(0, Math.min(last, place + shift)))
                      .toList()));
    }
    return x;
  }

  private Values normalised(Values group) {
    Values raised = steps.apply("if(x < 0, 0, x)", group);
    return steps.apply(
        "if(sum <= 0, even, x / sum)",
        steps.reduce(Operator.ADD, raised),
        steps.constants(List.of(1.0 / group.width())),
        raised);
  }
}
