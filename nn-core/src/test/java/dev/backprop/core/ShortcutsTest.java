package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Floats;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way of saving work gives what the long way gives. */
@Tag("kernels")
@Tag("slow")
class ShortcutsTest {
  /** Rows of 200 inputs, of which up to four are not zero. */
  private static double[][] sparse(int rows) {
    Random random = new Random(5);
    double[][] x = new double[rows][200];
    for (int row = 0; row < rows; row++) {
      x[row][row % 200] = 1;
      for (int extra = random.nextInt(4); extra > 0; extra--) {
        x[row][random.nextInt(200)] = random.nextGaussian();
      }
    }
    return x;
  }

  private static Pipeline onSparse(String layers) {
    return Fixtures.literal(Pipeline.of(sparse(700), Fixtures.random(1, 700, 2)))
        .with("task", "regression")
        .set("network.layers=" + layers);
  }

  /**
   * The formula {@code 1.5 * x / 1.5} stands between the inputs and the layer, so it is a product.
   */
  @ParameterizedTest
  @ValueSource(ints = {3, 40, 150})
  void sparseInputsTrainAsAProductDoes(int units) {
    Function<String, double[]> trained =
        input -> {
          Pipeline pipeline =
              onSparse(
                      "[{type: formula, expression: 'tanh(dense(%s, %d))'}]"
                          .formatted(input, units))
                  .set("training.trainer={type: adam, batch-size: 100}")
                  .epochs(2);
          return Stream.of(Fixtures.train(pipeline).predict(sparse(50)))
              .flatMapToDouble(DoubleStream::of)
              .toArray();
        };
    assertThat(trained.apply("x")).containsExactly(trained.apply("1.5 * x / 1.5"), within(1e-9));
  }

  @Test
  void sparseInputsGiveTheSameBitsOnEveryPathAndThreadCount() {
    Pipeline pipeline =
        onSparse("[{type: dense, units: 70}]")
            .with("precision", "float32")
            .set("training.trainer=rprop")
            .epochs(3);
    try (Backprop plain = Backprop.builder().kernels(Kernels.PLAIN).threads(1).build();
        Backprop vector = Backprop.builder().kernels(Kernels.VECTOR).threads(2).build()) {
      assertThat(Fixtures.parameters(vector.train(pipeline).model()))
          .isEqualTo(Fixtures.parameters(plain.train(pipeline).model()));
    }
  }

  /** An error goal needs a pass of its own after each epoch, so that run shares none. */
  @ParameterizedTest
  @ValueSource(strings = {"rprop", "lbfgs", "{type: rprop, learning-rate: 5}"})
  void theNextGradientJudgesAnEpochAsAPassOfItsOwnWould(String trainer) {
    Pipeline pipeline =
        Pipeline.of(Fixtures.random(1, 3000, 20), Fixtures.random(2, 3000, 2))
            .split(0, 0)
            .set("network.hidden=[12]")
            .set("training.trainer=" + trainer)
            .epochs(12);
    assertThat(Fixtures.parameters(pipeline))
        .isEqualTo(Fixtures.parameters(pipeline.with("training.stop.error", 1e-12)));
  }

  @Test
  void aTrainerThatMovesTheParametersGetsAFreshGradient() {
    List<double[]> gradients = new ArrayList<>();
    Pipeline pipeline =
        Pipeline.of(Fixtures.line(30, Math::sqrt))
            .with("target", "y")
            .split(0, 0)
            .set("network.hidden=[3]")
            .epochs(2);
    Fixtures.train(
        pipeline.with(
            "training.trainer",
            Fixtures.trainer(objective ->
                epoch -> {
                  if (epoch == 2) {
                    objective.parameters().write(new double[objective.size()]);
                  }
                  double loss = objective.computeGradient();
                  gradients.add(objective.gradient().read());
                  return loss;
                })));
    assertThat(gradients.get(0)[0]).isNotZero();
    assertThat(Math.abs(gradients.get(1)[0])).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 64, 3001})
  void flatFloatsGetTheAnswersOfTheirRows(int rows) {
    double[][] seen = Fixtures.random(1, 100, 90);
    Model model =
        Fixtures.train(
            Pipeline.of(seen, Fixtures.labels(seen, 3)).set("network.hidden=[300]").epochs(1));
    float[] flat = new float[rows * 90];
    double[][] same = Fixtures.random(2, rows, 90);
    for (int index = 0; index < flat.length; index++) {
      flat[index] = index % 5000 == 99 ? Float.NaN : (float) same[index / 90][index % 90];
      same[index / 90][index % 90] = flat[index];
    }
    float[] answers = new float[rows * 3];
    model.predict(flat, answers);
    assertThat(answers)
        .isEqualTo(
            Floats.toArray(
                Stream.of(model.predict(same)).flatMapToDouble(DoubleStream::of).boxed().toList()));
  }

  @Test
  void aFaultInFlatFloatsIsNamed() {
    Model model = Fixtures.train(Pipeline.of("xor").epochs(1));
    float[] rows = new float[200];
    rows[140] = Float.POSITIVE_INFINITY;
    int width = model.predict(new double[2]).length;
    assertThatThrownBy(() -> model.predict(rows, new float[100 * width]))
        .hasMessageStartingWith("row 71, column");
    assertThatThrownBy(() -> model.predict(new float[3], new float[width]))
        .hasMessageContaining("takes 2 values for a row");
  }
}
