package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plain and vector paths, and any number of threads, give the same bits. */
@Tag("kernels")
class KernelsTest {
  private static final int[] AWKWARD = {1, 2, 3, 7, 9, 15, 16, 17, 31, 33, 63, 64, 65, 71, 131};

  @AutoClose
  private static final Backprop PLAIN = Backprop.builder().kernels(Kernels.PLAIN).build();

  @AutoClose
  private static final Backprop VECTOR = Backprop.builder().kernels(Kernels.VECTOR).build();

  static IntStream seeds() {
    return IntStream.range(0, 66);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  @Tag("slow")
  void vectorKernelsMatchPlainLoopsAtAwkwardSizes(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    IntUnaryOperator size = least -> Math.max(least, AWKWARD[random.nextInt(AWKWARD.length)]);
    double[][] x = Fixtures.random(seed, size.applyAsInt(9), size.applyAsInt(3));
    Pipeline pipeline =
        (random.nextBoolean()
                ? Pipeline.of(x, Fixtures.labels(x, 3))
                : Pipeline.of(x, Fixtures.random(-seed, x.length, size.applyAsInt(1))))
            .split(0, 0)
            .hidden(
                IntStream.range(0, random.nextInt(3)).map(layer -> size.applyAsInt(1)).toArray())
            .activation(Fixtures.ACTIVATIONS.get(seed % 11))
            .with("precision", seed % 2 == 0 ? "float32" : "float64")
            .epochs(2)
            .with("training.keep", "last")
            .with(
                "training.trainer",
                List.of(
                        Map.of(
                            "type",
                            "backprop",
                            "learning-rate",
                            1e-3,
                            "momentum",
                            random.nextInt(2) * 0.5),
                        Map.of(
                            "type", "adam", "batch-size", size.applyAsInt(3), "weight-decay", 0.1),
                        Map.of("type", "rprop"))
                    .get(seed % 3));

    TrainingResult plain = PLAIN.train(pipeline);
    TrainingResult vector = VECTOR.train(pipeline);

    assertThat(plain.vectorShare()).isZero();
    assertThat(vector.vectorShare()).isOne();
    assertThat(Fixtures.parameters(vector.model()))
        .isEqualTo(Fixtures.parameters(plain.model()))
        .isNotEqualTo(Fixtures.parameters(pipeline.epochs(0)));
    double[][] answers = plain.model().predict(x);
    assertThat(vector.model().predict(x)).isEqualTo(answers);
    assertThat(vector.model().predict(x[8])).isEqualTo(answers[8]);
    assertThat(plain.model().predict(x[8])).isEqualTo(answers[8]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "network={hidden: [41], scaling: robust, embedding: {waves: 3}, dropout: 0.1}",
        "network={hidden: [109, 45, 5]}",
        "training={trainer: levenberg-marquardt}",
        "training={trainer: lbfgs}"
      })
  void theyAlsoMatchOnWideInputsAndInEveryPass(String key) {
    double[][] x = Fixtures.random(1, 75, key.contains("45") ? 283 : 11);
    Pipeline pipeline =
        Pipeline.of(x, Fixtures.labels(x, 3)).set("weights.balance=true").set(key).epochs(2);
    Model vector = VECTOR.train(pipeline).model();
    double[][] answers = PLAIN.train(pipeline).model().predict(x);
    assertThat(vector.predict(x)).isEqualTo(answers);
    assertThat(vector.predict(x[8])).isEqualTo(answers[8]);
    x[8][3] = Double.NaN;
    assertThat(vector.predict(x)[8]).isEqualTo(vector.predict(x[8])).isNotEqualTo(answers[8]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{type: dense, units: 131}, dropout, {type: dense, units: 128}]",
        "[periodic, layer-norm, {type: gated, units: 97}, {type: formula, expression: 'x *"
            + " softmax(x)'}]"
      })
  void threadsThatShareTheKernelsOfABatchChangeNoBit(String layers) {
    double[][] x = Fixtures.random(1, 150, 43);
    Pipeline pipeline =
        Pipeline.of(x, Fixtures.labels(x, 3)).set("network.layers=" + layers).epochs(2);
    try (Backprop one = Backprop.builder().threads(1).kernels(Kernels.PLAIN).build()) {
      assertThat(VECTOR.train(pipeline).model().members())
          .isEqualTo(one.train(pipeline).model().members());
    }
  }

  @Test
  void byDefaultVectorKernelsTakeOverWithoutChangingABit() {
    double[][] x = Fixtures.random(1, 512, 40);
    Pipeline pipeline = Pipeline.of(x, Fixtures.labels(x, 5)).split(0, 0).hidden(70).epochs(30);
    double[] plain = Fixtures.parameters(PLAIN.train(pipeline).model());
    double share = 0;
    for (int run = 0; run < 2000 && share < 0.5; run++) {
      TrainingResult result = Fixtures.BACKPROP.train(pipeline);
      assertThat(Fixtures.parameters(result.model())).isEqualTo(plain);
      share = result.vectorShare();
    }
    assertThat(share).isGreaterThanOrEqualTo(0.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: rprop}",
        "{type: adam, batch-size: 1100}",
        "{type: adam, batch-size: 128}",
        "{type: adam, batch-size: 64}"
      })
  void theThreadCountChangesNothing(String trainer) {
    double[][] x = Fixtures.random(1, 2500, 150);
    Pipeline pipeline =
        Pipeline.of(x, Fixtures.labels(x, 4))
            .hidden(130, 70)
            .set("training.trainer=" + trainer)
            .epochs(2);
    List<double[]> weights = new ArrayList<>();
    for (int threads : new int[] {1, 2, 7}) {
      try (Backprop backprop = Backprop.builder().threads(threads).build()) {
        weights.add(Fixtures.parameters(backprop.train(pipeline).model()));
      }
    }
    assertThat(weights).allSatisfy(each -> assertThat(each).isEqualTo(weights.get(0)));
  }
}
