package dev.backprop.api;

import dev.backprop.api.Formula.Constant;
import dev.backprop.api.Formula.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds operations in their simplest form, and turns the textbook spellings that overflow, such as
 * log(1 + exp(x)), into the primitives that do not.
 */
final class Algebra {
  static final Formula ZERO = new Constant(0);
  static final Formula ONE = new Constant(1);

  private Algebra() {}

  static Formula apply(Operator operator, Formula... operands) {
    Operation plain = new Operation(operator, List.of(operands));
    if (allConstant(operands)) {
      double value = plain.evaluate(name -> Double.NaN);
      // Adding zero turns −0 into 0, which has a spelling.
      return Double.isFinite(value) ? new Constant(value + 0.0) : plain;
    }
    Formula a = operands[0];
    Formula b = operands[operands.length - 1];
    Formula simpler =
        switch (operator) {
          case ADD -> is(a, 0) ? b : is(b, 0) ? a : null;
          case SUBTRACT -> is(b, 0) ? a : is(a, 0) ? negate(b) : null;
          case MULTIPLY -> is(a, 0) || is(b, 0) ? ZERO : is(a, 1) ? b : is(b, 1) ? a : null;
          case DIVIDE -> is(a, 0) || is(b, 1) ? a : stableQuotient(a, b);
          case NEGATE -> operandOf(Operator.NEGATE, a);
          case LOG -> softplus(exponentInOnePlusExp(a));
          case LOG1P -> softplus(operandOf(Operator.EXP, a));
          case IF_LESS, IF_AT_MOST -> operands[2].equals(b) ? b : null;
          default -> null;
        };
    return simpler == null ? plain : simpler;
  }

  static Formula add(Formula a, Formula b) {
    return apply(Operator.ADD, a, b);
  }

  static Formula subtract(Formula a, Formula b) {
    return apply(Operator.SUBTRACT, a, b);
  }

  static Formula multiply(Formula a, Formula b) {
    return apply(Operator.MULTIPLY, a, b);
  }

  static Formula divide(Formula a, Formula b) {
    return apply(Operator.DIVIDE, a, b);
  }

  static Formula negate(Formula a) {
    return apply(Operator.NEGATE, a);
  }

  static boolean is(Formula formula, double value) {
    return formula instanceof Constant constant && constant.value() == value;
  }

  private static boolean allConstant(Formula[] operands) {
    for (Formula operand : operands) {
      if (!(operand instanceof Constant)) {
        return false;
      }
    }
    return true;
  }

  /** Recognises a / (1 + eᵘ), eᵘ / (1 + eᵘ), (eᵘ − 1) / (eᵘ + 1) and (eᵘ − eᵛ) / (eᵘ + eᵛ). */
  private static @Nullable Formula stableQuotient(Formula top, Formula bottom) {
    if (top instanceof Operation difference
        && difference.operator() == Operator.SUBTRACT
        && isSum(bottom, difference.operand(0), difference.operand(1))) {
      Formula u = logarithm(difference.operand(0));
      Formula v = logarithm(difference.operand(1));
      if (u != null && v != null) {
        return apply(Operator.TANH, divide(subtract(u, v), new Constant(2)));
      }
    }
    Formula exponent = exponentInOnePlusExp(bottom);
    if (exponent == null) {
      return null;
    }
    return exponent.equals(operandOf(Operator.EXP, top))
        ? apply(Operator.SIGMOID, exponent)
        : multiply(top, apply(Operator.SIGMOID, negate(exponent)));
  }

  private static boolean isSum(Formula formula, Formula a, Formula b) {
    return formula.equals(add(a, b)) || formula.equals(add(b, a));
  }

  private static @Nullable Formula logarithm(Formula formula) {
    return is(formula, 1) ? ZERO : operandOf(Operator.EXP, formula);
  }

  private static @Nullable Formula exponentInOnePlusExp(Formula formula) {
    if (formula instanceof Operation sum && sum.operator() == Operator.ADD) {
      for (int side = 0; side < 2; side++) {
        if (is(sum.operand(side), 1)) {
          return operandOf(Operator.EXP, sum.operand(1 - side));
        }
      }
    }
    return null;
  }

  private static @Nullable Formula softplus(@Nullable Formula argument) {
    return argument == null ? null : apply(Operator.SOFTPLUS, argument);
  }

  private static @Nullable Formula operandOf(Operator operator, Formula formula) {
    return formula instanceof Operation operation && operation.operator() == operator
        ? operation.operand(0)
        : null;
  }
}
