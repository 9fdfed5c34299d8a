package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Table;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  @Test
  void regressionMetricsAndTheirBaselineAreInTheTargetsUnits() {
    // The model is y = 2x; the training mean is 5.
    Model model =
        Fixtures.train(
            Fixtures.literal(Pipeline.of(Fixtures.line(4, x -> 2 * x)))
                .target("y")
                .hidden()
                .set("network.weights=[[[2]]]")
                .epochs(0)
                .with("metrics", List.of("mae", "max-error", "r2", "squared", "huber")));
    Evaluation evaluation =
        Fixtures.BACKPROP.evaluate(
            model,
            Table.builder().numbers("x", 1, 2, 3, 4).numbers("y", 2.5, 1, 6, Double.NaN).build());
    assertThat(evaluation.rows()).isEqualTo(3);
    assertThat(evaluation.metrics().keySet())
        .containsExactly("rms", "mae", "max-error", "r2", "squared", "huber");
    assertThat(evaluation.metrics().values().stream().mapToDouble(value -> value).toArray())
        .containsExactly(
            new double[] {
              Math.sqrt(9.25 / 3),
              3.5 / 3,
              3,
              1 - 9.25 / (43.25 - 9.5 * 9.5 / 3),
              4.625 / 3,
              2.625 / 3
            },
            within(1e-12));
    assertThat(evaluation.baseline().get("mae")).isCloseTo(7.5 / 3, within(1e-12));
  }

  @Test
  void classificationMetricsCompareOutputsWithZeroAndOne() {
    Table table = Table.builder().numbers("x", -1, 1, 2, -2).text("y", "a", "b", "b", "b").build();
    Evaluation evaluation =
        Fixtures.BACKPROP
            .train(
                Fixtures.literal(Pipeline.of(table))
                    .target("y")
                    .hidden()
                    .with("network.output", "sigmoid")
                    .set("network.weights=[[[1]]]")
                    .epochs(0)
                    .with("metrics", List.of("rms", "cross-entropy")))
            .train();
    double[] right =
        DoubleStream.of(1, 1, 2, -2).map(margin -> 1 / (1 + Math.exp(-margin))).toArray();
    assertThat(evaluation.metric("error_rate")).isEqualTo(0.25);
    assertThat(evaluation.metric("rms"))
        .isCloseTo(
            Math.sqrt(DoubleStream.of(right).map(p -> (1 - p) * (1 - p)).sum() / 4), within(1e-12));
    assertThat(evaluation.metric("cross-entropy"))
        .isCloseTo(-DoubleStream.of(right).map(Math::log).sum() / 4, within(1e-12));
    assertThat(evaluation.baseline().get("error_rate")).isEqualTo(0.25);
  }
}
