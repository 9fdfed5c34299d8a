package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Objective;
import dev.backprop.api.Trainer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.jr.ob.JSON;

/** Follows PyTorch's optimisers from the same start. The script beside the fixture made it. */
class PyTorchTest {
  @ParameterizedTest
  @CsvSource({"adam, 10, 1", "adam-in-batches-of-3, 3, 4", "rprop, 10, 1"})
  void followsForTwentySteps(String run, int batchSize, int stepsAnEpoch) throws IOException {
    Map<String, Object> fixture =
        JSON.std.mapFrom(getClass().getResource("pytorch.json").openStream());
    Pipeline pipeline =
        Fixtures.literal(Pipeline.of(matrix(fixture.get("inputs")), matrix(fixture.get("targets"))))
            .hidden(4)
            .activation("tanh")
            .with("network.weights", fixture.get("weights"))
            .with("network.thresholds", fixture.get("thresholds"))
            .with(
                "training.trainer",
                run.equals("rprop")
                    ? Map.of("type", "rprop", "learning-rate", 0.05)
                    : Map.of(
                        "type",
                        "adam",
                        "learning-rate",
                        0.05,
                        "weight-decay",
                        0.1,
                        "batch-size",
                        batchSize));
    double[][] expected = matrix(fixture.get(run));
    assertThat(expected.length).isEqualTo(20);
    for (int step = stepsAnEpoch; step <= 20; step += stepsAnEpoch) {
      Pipeline sofar = pipeline.epochs(step / stepsAnEpoch);
      assertThat(Fixtures.parameters(sofar))
          .as("step %d", step)
          .containsExactly(expected[step - 1], within(1e-12));
      assertThat(Fixtures.parameters(sofar.with("precision", "float32")))
          .as("step %d in float32", step)
          .containsExactly(expected[step - 1], within(1e-4));
    }
  }

  @Test
  void aResidualNormalisedGatedNetworkFollowsForTwentySteps() throws IOException {
    Map<String, Object> fixture =
        JSON.std.mapFrom(getClass().getResource("pytorch-graph.json").openStream());
    Pipeline pipeline =
        Fixtures.literal(Pipeline.of(matrix(fixture.get("inputs")), matrix(fixture.get("targets"))))
            .set(
                "network.layers=[{type: dense, units: 4, activation: tanh}, {type: residual,"
                    + " layers: [layer-norm, {type: gated, units: 5}]}, rms-norm]");
    Trainer adam =
        Fixtures.BACKPROP.plugin(
            Trainer.class, Map.of("type", "adam", "learning-rate", 0.05, "weight-decay", 0.1));
    double[][] expected = matrix(fixture.get("adam"));
    assertThat(expected.length).isEqualTo(20);
    Fixtures.withObjective(
        Fixtures.BACKPROP,
        pipeline,
        objective -> {
          assertThat(objective.blocks().stream().map(Objective.Block::name).toList())
              .isEqualTo(fixture.get("names"));
          objective.parameters().write(matrix(fixture.get("start"))[0]);
          Trainer.Stepper stepper = adam.start(objective);
          for (int step = 1; step <= 20; step++) {
            stepper.epoch(step);
            assertThat(objective.parameters().read())
                .as("step %d", step)
                .containsExactly(expected[step - 1], within(1e-10));
          }
        });
  }

  private static double[][] matrix(Object json) {
    return ((List<?>) json)
        .stream()
            .map(row ->
                ((List<?>) row)
                    .stream().mapToDouble(cell -> ((Number) cell).doubleValue()).toArray())
            .toArray(double[][]::new);
  }
}
