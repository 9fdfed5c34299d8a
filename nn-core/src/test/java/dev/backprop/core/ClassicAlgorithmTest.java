package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the {@code backprop} trainer to a plain transcription of the textbook's equations. */
@Tag("kernels")
class ClassicAlgorithmTest {
  private static final double RATE = 0.3;

  /** Steps b to f, with nothing from the framework. */
  private static final class Textbook {
    final double[][][] w;
    final double[][] k;
    final double[][][] lastDw;
    final double[][] lastDk;
    final boolean tanh;
    final double momentum;

    Textbook(int[] shape, boolean tanh, double momentum) {
      this.tanh = tanh;
      this.momentum = momentum;
      int layers = shape.length - 1;
      w = new double[layers][][];
      k = new double[layers][];
      lastDw = new double[layers][][];
      lastDk = new double[layers][];
      for (int l = 0; l < layers; l++) {
        w[l] = Fixtures.random(10 + l, shape[l], shape[l + 1]);
        k[l] = Fixtures.random(20 + l, 1, shape[l + 1])[0];
        lastDw[l] = new double[shape[l]][shape[l + 1]];
        lastDk[l] = new double[shape[l + 1]];
      }
    }

    double[][] forward(double[] x) {
      double[][] h = new double[w.length + 1][];
      h[0] = x;
      for (int l = 0; l < w.length; l++) {
        h[l + 1] = new double[k[l].length];
        for (int j = 0; j < k[l].length; j++) {
          double net = 0;
          for (int i = 0; i < h[l].length; i++) {
            net += w[l][i][j] * h[l][i];
          }
          net -= k[l][j];
          h[l + 1][j] = tanh ? Math.tanh(net) : 1 / (1 + Math.exp(-net));
        }
      }
      return h;
    }

    void learn(double[] x, double[] t) {
      double[][] h = forward(x);
      double[][] g = new double[w.length][];
      for (int l = w.length - 1; l >= 0; l--) {
        g[l] = new double[k[l].length];
        for (int m = 0; m < g[l].length; m++) {
          double out = h[l + 1][m];
          double error = l == w.length - 1 ? t[m] - out : 0;
          for (int j = 0; l < w.length - 1 && j < g[l + 1].length; j++) {
            error += w[l + 1][m][j] * g[l + 1][j];
          }
          g[l][m] = (tanh ? 1 - out * out : out * (1 - out)) * error;
        }
      }
      for (int l = 0; l < w.length; l++) {
        for (int j = 0; j < k[l].length; j++) {
          for (int i = 0; i < h[l].length; i++) {
            lastDw[l][i][j] = RATE * g[l][j] * h[l][i] + momentum * lastDw[l][i][j];
            w[l][i][j] += lastDw[l][i][j];
          }
          lastDk[l][j] = -RATE * g[l][j] + momentum * lastDk[l][j];
          k[l][j] += lastDk[l][j];
        }
      }
    }

    double rms(double[][] x, double[][] t) {
      double sum = 0;
      for (int p = 0; p < x.length; p++) {
        double[] h = forward(x[p])[w.length];
        for (int j = 0; j < h.length; j++) {
          sum += (t[p][j] - h[j]) * (t[p][j] - h[j]);
        }
      }
      return Math.sqrt(sum / (x.length * t[0].length));
    }

    double[] parameters() {
      return IntStream.range(0, w.length)
          .boxed()
          .flatMapToDouble(l ->
              DoubleStream.concat(
                  Stream.of(w[l]).flatMapToDouble(DoubleStream::of), DoubleStream.of(k[l])))
          .toArray();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "3-2, sigmoid, 0",
    "2-2-1, sigmoid, 0",
    "5-19-3, sigmoid, 0",
    "4-7-5-2, tanh, 0",
    "3-70-9-6-2, sigmoid, 0",
    "3-6-4-2, sigmoid, 0.5"
  })
  void matchesTheEquations(String layers, String function, double momentum) {
    int[] shape = Stream.of(layers.split("-", -1)).mapToInt(Integer::parseInt).toArray();
    double[][] x = Fixtures.random(1, 12, shape[0]);
    double[][] t =
        Stream.of(Fixtures.random(2, 12, shape[shape.length - 1]))
            .map(row -> DoubleStream.of(row).map(Math::abs).toArray())
            .toArray(double[][]::new);
    Textbook textbook = new Textbook(shape, function.equals("tanh"), momentum);
    Pipeline pipeline =
        Fixtures.literal(Pipeline.of(x, t))
            .hidden(Arrays.copyOfRange(shape, 1, shape.length - 1))
            .activation(function)
            .with("network.output", function)
            .with("network.weights", textbook.w)
            .with("network.thresholds", textbook.k)
            .trainer(
                "backprop",
                momentum == 0
                    ? Map.of("learning-rate", RATE)
                    : Map.of("learning-rate", RATE, "momentum", momentum))
            .epochs(10);
    for (int step = 0; step < 10 * x.length; step++) {
      textbook.learn(x[step % x.length], t[step % x.length]);
    }
    for (Kernels kernels : List.of(Kernels.PLAIN, Kernels.VECTOR)) {
      try (Backprop backprop = Backprop.builder().kernels(kernels).build()) {
        TrainingResult result = backprop.train(pipeline);
        assertThat(Fixtures.parameters(result.model()))
            .containsExactly(textbook.parameters(), within(1e-12));
        assertThat(result.train().metric("rms")).isCloseTo(textbook.rms(x, t), within(1e-12));
      }
    }
  }

  @Test
  void aTraceShowsTheStepsThatTrainingTakes() {
    Pipeline xor =
        Pipeline.of("xor")
            .hidden(3)
            .activation("sigmoid")
            .with("network.output", "sigmoid")
            .with("precision", "float64")
            .trainer("backprop", Map.of("learning-rate", RATE))
            .with("training.keep", "last")
            .epochs(2);
    Trace trace = Fixtures.BACKPROP.trace(xor, 8);
    assertThat(trace.layers()).isEqualTo(Fixtures.train(xor.epochs(0)).layers());
    assertThat(trace.steps().get(7).layers().stream().map(Trace.LayerStep::after).toList())
        .isEqualTo(Fixtures.train(xor).layers());
    assertThat(trace.outputGap()).isEqualTo(Trace.OutputGap.CLASSIC);
    for (Trace.Step step : trace.steps()) {
      Trace.LayerStep top = step.layers().get(1);
      double h = top.outputs().get(0);
      double gap = h * (1 - h) * (step.targets().get(0) - h);
      assertThat(top.gaps().get(0)).isCloseTo(gap, within(1e-15));
      assertThat(top.corrections().thresholds().get(0)).isCloseTo(-RATE * gap, within(1e-15));
      assertThat(top.corrections().weights().get(2).get(0))
          .isCloseTo(RATE * gap * step.layers().get(0).outputs().get(2), within(1e-15));
    }
  }

  @Test
  void aTraceRefusesATrainerThatTakesOtherSteps() {
    assertThatThrownBy(
            () -> Fixtures.BACKPROP.trace(Pipeline.of("xor").with("training.trainer", "rprop"), 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("training.trainer=backprop");
  }
}
