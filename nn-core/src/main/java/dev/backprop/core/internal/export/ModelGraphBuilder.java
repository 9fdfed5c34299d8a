package dev.backprop.core.internal.export;

import com.google.common.primitives.Doubles;
import dev.backprop.api.Formula;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import dev.backprop.api.graph.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Collects the steps of a {@link ModelGraph}, with none that nothing reads. */
final class ModelGraphBuilder {
  private final List<ModelGraph.Step> steps = new ArrayList<>();
  private final Map<Values, Integer> gathered = new HashMap<>();
  private final Map<String, Formula> parsed = new HashMap<>();

  /** Some of a step's values. They become a step of their own only once they are read. */
  record Values(int step, List<Integer> positions) {
    int width() {
      return positions.size();
    }

    Values at(List<Integer> picks) {
      return new Values(step, picks.stream().map(positions::get).toList());
    }

    Values from(int first, int count) {
      return new Values(step, positions.subList(first, first + count));
    }
  }

  List<ModelGraph.Step> steps() {
    return steps;
  }

  Values add(ModelGraph.Work work, int width, boolean float32) {
    steps.add(new ModelGraph.Step(work, width, float32));
    return whole(steps.size() - 1);
  }

  private Values whole(int step) {
    return new Values(step, IntStream.range(0, steps.get(step).width()).boxed().toList());
  }

  boolean isFloat32(Values values) {
    return steps.get(values.step()).float32();
  }

  /** The step that gives just these values. */
  int step(Values values) {
    return values.width() == steps.get(values.step()).width() && values.equals(whole(values.step()))
        ? values.step()
        : gathered.computeIfAbsent(
            values,
            some ->
                add(
                        new ModelGraph.Gather(some.step(), some.positions()),
                        some.width(),
                        isFloat32(some))
                    .step());
  }

  /** Numbers that are all the same become one. */
  Values constants(List<Double> values, boolean float32) {
    List<Double> kept = values.stream().distinct().count() == 1 ? values.subList(0, 1) : values;
    return add(new ModelGraph.Constants(List.copyOf(kept)), kept.size(), float32);
  }

  Values constants(List<Double> values) {
    return constants(values, false);
  }

  Values concatenate(List<Values> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : add(
            new ModelGraph.Concatenate(parts.stream().map(this::step).toList()),
            parts.stream().mapToInt(Values::width).sum(),
            parts.stream().allMatch(this::isFloat32));
  }

  /** The operands are the formula's variables, in order of first appearance. */
  Values apply(String text, Values... operands) {
    Formula formula = parsed.computeIfAbsent(text, Formula::parse);
    List<String> variables = List.copyOf(formula.variables());
    return apply(formula, name -> operands[variables.indexOf(name)]);
  }

  Values apply(Formula formula, Function<String, Values> operand) {
    List<String> variables =
        Stream.concat(formula.variables().stream(), Stream.of("x")).distinct().toList();
    List<Values> operands = variables.stream().map(operand).toList();
    return formula.equals(new Formula.Variable("x"))
        ? operands.get(0)
        : add(
            new ModelGraph.Apply(formula, variables, operands.stream().map(this::step).toList()),
            operands.stream().mapToInt(Values::width).max().orElseThrow(),
            operands.stream().allMatch(this::isFloat32));
  }

  /** The operands are those of a {@link Primitive.Apply}. */
  Values apply(Formula formula, List<Values> operands, boolean float32) {
    if (operands.size() == 1 && formula instanceof Formula.Variable) {
      return operands.get(0);
    }
    List<String> variables =
        IntStream.range(0, operands.size())
            .mapToObj(position -> Primitive.Apply.operand(position).name())
            .toList();
    return add(
        new ModelGraph.Apply(formula, variables, operands.stream().map(this::step).toList()),
        operands.stream().mapToInt(Values::width).max().orElseThrow(),
        float32);
  }

  Values opaque(Values x, String plugin, int width) {
    return add(new ModelGraph.Opaque(step(x), plugin), width, isFloat32(x));
  }

  /** Works on each of some runs of values, and joins the results. */
  Values byGroup(Values x, List<Integer> sizes, UnaryOperator<Values> work) {
    List<Values> groups = new ArrayList<>();
    int first = 0;
    for (int size : sizes) {
      groups.add(work.apply(x.from(first, size)));
      first += size;
    }
    return concatenate(groups);
  }

  Values reduce(Operator operator, Values source) {
    return add(new ModelGraph.Reduce(step(source), operator), 1, isFloat32(source));
  }

  /** A list of part of an array that is never changed, without a box for each number. */
  static List<Double> view(double[] values, int from, int count) {
    return Collections.unmodifiableList(Doubles.asList(values).subList(from, from + count));
  }
}
