package dev.backprop.core.internal.engine;

import dev.backprop.api.Formula;
import dev.backprop.core.internal.engine.FormulaStage.Assignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Cuts a stage that is too large for one method into several. Past a few elementary functions the
 * JIT stops inlining and boxes every vector, and past 8,000 bytes it compiles nothing at all.
 */
final class LargeFormulas {
  /**
   * In the units of {@link FormulaStage#cost}: two elementary functions. At 64, JDK 17 boxed gelu
   * in float64.
   */
  private static final int BUDGET = 30;

  private LargeFormulas() {}

  /** Values that cross from one stage to a later one go to buffers from {@code firstSpare} on. */
  static List<Stage> split(FormulaStage stage, int firstSpare) {
    if (stage.cost() <= BUDGET) {
      return List.of(stage);
    }
    Map<String, Formula> results = new LinkedHashMap<>();
    stage
        .assignments()
        .forEach(
            assignment ->
                results.put(assignment.variable(), assignment.formula().substitute(results)));
    List<Set<Formula.Operation>> groups = group(FormulaStage.operations(results.values()));
    Map<Formula, Formula> spares = new HashMap<>();
    Consumer<Formula> spare =
        value ->
            spares.putIfAbsent(
                value, new Formula.Variable(Signal.variable(firstSpare + spares.size())));
    results.values().stream().filter(Formula.Operation.class::isInstance).forEach(spare);
    for (Set<Formula.Operation> group : groups) {
      group.stream()
          .flatMap(operation -> operation.operands().stream())
          .filter(operand -> operand instanceof Formula.Operation && !group.contains(operand))
          .forEach(spare);
    }
    List<Stage> stages = new ArrayList<>();
    for (Set<Formula.Operation> group : groups) {
      stages.add(
          new FormulaStage(
              group.stream()
                  .filter(spares::containsKey)
                  .map(
                      operation ->
                          new Assignment(
                              String.valueOf(spares.get(operation)),
                              within(group, operation, spares)))
                  .toList(),
              stage.learnt()));
    }
    // The signals change last, once nothing needs their old values.
    stages.add(
        new FormulaStage(
            results.entrySet().stream()
                .map(
                    result ->
                        new Assignment(
                            result.getKey(), within(Set.of(), result.getValue(), spares)))
                .toList(),
            stage.learnt()));
    return stages;
  }

  private static List<Set<Formula.Operation>> group(Set<Formula.Operation> operations) {
    List<Set<Formula.Operation>> groups = new ArrayList<>();
    int spent = BUDGET;
    for (Formula.Operation operation : operations) {
      spent += FormulaStage.cost(operation.operator());
      if (spent > BUDGET) {
        groups.add(new LinkedHashSet<>());
        spent = FormulaStage.cost(operation.operator());
      }
      groups.get(groups.size() - 1).add(operation);
    }
    return groups;
  }

  /** A formula as one group sees it, with what other groups computed read from their buffers. */
  private static Formula within(
      Set<Formula.Operation> group, Formula formula, Map<Formula, Formula> spares) {
    if (formula instanceof Formula.Operation operation && group.contains(operation)) {
      return new Formula.Operation(
          operation.operator(),
          operation.operands().stream().map(operand -> within(group, operand, spares)).toList());
    }
    return spares.getOrDefault(formula, formula);
  }
}
