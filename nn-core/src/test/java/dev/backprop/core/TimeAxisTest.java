package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeAxisTest {
  private static final int ROWS = 40;
  private static final int LONGEST = 12;
  private static final double[][] A = Fixtures.random(1, ROWS, LONGEST);
  private static final double[][] B = Fixtures.random(2, ROWS, LONGEST);

  private static int length(int row) {
    return 1 + row % LONGEST;
  }

  /** Two channels, in a number of columns each. */
  private static Table signals(int columns) {
    Table.Builder table = Table.builder().numbers("y", Fixtures.random(3, 1, ROWS)[0]);
    for (int column = 0; column < 2 * columns; column++) {
      double[][] channel = column < columns ? A : B;
      int step = column % columns;
      table.numbers(
          (column < columns ? "a" : "b") + step,
          IntStream.range(0, ROWS)
              .mapToDouble(row -> step < length(row) ? channel[row][step] : Double.NaN)
              .toArray());
    }
    return table.build();
  }

  private static Pipeline pipeline(int columns, String layers) {
    return Pipeline.of(signals(columns))
        .target("y")
        .with("task", "regression")
        .with("signals", true)
        .set("network.layers=" + layers)
        .epochs(3);
  }

  private static double[] answers(Model model, int columns) {
    Table answers = model.predict(signals(columns));
    return IntStream.range(0, ROWS).mapToDouble(row -> answers.number(0, row)).toArray();
  }

  /** From the definition, on [step][channel]. */
  private static double[][] convolved(double[][] signal, Layer layer, int stride) {
    int channels = signal[0].length;
    int size = layer.weights().size() / channels;
    double[][] result = new double[Math.ceilDiv(signal.length, stride)][layer.thresholds().size()];
    for (int step = 0; step < result.length; step++) {
      for (int unit = 0; unit < result[step].length; unit++) {
        double net = -layer.thresholds().get(unit);
        for (int tap = 0; tap < size; tap++) {
          int from = step * stride + tap - (size - 1) / 2;
          for (int channel = 0;
              channel < channels && from >= 0 && from < signal.length;
              channel++) {
            net += layer.weights().get(tap * channels + channel).get(unit) * signal[from][channel];
          }
        }
        result[step][unit] = Math.tanh(net);
      }
    }
    return result;
  }

  @Test
  void eachSignalIsConvolvedAndPooledOverItsOwnLength() {
    Model model =
        Fixtures.train(
            Fixtures.literal(
                pipeline(
                    LONGEST,
                    "[{type: convolution, units: 3, size: 4, stride: 2, activation: tanh},"
                        + " {type: convolution, units: 2, size: 3, activation: tanh}, pooling]")));
    List<Layer> layers = model.layers();
    double[] expected = new double[ROWS];
    Arrays.setAll(
        expected,
        row -> {
          double[][] signal = new double[length(row)][];
          Arrays.setAll(signal, step -> new double[] {A[row][step], B[row][step]});
          double[][] last = convolved(convolved(signal, layers.get(0), 2), layers.get(1), 1);
          double answer = -layers.get(2).thresholds().getFirst();
          for (int unit = 0; unit < 2; unit++) {
            int own = unit;
            var steps = Stream.of(last).mapToDouble(step -> step[own]).summaryStatistics();
            answer += layers.get(2).weights().get(unit).getFirst() * steps.getAverage();
            answer += layers.get(2).weights().get(2 + unit).getFirst() * steps.getMax();
          }
          return answer;
        });
    assertThat(answers(model, LONGEST)).containsExactly(expected, within(1e-12));
  }

  /** The formula is not finite on a window of zeros, as one beyond the end would be. */
  @Test
  void roomForMoreStepsChangesNothing() {
    String layers =
        "[{type: formula, expression: 'w = unfold(x, 3); dense(w / sqrt(mean(w^2)), 4)'},"
            + " layer-norm, periodic, {type: formula, expression: 'v = dense(x, 3); mean_over_time("
            + "(v - mean_over_time(v))^2) + max_over_time(v)'}]";
    double[] tight =
        answers(Fixtures.train(pipeline(LONGEST, layers).with("precision", "float64")), LONGEST);
    assertThat(DoubleStream.of(tight).distinct()).hasSize(ROWS);
    assertThat(answers(Fixtures.train(pipeline(20, layers).with("precision", "float64")), 20))
        .containsExactly(tight, within(1e-9));
  }

  @Test
  void aShapeIsFoundWhereverItLiesAndTheModelTrainsFurther(@TempDir Path folder)
      throws IOException {
    Random random = new Random(1);
    double[][] signals = new double[120][40];
    for (int row = 0; row < signals.length; row++) {
      int length = 12 + random.nextInt(29);
      int place = 4 + random.nextInt(length - 8);
      double sign = row % 2 == 0 ? 1 : -1;
      Arrays.setAll(
          signals[row],
          t ->
              t >= length
                  ? Double.NaN
                  : 500
                      + random.nextGaussian()
                      + 8 * sign * (t - place) * Math.exp(-(t - place) * (t - place) / 4.0));
    }
    Pipeline data =
        Pipeline.of(
            signals, IntStream.range(0, 120).mapToObj(row -> "c" + row % 2).toArray(String[]::new));
    TrainingResult result =
        Fixtures.BACKPROP.train(
            data.with("signals", true)
                .with(
                    "network.layers", List.of(Map.of("type", "convolution", "units", 6), "pooling"))
                .split(0, 0.5)
                .epochs(80));
    assertThat(result.test().orElseThrow().metric("error_rate")).isLessThan(0.05);
    Path saved = folder.resolve("shapes.model");
    result.model().save(saved);
    TrainingResult further = Fixtures.BACKPROP.train(data.with("from", saved).epochs(20));
    assertThat(further.train().metric("cross-entropy"))
        .isLessThan(result.train().metric("cross-entropy"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "[convolution] | end the layers with pooling",
        "[pooling, convolution] | layer 2 (convolution): it works along time",
        "[{type: formula, expression: 'x + unfold(x, 1, 2)'}, pooling] | a stride of 1 is combined"
            + " with one of 2",
        "[{type: formula, expression: 'unfold(x, 0)'}, pooling] | the size 0",
        "[{type: formula, expression: 'unfold(x)'}, pooling] | as in unfold(x, 9)",
        "[{type: convolution, units: 90000}, pooling] | over all the steps of the longest signal",
      })
  void aMisfitIsExplained(String layers, String message) {
    assertThatThrownBy(() -> Fixtures.train(pipeline(LONGEST, layers)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void theNetworksOfABlendMustBeAlike() {
    Pipeline mixed =
        Pipeline.of(signals(LONGEST))
            .target("y")
            .with("task", "regression")
            .with("signals", true)
            .set("blend=[{network: {hidden: 2}}, {network: {layers: [pooling]}}]");
    assertThatThrownBy(() -> Fixtures.train(mixed))
        .hasMessageContaining("network 2 works along time, and network 1 does not");
  }

  @Test
  void aTableIsRefusedBeforeItIsRead() {
    assertThatThrownBy(() ->
            Fixtures.BACKPROP.prepare(
                Pipeline.of("wave").set("network.layers=[convolution, pooling]")))
        .hasMessageContaining("--signals");
  }
}
