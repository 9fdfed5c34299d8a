package dev.backprop.runtime.internal.stage;

import dev.backprop.api.Formula;
import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.stage.FormulaStage.Assignment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Cuts formulas that are too large for one method into several. Past a few elementary functions the
 * JIT stops inlining and boxes every vector, and past 8,000 bytes it compiles nothing at all.
 */
public final class LargeFormulas {

  private LargeFormulas() {}

  /** Values that cross from one stage to a later one go to buffers from {@code firstSpare} on. */
  public static List<Stage> split(FormulaStage stage, int firstSpare) {
    if (stage.cost() <= HotSpot.FORMULA_BUDGET) {
      return List.of(stage);
    }
    Map<String, Formula> results = new LinkedHashMap<>();
    stage
        .assignments()
        .forEach(assignment ->
            results.put(assignment.variable(), assignment.formula().substitute(results)));
    List<Stage> stages = new ArrayList<>();
    AtomicInteger spare = new AtomicInteger(firstSpare);
    // The signals change last, once nothing needs their old values.
    Iterator<Formula> last =
        cut(
                List.copyOf(results.values()),
                () -> new Formula.Variable(BufferRole.variable(spare.getAndIncrement())),
                part -> stages.add(new FormulaStage(part, stage.learnt())),
                true)
            .iterator();
    stages.add(
        new FormulaStage(
            results.keySet().stream().map(name -> new Assignment(name, last.next())).toList(),
            stage.learnt()));
    return List.copyOf(stages);
  }

  /**
   * Hands on parts that each assign some spare variables, and returns what is left of the formulas.
   *
   * @param wholly whether nothing may be left but variables
   */
  public static List<Formula> cut(
      List<Formula> formulas,
      Supplier<Formula> spare,
      Consumer<List<Assignment>> parts,
      boolean wholly) {
    List<Set<Formula.Operation>> groups = group(FormulaStage.operations(formulas));
    Set<Formula.Operation> left = wholly || groups.isEmpty() ? Set.of() : groups.getLast();
    Map<Formula, Formula> spares = new HashMap<>();
    BiConsumer<Set<Formula.Operation>, Formula> needs =
        (group, value) -> {
          if (value instanceof Formula.Operation && !group.contains(value)) {
            spares.computeIfAbsent(value, _ -> spare.get());
          }
        };
    formulas.forEach(formula -> needs.accept(left, formula));
    groups.forEach(group ->
        group.forEach(
            operation -> operation.operands().forEach(operand -> needs.accept(group, operand))));
    for (Set<Formula.Operation> group :
        groups.subList(0, groups.size() - (left.isEmpty() ? 0 : 1))) {
      parts.accept(
          group.stream()
              .filter(spares::containsKey)
              .map(operation ->
                  new Assignment(
                      String.valueOf(spares.get(operation)), within(group, operation, spares)))
              .toList());
    }
    return formulas.stream().map(formula -> within(left, formula, spares)).toList();
  }

  private static List<Set<Formula.Operation>> group(Set<Formula.Operation> operations) {
    List<Set<Formula.Operation>> groups = new ArrayList<>();
    int spent = HotSpot.FORMULA_BUDGET;
    for (Formula.Operation operation : operations) {
      spent += FormulaStage.cost(operation.operator());
      if (spent > HotSpot.FORMULA_BUDGET) {
        groups.add(new LinkedHashSet<>());
        spent = FormulaStage.cost(operation.operator());
      }
      groups.getLast().add(operation);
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
