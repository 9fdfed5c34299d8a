package dev.backprop.api;

import dev.backprop.api.Formula.Operation;
import java.util.List;

/** Writes an operation with just the brackets that keep its tree when it is parsed again. */
final class FormulaPrinter {
  private static final int SUM = 1;
  private static final int PRODUCT = 2;
  private static final int ATOM = 3;

  private FormulaPrinter() {}

  static String print(Operation operation) {
    Operator operator = operation.operator();
    List<Formula> operands = operation.operands();
    if (operator.isConditional()) {
      return "if("
          + operands.get(0)
          + " "
          + operator.symbol()
          + " "
          + operands.get(1)
          + ", "
          + operands.get(2)
          + ", "
          + operands.get(3)
          + ")";
    }
    if (operator.isFunction()) {
      return operator.symbol()
          + "("
          + operands.get(0)
          + (operands.size() > 1 ? ", " + operands.get(1) : "")
          + ")";
    }
    if (operator == Operator.NEGATE) {
      return "-" + bracketed(operands.get(0), ATOM);
    }
    int level = level(operation);
    return bracketed(operands.get(0), level)
        + " "
        + operator.symbol()
        + " "
        + bracketed(operands.get(1), level + 1);
  }

  private static String bracketed(Formula formula, int least) {
    return level(formula) < least ? "(" + formula + ")" : formula.toString();
  }

  private static int level(Formula formula) {
    if (!(formula instanceof Operation operation)) {
      return ATOM;
    }
    return switch (operation.operator()) {
      case ADD, SUBTRACT -> SUM;
      case MULTIPLY, DIVIDE -> PRODUCT;
      default -> ATOM;
    };
  }
}
