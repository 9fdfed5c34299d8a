package dev.backprop.export;

import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;

/** A formula as statements in the syntax that C and Java share. */
final class Statements extends Dialect {
  private final String type;
  private final Function<Operator, String> functions;
  private final DoubleFunction<String> literals;
  private final List<String> lines = new ArrayList<>();

  Statements(String type, Function<Operator, String> functions, DoubleFunction<String> literals) {
    this.type = type;
    this.functions = functions;
    this.literals = literals;
  }

  /** The body of a function whose parameters are a0, a1 and so on. */
  String body(ModelGraph.Apply apply) {
    String result = value(apply.formula(), name -> "a" + apply.variables().indexOf(name));
    lines.add("return " + result + ";");
    return String.join("\n", lines).indent(2);
  }

  @Override
  String constant(double value) {
    return value < 0 ? "(" + literals.apply(value) + ")" : literals.apply(value);
  }

  @Override
  String assign(Operator operator, List<String> operands) {
    String form =
        switch (operator) {
          case ADD -> "%s + %s";
          case SUBTRACT -> "%s - %s";
          case MULTIPLY -> "%s * %s";
          case DIVIDE -> "%s / %s";
          case NEGATE -> "-%s";
          // Unlike C's fmin and fmax, these pass on a NaN.
          case MIN -> "%1$s < %2$s || %1$s != %1$s ? %1$s : %2$s";
          case MAX -> "%1$s > %2$s || %1$s != %1$s ? %1$s : %2$s";
          case IF_LESS -> "%s < %s ? %s : %s";
          case IF_AT_MOST -> "%s <= %s ? %s : %s";
          default -> functions.apply(operator) + "(%s)";
        };
    String name = "t" + lines.size();
    lines.add(type + " " + name + " = " + form.formatted(operands.toArray()) + ";");
    return name;
  }
}
