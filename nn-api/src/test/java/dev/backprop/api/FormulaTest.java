package dev.backprop.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.special.Erf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaTest {
  private static double at(String formula, double x) {
    return Formula.parse(formula).evaluate(name -> x);
  }

  private static double slopeAt(String formula, double x) {
    return Formula.parse(formula).derivative("x").evaluate(name -> x);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 + 2 * x              | 3  | 7
          x - 1 - 1              | 3  | 1
          12 / x / 2             | 3  | 2
          -x^2                   | 3  | -9
          2^-1 * x               | 3  | 1.5
          2^x^2                  | 2  | 16
          x**3                   | -2 | -8
          pow(x, -2)             | -2 | 0.25
          x^0.5                  | 9  | 3
          1e-1 * .5e2 * x        | 2  | 10
          if(x >= 1, 5, 6)       | 1  | 5
          if(x > 1, 5, 6)        | 1  | 6
          x < 0 ? 1 : x < 2 ? 2 : 3 | 1 | 2
          MAX(x, min(7, 2 * x))  | 3  | 6
          cos(pi * x) * log(e)   | 1  | -1
          """)
  void followsTheUsualRulesOfArithmetic(String formula, double x, double expected) {
    assertThat(at(formula, x)).isCloseTo(expected, within(1e-14));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          x * * 2          | column 5  | expected a number
          tanh(x           | column 7  | expected ')' but found the end
          2x               | column 2  | expected an operator
          x + tanhh(x)     | column 5  | unknown function 'tanhh'
          x * y            | column 5  | unknown name 'y'
          max(x)           | column 6  | expected ','
          if(x, 1, 2)      | column 5  | one of < <= > >=
          1e999 * x        | column 1  | not finite
          x; System.exit(0) | column 2 | found ';'
          """)
  void aFaultPointsAtItsColumn(String formula, String column, String what) {
    assertThatThrownBy(() -> Formula.parse(formula, Set.of("x"), Map.of()))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(column + " ")
        .hasMessageContaining(what);
  }

  @Test
  void sizeAndDepthAreLimited() {
    for (String formula :
        List.of(
            "x" + " + x".repeat(200),
            "(".repeat(4000) + "x" + ")".repeat(4000),
            "-".repeat(5000) + "x",
            "((x^16)^16)^16",
            "x".repeat(20_000))) {
      assertThatThrownBy(() -> Formula.parse(formula))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("limit");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "softplus(x)",
        "log(1 + exp(x))",
        "log1p(exp(x))",
        "1 / (1 + exp(-x))",
        "x / (exp(-2 * x) + 1)",
        "exp(x) / (1 + exp(x))",
        "(exp(x) - exp(-x)) / (exp(x) + exp(-x))",
        "(exp(2 * x) - 1) / (exp(2 * x) + 1)",
        "x * tanh(log(1 + exp(x)))",
        "x * tanh(exp(x))",
        "if(x > 0, log(x), 0)",
        "if(x > 0, x, exp(x) - 1)",
        "sqrt(max(x, 0))",
        "sqrt(abs(x))",
        "x < 0 ? -sqrt(-x) : log1p(x)"
      })
  void staysFiniteWhereTheMathematicsDoes(String formula) {
    for (double x : new double[] {-1000, -1, 0, 1, 1000}) {
      assertThat(at(formula, x)).as("value at %s", x).isFinite();
      assertThat(slopeAt(formula, x)).as("slope at %s", x).isFinite();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"abs(x)|0", "max(x, 0)|0", "max(0, x)|1", "min(x, 0)|0", "if(x <= 0, 2 * x, x)|2"})
  void eachKinkHasItsStatedSlope(String formula, double slope) {
    assertThat(slopeAt(formula, 0)).isEqualTo(slope);
  }

  @Test
  void erfAgreesWithCommonsMath() {
    for (double x = -7; x < 7; x += 0.0137) {
      assertThat(at("erf(x)", x)).isCloseTo(Erf.erf(x), within(5e-15));
    }
  }

  /** Text with every bracket, and the same function built in Java with no help from Formula. */
  private record Sample(String text, DoubleUnaryOperator function) {
    Sample inside(String pattern, DoubleUnaryOperator outer) {
      return new Sample(pattern.replace("#", text), function.andThen(outer));
    }

    Sample with(Sample other, String pattern, DoubleBinaryOperator join) {
      return new Sample(
          pattern.replace("#", text).replace("@", other.text),
          x -> join.applyAsDouble(function.applyAsDouble(x), other.function.applyAsDouble(x)));
    }
  }

  private static Sample sample(Random random, int depth) {
    if (depth == 0) {
      double constant = (random.nextInt(17) - 8) / 4.0;
      return random.nextInt(3) > 0
          ? new Sample("x", x -> x)
          : new Sample("(" + constant + ")", x -> constant);
    }
    Sample a = sample(random, depth - 1);
    Sample b = sample(random, random.nextInt(depth));
    return switch (random.nextInt(21)) {
      case 0 -> a.with(b, "(# + @)", (p, q) -> p + q);
      case 1 -> a.with(b, "(# - @)", (p, q) -> p - q);
      case 2 -> a.with(b, "(# * @)", (p, q) -> p * q);
      case 3 -> a.with(b, "(# / (2 + sin(@)))", (p, q) -> p / (2 + Math.sin(q)));
      case 4 -> a.with(b, "(# / (1 + exp(@)))", (p, q) -> p / (1 + Math.exp(q)));
      case 5 -> a.with(b, "min(#, @)", Math::min);
      case 6 -> a.with(b, "max(#, @)", Math::max);
      case 7 -> a.with(b, "if(# > 0.1234, @, 0.5)", (p, q) -> p > 0.1234 ? q : 0.5);
      case 8 -> a.inside("(-#)", p -> -p);
      case 9 -> a.inside("abs(#)", Math::abs);
      case 10 -> a.inside("sqrt(1 + #^2)", p -> Math.sqrt(1 + p * p));
      case 11 -> a.inside("exp(sin(#))", p -> Math.exp(Math.sin(p)));
      case 12 -> a.inside("expm1(cos(#))", p -> Math.expm1(Math.cos(p)));
      case 13 -> a.inside("log(2 + cos(#))", p -> Math.log(2 + Math.cos(p)));
      case 14 -> a.inside("log1p(abs(#))", p -> Math.log1p(Math.abs(p)));
      case 15 -> a.inside("log(1 + exp(#))", p -> Math.log(1 + Math.exp(p)));
      case 16 -> a.inside("tanh(#)", Math::tanh);
      case 17 -> a.inside("sigmoid(#)", p -> 1 / (1 + Math.exp(-p)));
      case 18 -> a.inside("softplus(#)", p -> Math.log(1 + Math.exp(p)));
      case 19 -> a.inside("((2 + sin(#))^1.5)", p -> Math.pow(2 + Math.sin(p), 1.5));
      default -> a.inside("erf(#)", Erf::erf);
    };
  }

  @Test
  void randomFormulasParsePrintAndDifferentiate() {
    int slopesChecked = 0;
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      Sample sample = sample(random, 1 + seed % 3);
      Formula formula = Formula.parse(sample.text());
      assertThat(Formula.parse(formula.toString()))
          .as("seed %d: %s", seed, sample.text())
          .isEqualTo(formula);
      double x = 4 * random.nextDouble() - 2;
      DoubleUnaryOperator f = sample.function();
      assertThat(formula.evaluate(name -> x))
          .as("seed %d: %s", seed, sample.text())
          .isCloseTo(f.applyAsDouble(x), within(1e-11));
      double left = (f.applyAsDouble(x) - f.applyAsDouble(x - 1e-6)) / 1e-6;
      double right = (f.applyAsDouble(x + 1e-6) - f.applyAsDouble(x)) / 1e-6;
      if (Math.abs(left - right) < 1e-3) {
        slopesChecked++;
        assertThat(formula.derivative("x").evaluate(name -> x))
            .as("seed %d: slope of %s", seed, sample.text())
            .isCloseTo((left + right) / 2, within(1e-6));
      }
    }
    assertThat(slopesChecked).isGreaterThan(1950);
  }

  @Test
  void mangledTextParsesOrIsRefusedAtAColumn() {
    String alphabet = "()+-*/^,<>=?:. xe019\"\\é";
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder(sample(random, 2).text());
      text.setCharAt(
          random.nextInt(text.length()), alphabet.charAt(random.nextInt(alphabet.length())));
      try {
        Formula formula = Formula.parse(text.toString());
        assertThat(Formula.parse(formula.toString()))
            .as("seed %d: %s", seed, text)
            .isEqualTo(formula);
      } catch (InputException e) {
        assertThat(e).as("seed %d: %s", seed, text).hasMessageStartingWith("column ");
      }
    }
  }

  @Test
  void rangeAndGainAreFoundBySampling() {
    assertThat(new FormulaFunction("f", "x / (1 + abs(x))").range()).isEqualTo(new Range(-1, 1));
    assertThat(new FormulaFunction("f", "sigmoid(x)").range()).isEqualTo(new Range(0, 1));
    assertThat(new FormulaFunction("f", "log1p(abs(x))").range())
        .isEqualTo(new Range(0, Double.POSITIVE_INFINITY));
    assertThat(new FormulaFunction("f", "max(x, 0)").gain()).isCloseTo(Math.sqrt(2), within(1e-3));
  }
}
