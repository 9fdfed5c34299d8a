package dev.backprop.core.internal.engine;

import dev.backprop.api.Formula;
import dev.backprop.core.internal.codegen.Buffer;
import dev.backprop.core.internal.codegen.Code;
import dev.backprop.core.internal.codegen.FormulaCode;
import dev.backprop.core.internal.codegen.Real;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Assignments of formulas to signals, made for every element in one pass. */
record FormulaStage(List<Assignment> assignments, List<String> learnt) implements Stage {
  /** Gives a variable the value of a formula. */
  record Assignment(String variable, Formula formula) {
    Assignment(Signal signal, Formula formula) {
      this(signal.variable(), formula);
    }

    @Override
    public String toString() {
      return variable + " = " + formula;
    }

    /** Roughly how many operations it takes. */
    int cost() {
      return 2 + cost(formula);
    }

    private static int cost(Formula formula) {
      if (!(formula instanceof Formula.Operation operation)) {
        return 0;
      }
      int cost = operation.operator().arity() == 1 ? 12 : 2;
      for (Formula operand : operation.operands()) {
        cost += cost(operand);
      }
      return cost;
    }
  }

  /** This stage and the next as one pass. */
  FormulaStage then(FormulaStage next) {
    List<Assignment> both = new ArrayList<>(assignments);
    both.addAll(next.assignments);
    return new FormulaStage(both, learnt);
  }

  @Override
  public String key() {
    return assignments + " " + learnt;
  }

  @Override
  public int cost() {
    int cost = 0;
    for (Assignment assignment : assignments) {
      cost += assignment.cost();
    }
    return cost;
  }

  @Override
  public void emit(Code code, Site site) {
    Map<String, Real> constants = new HashMap<>();
    for (int index = 0; index < learnt.size(); index++) {
      constants.put(learnt.get(index), code.let(site.learnt().at(index).broadcast(code)));
    }
    code.eachVector(
        site.count(),
        i -> {
          Function<String, Buffer> place = name -> site.buffers().apply(Signal.buffer(name)).at(i);
          FormulaCode formulas =
              new FormulaCode(
                  code,
                  name ->
                      constants.containsKey(name)
                          ? constants.get(name)
                          : place.apply(name).load(code));
          assign(formulas, assignments).forEach((name, value) -> place.apply(name).store(value));
        });
  }

  /** Emits assignments in order, and returns the last value of each variable that they set. */
  static Map<String, Real> assign(FormulaCode formulas, List<Assignment> assignments) {
    Map<String, Real> results = new LinkedHashMap<>();
    for (Assignment assignment : assignments) {
      Real value = formulas.value(assignment.formula());
      formulas.assign(assignment.variable(), value);
      results.put(assignment.variable(), value);
    }
    return results;
  }
}
