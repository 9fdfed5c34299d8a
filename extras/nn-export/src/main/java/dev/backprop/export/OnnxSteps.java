package dev.backprop.export;

import dev.backprop.api.Exporter;
import dev.backprop.api.Formula;
import dev.backprop.api.LabelMatcher;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A model's steps as ONNX nodes. */
final class OnnxSteps {
  /** Operators that ONNX lacks, or that ONNX Runtime has only for floats. */
  private static final Map<Operator, Formula> EXPANSIONS =
      Map.of(
          Operator.EXPM1, Formula.parse("tanh(a / 2) * (exp(a) + 1)"),
          // Dividing by what was really added undoes the rounding of the sum.
          Operator.LOG1P,
              Formula.parse("if(abs(1 + a - 1) <= 0, a, log(1 + a) * (a / (1 + a - 1)))"),
          Operator.COS, Formula.parse("1 - 2 * sin(a / 2)^2"));

  private static final Formula ERF_IN_FLOAT64 = erf();

  private final ModelGraph model;
  private final OnnxFile file;
  private final List<String> values = new ArrayList<>();
  private final List<String> unseen = new ArrayList<>();

  OnnxSteps(ModelGraph model, OnnxFile file, Exporter format) {
    this.model = model;
    this.file = file;
    for (ModelGraph.Step step : model.steps()) {
      if (step.work() instanceof ModelGraph.Opaque opaque) {
        throw opaque.refusal(format);
      }
      values.add(add(step));
    }
  }

  /** 2/√π · e^−x² · Σ 2ⁿ x²ⁿ⁺¹ / (2n+1)!!, with every term that counts before it reaches ±1. */
  private static Formula erf() {
    Formula x = Formula.parse("max(-6, min(6, a))");
    Formula square = Formula.parse("x * x").substitute(Map.of("x", x));
    Formula sum = new Formula.Constant(1);
    for (int n = 105; n > 0; n--) {
      sum =
          Formula.parse("1 + square * share * rest")
              .substitute(
                  Map.of(
                      "square",
                      square,
                      "share",
                      new Formula.Constant(2.0 / (2 * n + 1)),
                      "rest",
                      sum));
    }
    return Formula.parse("2 / sqrt(pi) * exp(-square) * x * sum")
        .substitute(Map.of("x", x, "square", square, "sum", sum));
  }

  /** A step's values in one precision. */
  String value(int step, boolean float32) {
    return model.steps().get(step).float32() == float32
        ? values.get(step)
        : file.cast(values.get(step), float32 ? OnnxFile.FLOAT : OnnxFile.DOUBLE);
  }

  private String add(ModelGraph.Step step) {
    boolean float32 = step.float32();
    ModelGraph.Work work = step.work();
    List<String> sources = work.sources().stream().map(source -> value(source, float32)).toList();
    return switch (work) {
      case ModelGraph.Inputs _ ->
          file.concatenate(model.inputs().stream().map(this::input).toList());
      case ModelGraph.Constants constants ->
          file.numbers(constants.values(), step.width(), float32);
      case ModelGraph.Gather gather -> file.gather(sources.get(0), gather.positions());
      case ModelGraph.Apply apply -> apply(apply, sources, float32);
      case ModelGraph.Reduce reduce -> file.reduce(reduce.operator(), sources.get(0));
      case ModelGraph.Affine affine ->
          file.node(
              "Sub",
              file.node(
                  "MatMul", sources.get(0), file.numbers(affine.weights(), step.width(), float32)),
              file.numbers(affine.thresholds(), step.width(), float32));
      default -> file.concatenate(sources);
    };
  }

  private String input(ModelGraph.Input input) {
    String name = input.column().name();
    file.input(name, input.column().isText() ? OnnxFile.STRING : OnnxFile.DOUBLE);
    if (!input.column().isText()) {
      return name;
    }
    // ONNX cannot strip text, and many files have a space after each separator.
    Map<String, Float> codes = new LinkedHashMap<>();
    for (Spelling spelling : Spelling.of(input)) {
      Stream.of(spelling.text(), " " + spelling.text(), spelling.text() + " ")
          .forEach(text ->
              codes.put(
                  text, spelling.code() == LabelMatcher.UNKNOWN ? Float.NaN : spelling.code()));
    }
    Map<String, Float> known = new LinkedHashMap<>(codes);
    known.replaceAll((text, code) -> 0f);
    unseen.add(file.lookUp(name, known, 1));
    return file.cast(file.lookUp(name, codes, Float.NaN), OnnxFile.DOUBLE);
  }

  /** For each row, how many of its texts are not known; empty if the model reads none. */
  Optional<String> unseen() {
    return unseen.isEmpty()
        ? Optional.empty()
        : Optional.of(
            file.cast(file.reduce(Operator.ADD, file.concatenate(unseen)), OnnxFile.DOUBLE));
  }

  private String apply(ModelGraph.Apply apply, List<String> sources, boolean float32) {
    Nodes nodes = new Nodes(float32);
    String result =
        nodes.value(apply.formula(), name -> sources.get(apply.variables().indexOf(name)));
    List<String> unread =
        apply.variables().stream()
            .filter(Predicate.not(apply.formula().variables()::contains))
            .toList();
    for (String variable : unread) {
      // A formula that ignores its source must still give a value for each of that source's.
      String shape = file.node("Shape", sources.get(apply.variables().indexOf(variable)));
      result = file.node("Expand", result, shape);
    }
    return result;
  }

  private final class Nodes extends Dialect {
    private final boolean float32;
    private final Map<Double, String> constants = new HashMap<>();

    Nodes(boolean float32) {
      this.float32 = float32;
    }

    @Override
    Optional<Formula> expansion(Operator operator) {
      return operator == Operator.ERF && !float32
          ? Optional.of(ERF_IN_FLOAT64)
          : Optional.ofNullable(EXPANSIONS.get(operator)).or(() -> super.expansion(operator));
    }

    @Override
    String constant(double value) {
      return constants.computeIfAbsent(value, one -> file.numbers(List.of(one), 1, float32));
    }

    @Override
    String assign(Operator operator, List<String> operands) {
      String name = operator.name();
      return switch (operator) {
        case IF_LESS, IF_AT_MOST ->
            file.node(
                "Where",
                file.node(
                    operator == Operator.IF_LESS ? "Less" : "LessOrEqual",
                    operands.get(0),
                    operands.get(1)),
                operands.get(2),
                operands.get(3));
        case SUBTRACT, MULTIPLY, DIVIDE, NEGATE -> named(name.substring(0, 3), operands);
        default -> named(name, operands);
      };
    }

    private String named(String capitals, List<String> operands) {
      return file.node(
          capitals.charAt(0) + capitals.substring(1).toLowerCase(Locale.ROOT), operands);
    }
  }
}
