package dev.backprop.api;

import dev.backprop.api.Formula.Constant;
import dev.backprop.api.Formula.Operation;
import dev.backprop.api.Formula.Variable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A recursive-descent parser for this grammar:
 *
 * <pre>
 * formula = sum [comparison sum "?" formula ":" formula]
 * sum     = product {("+" | "-") product}
 * product = signed {("*" | "/") signed}
 * signed  = ("-" | "+") signed | atom [("^" | "**") signed]
 * atom    = number | name | name "(" formula {"," formula} ")" | "(" formula ")"
 *         | "if" "(" sum comparison sum "," formula "," formula ")"
 * </pre>
 */
final class FormulaParser {
  private static final int MAX_LENGTH = 10_000;
  private static final int MAX_MULTIPLIED_POWER = 16;
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?");
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]*");
  private static final Map<String, Double> KNOWN_CONSTANTS = Map.of("pi", Math.PI, "e", Math.E);

  private final String text;
  private final @Nullable Set<String> variables;
  private final Map<String, Double> constants;
  private final Formula.@Nullable Functions more;
  private int position;
  private int depth;

  /** With null for {@code variables}, every name that is not a constant is a variable. */
  FormulaParser(
      String text,
      @Nullable Set<String> variables,
      Map<String, Double> constants,
      Formula.@Nullable Functions more) {
    this.more = more;
    this.text = text.replace('−', '-');
    this.variables = variables;
    this.constants = constants;
  }

  Formula parse() {
    if (text.length() > MAX_LENGTH) {
      throw new InputException(
          "the formula has " + text.length() + " characters; the limit is " + MAX_LENGTH);
    }
    Formula formula = formula();
    if (skipSpace() < text.length()) {
      throw unexpected("an operator such as * or +");
    }
    return formula;
  }

  private Formula formula() {
    descend();
    Formula left = sum();
    String comparison = comparison();
    Formula result = comparison == null ? left : conditional(left, comparison, "?", ":");
    depth--;
    return result;
  }

  private @Nullable String comparison() {
    for (String symbol : List.of("<=", ">=", "<", ">")) {
      if (accept(symbol)) {
        return symbol;
      }
    }
    return null;
  }

  private Formula conditional(
      Formula left, String comparison, String beforeThen, String beforeOtherwise) {
    Formula right = sum();
    expect(beforeThen);
    Formula then = formula();
    expect(beforeOtherwise);
    Formula otherwise = formula();
    Operator operator = comparison.endsWith("=") ? Operator.IF_AT_MOST : Operator.IF_LESS;
    return comparison.startsWith("<")
        ? build(operator, left, right, then, otherwise)
        : build(operator, right, left, then, otherwise);
  }

  private Formula sum() {
    return chain(this::product, Operator.ADD, Operator.SUBTRACT);
  }

  private Formula product() {
    return chain(this::signed, Operator.MULTIPLY, Operator.DIVIDE);
  }

  private Formula chain(Supplier<Formula> operand, Operator first, Operator second) {
    Formula result = operand.get();
    while (true) {
      if (accept(first.symbol())) {
        result = build(first, result, operand.get());
      } else if (accept(second.symbol())) {
        result = build(second, result, operand.get());
      } else {
        return result;
      }
    }
  }

  private Formula signed() {
    descend();
    Formula result;
    if (accept("-")) {
      result = build(Operator.NEGATE, signed());
    } else if (accept("+")) {
      result = signed();
    } else {
      Formula base = atom();
      result = accept("^") || accept("**") ? power(base, signed()) : base;
    }
    depth--;
    return result;
  }

  /** Small whole powers become products, which are exact and allow a negative base. */
  private Formula power(Formula base, Formula exponent) {
    if (exponent instanceof Constant constant) {
      double n = constant.value();
      if (n == 0.5) {
        return build(Operator.SQRT, base);
      }
      if (n == Math.rint(n)) {
        if (Math.abs(n) > MAX_MULTIPLIED_POWER && !(base instanceof Constant)) {
          throw fault(
              "a whole power must be from -" + MAX_MULTIPLIED_POWER + " to " + MAX_MULTIPLIED_POWER,
              position - 1);
        }
        if (base instanceof Constant number) {
          return finite(StrictMath.pow(number.value(), n), position - 1);
        }
        Formula product = Algebra.ONE;
        for (int factor = 0; factor < Math.abs(n); factor++) {
          product = build(Operator.MULTIPLY, product, base);
        }
        return n < 0 ? build(Operator.DIVIDE, Algebra.ONE, product) : product;
      }
    }
    return build(Operator.EXP, build(Operator.MULTIPLY, exponent, build(Operator.LOG, base)));
  }

  private Formula atom() {
    if (accept("(")) {
      Formula inner = formula();
      expect(")");
      return inner;
    }
    int start = skipSpace();
    String number = match(NUMBER);
    if (number != null) {
      return finite(Double.parseDouble(number), start);
    }
    String name = match(NAME);
    if (name == null) {
      throw unexpected("a number, a name or (");
    }
    return accept("(") ? call(name.toLowerCase(Locale.ROOT), start) : named(name, start);
  }

  private Formula named(String name, int start) {
    if (variables != null && variables.contains(name)) {
      return new Variable(name);
    }
    Double value = constants.getOrDefault(name, KNOWN_CONSTANTS.get(name));
    if (value != null) {
      return finite(value, start);
    }
    if (variables == null) {
      return new Variable(name);
    }
    Set<String> known = new TreeSet<>(variables);
    known.addAll(constants.keySet());
    throw fault(
        "unknown name "
            + Cells.quote(name)
            + "; the names are "
            + String.join(", ", known)
            + ", pi and e",
        start);
  }

  private Formula call(String name, int start) {
    Formula result;
    if (name.equals("if")) {
      Formula left = sum();
      String comparison = comparison();
      if (comparison == null) {
        throw unexpected("one of < <= > >= (there is no test for equality)");
      }
      result = conditional(left, comparison, ",", ",");
    } else if (name.equals("pow")) {
      Formula[] arguments = arguments(2);
      result = power(arguments[0], arguments[1]);
    } else if (name.equals("sign")) {
      Formula x = formula();
      Formula unlessBelow = build(Operator.IF_LESS, Algebra.ZERO, x, Algebra.ONE, Algebra.ZERO);
      result = build(Operator.IF_LESS, x, Algebra.ZERO, new Constant(-1), unlessBelow);
    } else {
      result = function(name, start);
    }
    expect(")");
    return result;
  }

  private Formula function(String name, int start) {
    Operator operator =
        Stream.of(Operator.values())
            .filter(each -> each.symbol().equals(name))
            .findAny()
            .orElse(null);
    if (more == null) {
      if (operator == null) {
        throw unknown(name, start);
      }
      return build(operator, arguments(operator.arity()));
    }
    List<Formula> arguments = new ArrayList<>();
    do {
      arguments.add(formula());
    } while (accept(","));
    if (operator != null && operator.arity() == arguments.size()) {
      return build(operator, arguments.toArray(Formula[]::new));
    }
    Optional<Formula> call;
    try {
      call = more.call(name, arguments);
    } catch (InputException e) {
      throw fault(String.valueOf(e.getMessage()), start);
    }
    return call.orElseThrow(() ->
        operator == null
            ? unknown(name, start)
            : fault(
                name
                    + " takes "
                    + operator.arity()
                    + (operator.arity() == 1 ? " value" : " values"),
                start));
  }

  private InputException unknown(String function, int start) {
    Set<String> known = new LinkedHashSet<>();
    Stream.of(Operator.values())
        .filter(Operator::isFunction)
        .forEach(each -> known.add(each.symbol()));
    known.addAll(more == null ? List.of() : more.names());
    return fault(
        "unknown function "
            + Cells.quote(function)
            + "; the functions are "
            + String.join(", ", known)
            + ", sign, pow and if",
        start);
  }

  private Formula[] arguments(int count) {
    Formula[] arguments = new Formula[count];
    for (int index = 0; index < count; index++) {
      if (index > 0) {
        expect(",");
      }
      arguments[index] = formula();
    }
    return arguments;
  }

  private Formula finite(double value, int start) {
    if (!Double.isFinite(value)) {
      throw fault("the number is not finite", start);
    }
    return new Constant(value + 0.0);
  }

  private Formula build(Operator operator, Formula... operands) {
    Formula formula = Algebra.apply(operator, operands);
    if (size(formula) > Formula.MAX_SIZE) {
      throw fault(
          "the formula has more than " + Formula.MAX_SIZE + " parts, which is the limit",
          position - 1);
    }
    return formula;
  }

  private static int size(Formula formula) {
    int size = 1;
    if (formula instanceof Operation operation) {
      for (Formula operand : operation.operands()) {
        size += size(operand);
      }
    }
    return size;
  }

  /** A bracket or a call costs two levels, so any formula within the size limit fits. */
  private void descend() {
    if (++depth > 2 * Formula.MAX_SIZE + 2) {
      throw fault(
          "the formula is nested more than " + Formula.MAX_SIZE + " deep, which is the limit",
          position);
    }
  }

  private int skipSpace() {
    while (position < text.length() && Cells.isPadding(text.charAt(position))) {
      position++;
    }
    return position;
  }

  private boolean accept(String symbol) {
    boolean found = text.startsWith(symbol, skipSpace());
    position += found ? symbol.length() : 0;
    return found;
  }

  private void expect(String symbol) {
    if (!accept(symbol)) {
      throw unexpected("'" + symbol + "'");
    }
  }

  private @Nullable String match(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher.group();
  }

  private InputException unexpected(String expected) {
    String found =
        position < text.length()
            ? Cells.quote(Character.toString(text.codePointAt(position)))
            : "the end";
    return fault("expected " + expected + " but found " + found, position);
  }

  private InputException fault(String what, int at) {
    int from = Math.max(0, at - 60);
    String excerpt = Cells.printable(text.substring(from, Math.min(text.length(), at + 20)));
    return new InputException(
        "column "
            + (at + 1)
            + " of the formula: "
            + what
            + "\n    "
            + excerpt
            + "\n    "
            + " ".repeat(at - from)
            + "^");
  }
}
