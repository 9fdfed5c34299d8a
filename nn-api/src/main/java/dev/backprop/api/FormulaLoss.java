package dev.backprop.api;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A loss stated once, as a formula of {@code output} and {@code target}. */
public class FormulaLoss implements Loss {
  private final String name;
  private final Formula formula;
  private final Formula slope;

  public FormulaLoss(String name, String expression) {
    this(name, expression, Map.of());
  }

  /**
   * Makes a loss whose expression uses named constants.
   *
   * @throws InputException if the expression is not a formula of its variables and the constants
   */
  public FormulaLoss(String name, String expression, Map<String, Double> constants) {
    this.name = name;
    this.formula = Formula.parse(expression, Set.of("output", "target"), constants);
    this.slope = formula.derivative("output");
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public String description() {
    return "Loss: " + formula;
  }

  @Override
  public final double loss(double output, double target) {
    return formula.evaluate(variable -> variable.equals("output") ? output : target);
  }

  @Override
  public final double gradient(double output, double target) {
    return slope.evaluate(variable -> variable.equals("output") ? output : target);
  }

  @Override
  public final Optional<Formula> formula() {
    return Optional.of(formula);
  }
}
