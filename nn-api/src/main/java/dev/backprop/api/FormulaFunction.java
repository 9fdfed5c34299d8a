package dev.backprop.api;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A transfer function stated once, as a formula of {@code x}.
 *
 * <pre>{@code
 * public final class Mish extends FormulaFunction {
 *   public Mish() {
 *     super("mish", "x * tanh(softplus(x))");
 *   }
 * }
 * }</pre>
 */
public class FormulaFunction implements TransferFunction {
  private final String name;
  private final Formula formula;
  private final Formula slope;
  private final Map<String, Double> learnt;

  public FormulaFunction(String name, String expression) {
    this(name, expression, Map.of());
  }

  /**
   * Makes a function whose expression uses named constants.
   *
   * @throws InputException if the expression is not a formula of {@code x} and the constants
   */
  public FormulaFunction(String name, String expression, Map<String, Double> constants) {
    this(name, expression, constants, Set.of());
  }

  /**
   * Makes a function in which training adjusts some of the constants.
   *
   * @throws InputException if the expression is not a formula of {@code x} and the constants, or a
   *     learnt name is not one of the constants
   */
  public FormulaFunction(
      String name, String expression, Map<String, Double> constants, Set<String> learnt) {
    if (constants.containsKey("x")) {
      throw new InputException("x is the net, so a constant needs another name");
    }
    Map<String, Double> starts = new TreeMap<>();
    for (String constant : learnt) {
      Double start = constants.get(constant);
      if (start == null) {
        throw new InputException(
            Cells.quote(constant)
                + " is to be learnt, so give its starting value among the constants");
      }
      starts.put(constant, start);
    }
    Set<String> variables = new HashSet<>(learnt);
    variables.add("x");
    this.name = name;
    this.formula = Formula.parse(expression, variables, constants);
    this.slope = formula.derivative("x");
    this.learnt = Collections.unmodifiableMap(starts);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public String description() {
    return formula.toString();
  }

  @Override
  public final double apply(double x) {
    return formula.evaluate(variable -> learnt.getOrDefault(variable, x));
  }

  @Override
  public final double derivative(double x) {
    return slope.evaluate(variable -> learnt.getOrDefault(variable, x));
  }

  @Override
  public final Map<String, Double> learnt() {
    return learnt;
  }

  @Override
  public final Optional<Formula> formula() {
    return Optional.of(formula);
  }
}
