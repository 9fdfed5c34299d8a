package dev.backprop.runtime.internal.codegen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Formula;
import dev.backprop.runtime.internal.kernel.Machine;
import dev.backprop.runtime.internal.kernel.RealArray;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.special.Erf;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the generated elementary functions to the JDK's, in every form that a kernel can take. */
@Tag("kernels")
class ElementaryTest {
  private static final Map<String, DoubleUnaryOperator> REFERENCES =
      Map.of(
          "exp",
          Math::exp,
          "expm1",
          Math::expm1,
          "log",
          Math::log,
          "log1p",
          Math::log1p,
          "sin",
          Math::sin,
          "cos",
          Math::cos,
          "tanh",
          Math::tanh,
          "sigmoid",
          x -> 1 / (1 + Math.exp(-x)),
          "softplus",
          x -> x > 40 ? x : Math.log1p(Math.exp(x)),
          "erf",
          x -> Math.abs(x) < 1e-9 ? x * 2 / Math.sqrt(Math.PI) : Double.isNaN(x) ? x : Erf.erf(x));

  private static final double[] SPECIAL = {
    0,
    -0.0,
    1,
    -1,
    1e-20,
    -1e-20,
    1e-40,
    87,
    -87,
    89,
    -104,
    700,
    -700,
    710,
    -750,
    1000,
    -1000,
    1e30,
    -1e30,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };

  static Stream<Arguments> forms() {
    return new TreeSet<>(REFERENCES.keySet())
        .stream()
            .flatMap(name ->
                Stream.of(Precision.values())
                    .flatMap(precision ->
                        Stream.of(true, false).map(fused -> Arguments.of(name, precision, fused))));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void isAccurateAndTheSameAtEveryWidth(String name, Precision precision, boolean fused) {
    Random random = new Random(1);
    RealArray x = RealArray.of(precision, 2048);
    for (int i = 0; i < x.length(); i++) {
      x.set(
          i,
          i < SPECIAL.length
              ? SPECIAL[i]
              : random.nextGaussian() * Math.pow(10, random.nextInt(5) - 3) * 3);
    }
    double[] plain = run(name, new Target(precision, 0, fused), x);
    assertThat(run(name, new Target(precision, Machine.vectorBits(), fused), x)).isEqualTo(plain);

    boolean wide = precision == Precision.FLOAT64;
    boolean periodic = name.equals("sin") || name.equals("cos");
    for (int i = 0; i < x.length(); i++) {
      double exact = REFERENCES.get(name).applyAsDouble(x.get(i));
      double expected = wide ? exact : (float) exact;
      if (periodic && Math.abs(x.get(i)) > 1e6) {
        assertThat(Math.abs(plain[i]) <= 1.001 || Double.isInfinite(x.get(i)))
            .as("%s(%s) is bounded", name, x.get(i))
            .isTrue();
      } else if (Double.isFinite(expected)) {
        double floor = periodic ? 0.01 : wide ? 1e-240 : 1e-19;
        assertThat(plain[i])
            .as("%s(%s)", name, x.get(i))
            .isCloseTo(expected, within((wide ? 2e-14 : 6e-7) * (Math.abs(expected) + floor)));
      } else {
        assertThat(Double.valueOf(plain[i]))
            .as("%s(%s)", name, x.get(i))
            .isEqualTo(Double.valueOf(expected));
      }
    }
  }

  private static double[] run(String name, Target target, RealArray x) {
    RealArray y = RealArray.of(target.precision(), x.length());
    Program.compile(
            target,
            code -> {
              Buffer in = code.buffer(0);
              Buffer out = code.buffer(1);
              code.eachVector(
                  Index.of(x.length()),
                  i ->
                      out.at(i)
                          .store(
                              new FormulaCode(code, variable -> in.at(i).load(code))
                                  .value(Formula.parse(name + "(x)"))));
            })
        .routine()
        .run(new Object[] {x.array(), y.array()}, new int[0], new double[0]);
    return IntStream.range(0, y.length()).mapToDouble(y::get).toArray();
  }
}
