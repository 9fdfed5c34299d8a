package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ActivationsTest {
  private static final Map<String, DoubleUnaryOperator> DEFINITIONS =
      Map.ofEntries(
          Map.entry("sigmoid", x -> 1 / (1 + Math.exp(-x))),
          Map.entry("tanh", Math::tanh),
          Map.entry("linear", x -> x),
          Map.entry("relu", x -> Math.max(0, x)),
          Map.entry("leaky-relu", x -> Math.max(0.01 * x, x)),
          Map.entry("elu", x -> x > 0 ? x : Math.exp(x) - 1),
          Map.entry("softplus", x -> x > 40 ? x : Math.log(1 + Math.exp(x))),
          Map.entry("gelu", x -> x * new NormalDistribution().cumulativeProbability(x)),
          Map.entry("swish", x -> x / (1 + Math.exp(-x))),
          Map.entry("gaussian", x -> Math.exp(-x * x)),
          Map.entry("sine", Math::sin));

  static List<String> names() {
    return Fixtures.ACTIVATIONS;
  }

  @ParameterizedTest
  @MethodSource("names")
  void aUnitComputesItsDefinition(String name) {
    Model unit =
        Fixtures.train(
            Fixtures.literal(Pipeline.of(Fixtures.line(4, x -> x)))
                .target("y")
                .hidden(1)
                .activation(name)
                .set("network.weights=[[[1]], [[1]]]")
                .epochs(0));
    for (double x : new double[] {-1000, -7.5, -1, -0.01, 0, 0.3, 2, 11, 1000}) {
      assertThat(unit.predict(new double[] {x})[0])
          .as("at %s", x)
          .isCloseTo(DEFINITIONS.get(name).applyAsDouble(x), within(1e-12));
    }
  }
}
