package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayersTest {
  private static final double[][] X = Fixtures.random(1, 60, 3);
  private static final Pipeline CURVE =
      Pipeline.of(
              X,
              Stream.of(X)
                  .map(row -> new double[] {Math.sin(2 * row[0]) + row[1] * row[2]})
                  .toArray(double[][]::new))
          .split(0, 0);

  @TempDir Path folder;

  private static Pipeline with(String layers) {
    return CURVE.set("network.layers=[" + layers + "]");
  }

  private static String formula(String expression) {
    return "{type: formula, expression: '" + expression + "'}";
  }

  private static Map<String, List<Double>> parameters(Pipeline pipeline) {
    return Fixtures.train(pipeline).members().get(0).parameters();
  }

  @Test
  void hiddenAFormulaAndTheBuiltInsAreOneNetwork() {
    assertThat(
            parameters(
                with("{type: dense, units: 5}, {type: dense, units: 4, activation: tanh}")
                    .epochs(5)))
        .isEqualTo(parameters(CURVE.hidden(5, 4).set("network.activation=[swish, tanh]").epochs(5)))
        .isEqualTo(parameters(with(formula("tanh(dense(swish(dense(x, 5)), 4))")).epochs(5)));
    assertThat(parameters(with("{type: gated, units: 5}").epochs(5)))
        .isEqualTo(parameters(with(formula("swish(dense(x, 5)) * dense(x, 5)")).epochs(5)));
  }

  /** The last layer's weights add its inputs up. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x - mean(x)|0",
        "mean(x)|2.5",
        "x * sum(x)|6.25",
        "max(x)|9",
        "max(x, 0)|4",
        "floor(x)|2",
        "sign(x)|1",
        "softmax(x)|1",
        "leaky_relu(x)|3.985",
        "x / units|0.8333333333333333",
        "m = mean(x); d = x - m; d * d / 0.61 + 0 * m|16.666666666666668"
      })
  void aFormulaMeansWhatItSays(String expression, double sum) {
    Model model =
        Fixtures.train(
            Fixtures.literal(with(formula(expression)))
                .set("network.weights=[[[1], [1], [1]]]")
                .epochs(0));
    assertThat(model.predict(new double[] {1, -1.5, 3})[0]).isCloseTo(sum, within(1e-12));
  }

  @Test
  void aNamedValueIsBuiltOnce() {
    assertThat(
            parameters(
                with(formula(
                        "t = sigmoid(dense(x, units)); t * tanh(dense(x, units)) + (1 - t) * x"))
                    .epochs(1)))
        .hasSize(6);
    assertThatThrownBy(() -> Fixtures.train(with(formula("x = 2 * x; x"))))
        .hasMessageContaining("must give a new name");
  }

  @Test
  void logGammaIsThatOfALibrary() {
    Model model =
        Fixtures.train(
            Fixtures.literal(with(formula("lgamma(abs(x))")))
                .set("network.weights=[[[1], [0], [0]]]")
                .epochs(0));
    for (double x = 1e-6; x < 1e6; x *= 1.7) {
      double expected = org.apache.commons.math3.special.Gamma.logGamma(x);
      assertThat(model.predict(new double[] {x, 1, 1})[0])
          .isCloseTo(expected, within(1e-10 * (1 + Math.abs(expected))));
    }
  }

  @Test
  void aTrainerSeesEachParametersNameAndShape() {
    Fixtures.withObjective(
        Fixtures.BACKPROP,
        with(
            "rms-norm, {type: dense, units: 5}, {type: formula, expression: 'x + sin(a * x)^2 / a',"
                + " constants: {a: 1}, learnt: [a]}"),
        objective ->
            assertThat(objective.blocks())
                .extracting(block -> block.name() + block.shape())
                .containsExactly(
                    "dense1.weights[3, 5]",
                    "dense1.thresholds[5]",
                    "dense1.a[5]",
                    "dense2.weights[5, 1]",
                    "dense2.thresholds[1]",
                    "input.gain[3]"));
  }

  @Test
  void aWrongShapeIsExplainedBeforeTheDataIsRead() {
    Pipeline broken = Pipeline.of(Fixtures.write(folder, "empty.csv", "")).target("y");
    assertThatThrownBy(() ->
            Fixtures.BACKPROP.prepare(
                broken.set(
                    "network.layers=[{type: dense, units: 32}, "
                        + formula("x + dense(x, 48)")
                        + "]")))
        .hasMessageContainingAll("layer 2", "32", "48");
    assertThatThrownBy(() ->
            Fixtures.BACKPROP.prepare(broken.set("network.layers=[" + formula("swsh(x)") + "]")))
        .hasMessageContainingAll("unknown function 'swsh'", "swish");
    assertThatThrownBy(
            () -> Fixtures.BACKPROP.prepare(broken.hidden(3).set("network.layers=[dense]")))
        .hasMessageContaining("both given");
    // This one depends on the number of inputs.
    assertThat(parameters(with(formula("x + dense(x, 3)")).epochs(1))).hasSize(4);
    assertThatThrownBy(() -> Fixtures.train(with(formula("x + dense(x, 48)"))))
        .hasMessageContainingAll("layer 1", "3 units", "48");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "adam",
        "rprop",
        "lbfgs",
        "levenberg-marquardt",
        "least-squares",
        "{type: backprop, learning-rate: 0.005, momentum: 0.5}"
      })
  void everyTrainerLearnsAGraph(String trainer) {
    Pipeline pipeline =
        with("{type: periodic, waves: 1}, {type: gated, units: 10}, layer-norm, {type: residual,"
                + " layers: [{type: dense, units: 3}]}")
            .set("training.trainer=" + trainer);
    assertThat(Fixtures.BACKPROP.train(pipeline.epochs(40)).train().metric("rms"))
        .isLessThan(0.7 * Fixtures.BACKPROP.train(pipeline.epochs(0)).train().metric("rms"));
  }

  @Test
  void theClassicAlgorithmLearnsAnEmbeddingAtItsDefaultRate() {
    assertThat(
            Fixtures.BACKPROP
                .train(
                    CURVE.set("network.embedding={}").set("training.trainer=backprop").epochs(50))
                .train()
                .metric("r2"))
        .isGreaterThan(0.9);
  }

  @Test
  void aFormulaThatIsUndefinedFromTheStartIsBlamed() {
    assertThatThrownBy(() -> Fixtures.train(with(formula("log(x)"))))
        .hasMessageContaining("before any training");
  }

  @Test
  void aLineSearchRefusesADropoutLayer() {
    assertThatThrownBy(() -> Fixtures.train(with("dense, dropout").set("training.trainer=lbfgs")))
        .hasMessageContaining("cannot train with dropout");
  }

  @Test
  void labelsGetLearntNumbers() {
    String[] shops =
        IntStream.range(0, 200)
            .mapToObj(row -> "shop " + (char) ('a' + row % 10))
            .toArray(String[]::new);
    double[] size = new Random(1).doubles(200).toArray();
    double[] sales =
        IntStream.range(0, 200).mapToDouble(row -> size[row] * (row % 10 * 7 % 10)).toArray();
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.of(
                    Table.builder()
                        .text("shop", shops)
                        .numbers("size", size)
                        .numbers("sales", sales)
                        .build())
                .target("sales")
                .set("network.layers=[{type: categories, units: 2}, dense]")
                .epochs(200));
    assertThat(result.model().layers())
        .extracting(layer -> layer.inputs() + "x" + layer.units())
        .containsExactly("10x2", "3x64", "64x1");
    assertThat(result.test().orElseThrow().metric("r2")).isGreaterThan(0.98);
  }

  @Test
  void aGraphIsTrainedFurtherAndResumedAndItsPipelineRepeats() throws IOException {
    Pipeline pipeline =
        with("periodic, {type: dense, units: 6, initialiser: he}, dropout, {type: residual, layers:"
                + " [rms-norm]}")
            .set("network.head=gaussian")
            .set("training.trainer.schedule={type: warm-up, then: cyclic}")
            .epochs(12);
    Model whole = Fixtures.train(pipeline);
    Path checkpoint = folder.resolve("checkpoint");
    Training broken = Fixtures.BACKPROP.prepare(pipeline).checkpoint(checkpoint);
    broken
        .listen(epoch -> {
          if (epoch.number() == 5) {
            broken.cancel();
          }
        })
        .run();
    assertThat(Fixtures.BACKPROP.prepare(pipeline).resume(checkpoint).run().model().members())
        .isEqualTo(whole.members());
    Pipeline again =
        CURVE
            .with("network", whole.pipeline().get("network"))
            .with("training", whole.pipeline().get("training"));
    assertThat(Fixtures.train(again).members()).isEqualTo(whole.members());
    whole.save(folder.resolve("model"));
    Model further =
        Fixtures.train(CURVE.with("from", folder.resolve("model")).with("training.keep", "last"));
    assertThat(further.extraOutputs()).isEqualTo(whole.extraOutputs());
    whole
        .members()
        .get(0)
        .parameters()
        .forEach((name, values) ->
            assertThat(further.members().get(0).parameters().get(name))
                .as(name)
                .hasSameSizeAs(values)
                .isNotEqualTo(values));
  }

  @ParameterizedTest
  @CsvSource({"glorot, 0.1719, 0.1225", "he, 1.4142, 0.1732", "siren, 10, 0.1732"})
  void anInitialiserDrawsWithinItsPapersLimits(String name, double first, double second) {
    Map<String, List<Double>> drawn =
        parameters(CURVE.hidden(200, 200).with("network.initialiser", name).epochs(0));
    Map.of("dense1.weights", first, "dense2.weights", second)
        .forEach((block, limit) ->
            assertThat(drawn.get(block).stream().mapToDouble(Math::abs).max().orElseThrow())
                .isBetween(0.98 * limit, 1.001 * limit));
  }

  @Test
  void aNewBuiltInGivesWayToAUsersPluginButNotInADefault() {
    Path own =
        Fixtures.write(
            folder,
            "Own.java",
            """
            import dev.backprop.api.*;
            import dev.backprop.api.graph.*;
            final class Auc implements ErrorMetric {
              public String name() { return "auc"; }
              public Tally tally() { return ErrorMetric.mean((output, target) -> 42); }
            }
            final class Periodic extends FormulaLayer {
              Periodic() { super("periodic", "sin(dense(x, 7))"); }
            }
            """);
    TrainingResult result =
        Fixtures.BACKPROP.train(
            with("periodic")
                .set("network.embedding={waves: 2}")
                .with("plugins", own)
                .with("metrics", "auc")
                .epochs(1));
    assertThat(result.train().metric("auc")).isEqualTo(42);
    assertThat(result.model().shape()).containsExactly(9, 7, 1);
  }
}
