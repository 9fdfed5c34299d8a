package dev.backprop.export;

import dev.backprop.api.Formula;
import dev.backprop.api.Operator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Turns formulas into the single assignments of one format. Values are known by name. */
abstract class Dialect {
  /** The twos keep the parser from recognising each as the operator that it replaces. */
  private static final Map<Operator, Formula> IN_ALL =
      Map.of(
          Operator.SIGMOID, Formula.parse("2 / (2 + 2 * exp(-a))"),
          Operator.SOFTPLUS, Formula.parse("max(a, 0) + log1p(2 * exp(-abs(a)) / 2)"));

  private final Map<List<Object>, String> assigned = new HashMap<>();

  abstract String constant(double value);

  /** Assigns an operation to a new name, which it returns. */
  abstract String assign(Operator operator, List<String> operands);

  /** An operator that the format lacks, as a formula of {@code a} in others. */
  Optional<Formula> expansion(Operator operator) {
    return Optional.ofNullable(IN_ALL.get(operator));
  }

  /** The name of a formula's value, given the names of its variables'. */
  final String value(Formula formula, UnaryOperator<String> variables) {
    return value(formula, variables, new IdentityHashMap<>());
  }

  /** A power shares its base, so a tree that is walked blindly can be exponentially large. */
  private String value(
      Formula formula, UnaryOperator<String> variables, IdentityHashMap<Formula, String> seen) {
    if (formula instanceof Formula.Constant constant) {
      return constant(constant.value());
    } else if (formula instanceof Formula.Variable variable) {
      return variables.apply(variable.name());
    }
    String name = seen.get(formula);
    if (name == null) {
      Formula.Operation operation = (Formula.Operation) formula;
      List<String> operands =
          operation.operands().stream().map(operand -> value(operand, variables, seen)).toList();
      name =
          expansion(operation.operator())
              .map(expanded -> value(expanded, _ -> operands.get(0)))
              .orElseGet(() ->
                  assigned.computeIfAbsent(
                      List.of(operation.operator(), operands),
                      _ -> assign(operation.operator(), operands)));
      seen.put(formula, name);
    }
    return name;
  }
}
