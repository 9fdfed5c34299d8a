package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Objective;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the compiler to finite differences, and to itself, on seeded random graphs. */
@Tag("kernels")
class RandomGraphTest {
  private static final double STEP = 1e-6;

  /** More than a block, and not a whole number of vectors. */
  private static final double[][] TABLE = Fixtures.random(1, 70, 3);

  /** Of one to seven samples. */
  private static final double[][] SIGNALS = Fixtures.random(1, 70, 7);

  static {
    for (int row = 0; row < SIGNALS.length; row++) {
      Arrays.fill(SIGNALS[row], 1 + row % 7, 7, Double.NaN);
    }
  }

  private static final double[][] Y = Fixtures.random(2, 70, 2);

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("graphs", 6));
  }

  private static boolean hasTime(long seed) {
    return seed % 3 == 2;
  }

  private static double[][] inputs(int seed) {
    return hasTime(seed) ? SIGNALS : TABLE;
  }

  private static Pipeline pipeline(double[][] inputs, int seed, boolean portable) {
    return pipeline(inputs, new RandomGraph.Options(seed, portable, 0.25));
  }

  private static Pipeline pipeline(double[][] inputs, RandomGraph.Options options) {
    Pipeline data = Pipeline.of(inputs, Y).with("task", "regression");
    return Fixtures.literal(hasTime(options.seed()) ? data.with("signals", true) : data)
        .with("network.layers", List.of(new RandomGraph().create(options)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void gradientsMatchFiniteDifferences(int seed) {
    double[][] x = inputs(seed);
    double[] ofInputs = new double[x[0].length];
    Fixtures.withObjective(
        Fixtures.BACKPROP,
        pipeline(x, seed, false),
        objective -> {
          double[] start = objective.parameters().read();
          double[] differences = new double[start.length];
          for (int index = 0; index < start.length; index++) {
            for (int sign : new int[] {1, -1}) {
              double[] moved = start.clone();
              moved[index] += sign * STEP;
              objective.parameters().write(moved);
              // Within an epoch, an example loses the same units each time.
              differences[index] += sign * objective.computeGradient() / (2 * STEP);
            }
          }
          objective.parameters().write(start);
          objective.computeGradient();
          assertThat(objective.gradient().read()).containsExactly(differences, within(1e-6));
          System.arraycopy(objective.inputGradient(5), 0, ofInputs, 0, ofInputs.length);
        });
    double[] differences = new double[ofInputs.length];
    for (int input = 0; input < ofInputs.length; input++) {
      for (int sign : new int[] {1, -1}) {
        double[][] moved = x.clone();
        moved[5] = x[5].clone();
        moved[5][input] += sign * STEP;
        int index = input;
        Fixtures.withObjective(
            Fixtures.BACKPROP,
            pipeline(moved, seed, false),
            objective -> differences[index] += sign * objective.computeGradient(5, 6) / (2 * STEP));
      }
    }
    assertThat(ofInputs).containsExactly(differences, within(1e-6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theJacobianAndSingleStepsGiveTheGradient(int seed) {
    double[][] x = inputs(seed);
    // A single step drops other units than a block does.
    Pipeline pipeline = pipeline(x, new RandomGraph.Options(seed, seed % 2 == 0, 0));
    Fixtures.withObjective(
        Fixtures.BACKPROP,
        pipeline,
        objective -> {
          double[] start = objective.parameters().read();
          objective.computeGradient(3, 4);
          double[] gradient = objective.gradient().read();

          // The first step leaves no velocity, and the second starts from none.
          for (double momentum : new double[] {0, 0.5}) {
            objective.descend(3, 4, 0.5, momentum);
            double[] after = objective.parameters().read();
            assertThat(
                    IntStream.range(0, start.length)
                        .mapToDouble(index -> 2 * (start[index] - after[index]))
                        .toArray())
                .containsExactly(gradient, within(1e-12));
            objective.parameters().write(start);
          }
          objective.computeGradient();
          double[] all = objective.gradient().read();
          for (int layer :
              objective.blocks().stream().map(Objective.Block::layer).distinct().toList()) {
            Objective.Curvature curvature = objective.curvature(layer);
            assertThat(
                    IntStream.range(0, curvature.size())
                        .mapToDouble(index -> curvature.slope(index) / x.length)
                        .toArray())
                .containsExactly(
                    Arrays.copyOfRange(all, all.length - curvature.size(), all.length),
                    within(1e-10));
          }
        });
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void oneRowManyRowsAnyKernelsAndASavedModelGiveTheSameBits(int seed) throws IOException {
    double[][] x = inputs(seed);
    Pipeline pipeline =
        pipeline(x, seed, true)
            .with("precision", seed % 2 == 0 ? "float32" : "float64")
            .with(
                "training.trainer",
                seed % 5 < 2 ? Map.of("type", "backprop", "learning-rate", 1e-3) : "adam")
            .epochs(2);
    try (Backprop plain = Backprop.builder().kernels(Kernels.PLAIN).threads(1).build();
        Backprop vector = Backprop.builder().kernels(Kernels.VECTOR).build()) {
      Model model = plain.train(pipeline).model();
      double[][] answers = model.predict(x);
      Model other = vector.train(pipeline).model();
      assertThat(other.members()).isEqualTo(model.members());
      ByteArrayOutputStream saved = new ByteArrayOutputStream();
      model.save(saved);
      for (Model each :
          List.of(model, other, Model.load(new ByteArrayInputStream(saved.toByteArray())))) {
        assertThat(each.predict(x)).isDeepEqualTo(answers);
        assertThat(Stream.of(x).limit(3).map(each::predict).toArray(double[][]::new))
            .isDeepEqualTo(Arrays.copyOf(answers, 3));
      }
    }
  }
}
