package dev.backprop.api.graph;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Formula;
import dev.backprop.api.InputException;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Builds the graph that one formula of values spells. Each call in it becomes a value of its own.
 */
final class Expression implements Formula.Functions {
  private static final List<String> OWN =
      List.of(
          "dense",
          "sum",
          "mean",
          "max",
          "softmax",
          "lgamma",
          "unfold",
          "sum_over_time",
          "mean_over_time",
          "max_over_time");
  private static final Pattern DEFINITION =
      Pattern.compile("(?s)\\s*([\\p{L}_][\\p{L}\\d_]*)\\s*=(.*)");

  /**
   * Stirling's series at z = x + 8, where it is right to 1e-11, less the eight factors that lead
   * there.
   */
  private static final String LOG_GAMMA =
      "z = x + 8; r = 1 / z^2; (z - 0.5) * log(z) - z + log(2 * pi) / 2 + (1 / 12 - (1 / 360 - (1 /"
          + " 1260 - r / 1680) * r) * r) / z - log(x * (x + 1) * (x + 2) * (x + 3)) - log((x + 4) *"
          + " (x + 5) * (x + 6) * (x + 7))";

  private static final Set<String> REDUCTIONS = Set.of("sum", "mean", "max");

  private final Map<String, Value> values;
  private final Map<String, Double> constants;
  private final Set<String> learnt;
  private final PluginFactory.Lookup installed;
  private final Map<String, Value> parameters = new HashMap<>();

  /** For each variable that is a reduction, the number of units that it stands for. */
  private final Map<String, Integer> spans = new HashMap<>();

  /** A learnt constant starts at its value among the constants. */
  Expression(
      Map<String, Value> values,
      Map<String, Double> constants,
      Set<String> learnt,
      PluginFactory.Lookup installed) {
    this.values = new HashMap<>(values);
    this.constants = constants;
    this.learnt = learnt;
    this.installed = installed;
  }

  Value parse(String text) {
    return value(formula(text));
  }

  /** As {@link #parse}, where a result that is only a reduction is given to every unit. */
  Value parseForEveryUnit(String text) {
    Formula formula = formula(text);
    Value value = value(formula);
    return value.width() < span(formula) ? value.repeat(span(formula)) : value;
  }

  /** Takes in the definitions before the last semicolon, and returns what follows it. */
  private Formula formula(String text) {
    List<String> parts =
        Stream.of(text.split(";", -1)).filter(Predicate.not(String::isBlank)).toList();
    for (String part : parts.subList(0, Math.max(0, parts.size() - 1))) {
      Matcher definition = DEFINITION.matcher(part);
      if (!definition.matches()
          || values.containsKey(definition.group(1))
          || learnt.contains(definition.group(1))) {
        throw new InputException(
            Cells.quote(part.strip())
                + " must give a new name to a value, as in gate = sigmoid(dense(x, 8)); only the"
                + " last part is the result");
      }
      Formula formula = single(definition.group(2));
      Value value = value(formula);
      if (value.width() < span(formula)) {
        spans.put(definition.group(1), span(formula));
      }
      values.put(definition.group(1), value);
    }
    return single(parts.isEmpty() ? text : parts.getLast());
  }

  private Formula single(String text) {
    Set<String> variables = new HashSet<>(values.keySet());
    variables.addAll(learnt);
    return Formula.parse(text, variables, constants, this);
  }

  @Override
  public List<String> names() {
    return Stream.concat(
            OWN.stream(),
            installed.names(TransferFunction.class).stream().map(name -> name.replace('-', '_')))
        .toList();
  }

  @Override
  public Optional<Formula> call(String name, List<Formula> arguments) {
    Optional<TransferFunction> function =
        OWN.contains(name) ? Optional.empty() : installed.find(TransferFunction.class, name);
    if (function.isEmpty() && !OWN.contains(name)) {
      return Optional.empty();
    }
    List<Integer> sizes = sizes(name, arguments);
    Value x = value(arguments.get(0));
    String variable = "#" + values.size();
    values.put(
        variable,
        switch (name) {
          case "dense" -> x.dense(sizes.getFirst());
          case "unfold" -> x.unfold(sizes.getFirst(), sizes.size() > 1 ? sizes.getLast() : 1);
          case "sum_over_time" -> x.sumOverTime();
          case "mean_over_time" -> x.meanOverTime();
          case "max_over_time" -> x.maxOverTime();
          case "sum" -> x.sum();
          case "mean" -> x.mean();
          case "max" -> x.max();

          case "softmax" -> x.softmax();
          case "lgamma" -> x.apply(LOG_GAMMA);
          default -> x.apply(function.orElseThrow());
        });
    if (REDUCTIONS.contains(name) || (sizes.isEmpty() && x.width() < span(arguments.get(0)))) {
      spans.put(variable, span(arguments.get(0)));
    }
    return Optional.of(new Formula.Variable(variable));
  }

  /** The whole numbers that follow the value in a call. */
  private static List<Integer> sizes(String name, List<Formula> arguments) {
    int count = arguments.size() - 1;
    List<Integer> sizes = new ArrayList<>();
    for (Formula size : arguments.stream().skip(1).toList()) {
      if (size instanceof Formula.Constant(double number) && number == (int) number) {
        sizes.add((int) number);
      }
    }
    boolean whole = sizes.size() == count;
    if (name.equals("dense")) {
      require(
          whole && count == 1,
          "dense takes a value and a whole number of units, as in dense(x, 64)");
    } else if (name.equals("unfold")) {
      require(
          whole && (count == 1 || count == 2),
          "unfold takes a value, a whole number of steps and perhaps a stride, as in unfold(x, 9)");
    } else {
      require(count == 0, name + " takes one value");
    }
    return sizes;
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw new InputException(fault);
    }
  }

  /** The number of units that a formula stands for. */
  private int span(Formula formula) {
    List<String> names = formula.variables().stream().filter(values::containsKey).toList();
    List<String> whole = names.stream().filter(name -> !spans.containsKey(name)).toList();
    return (names.isEmpty() ? Stream.of("x") : whole.isEmpty() ? names.stream() : whole.stream())
        .mapToInt(name ->
            spans.getOrDefault(name, values.containsKey(name) ? values.get(name).width() : 1))
        .max()
        .orElseThrow();
  }

  private Value value(Formula formula) {
    if (formula instanceof Formula.Constant number) {
      return Value.constant(number.value());
    }
    List<Value> operands = new ArrayList<>();
    Map<String, Formula> renamed = new HashMap<>();
    for (String name : formula.variables()) {
      renamed.put(name, Primitive.Apply.operand(operands.size()));
      operands.add(
          learnt.contains(name)
              ? parameter(name, span(formula))
              : requireNonNull(values.get(name)));
    }
    return formula instanceof Formula.Variable
        ? operands.get(0)
        : new Value(new Primitive.Apply(formula.substitute(renamed)), operands);
  }

  private Value parameter(String name, int width) {
    Value parameter =
        parameters.computeIfAbsent(
            name, _ -> Value.parameter(name, width, requireNonNull(constants.get(name))));
    if (parameter.width() != width) {
      throw new InputException(
          "the learnt constant "
              + Cells.quote(name)
              + " has a value for each unit, but is used with "
              + parameter.width()
              + " units and with "
              + width
              + "; give each use a constant of its own");
    }
    return parameter;
  }
}
