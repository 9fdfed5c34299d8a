package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import dev.backprop.api.Transform;
import dev.backprop.runtime.internal.table.GivenTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignalsTest {
  private static final double[] NOTHING = {};

  @TempDir Path folder;

  private static Transform transform(Object choice) {
    return Fixtures.BACKPROP.plugin(Transform.class, choice);
  }

  /** A bump or a dip at a random place, which no one sample can tell apart. */
  private static Pipeline bumps() {
    Random random = new Random(1);
    double[][] signals = new double[80][];
    Arrays.setAll(
        signals,
        row -> {
          int place = 5 + random.nextInt(50);
          return IntStream.range(0, 60)
              .mapToDouble(t ->
                  0.2 * random.nextGaussian()
                      + (row % 2 == 0 ? 1 : -1)
                          * (t - place)
                          * Math.exp(-(t - place) * (t - place) / 6.0))
              .toArray();
        });
    return Pipeline.of(
            signals, IntStream.range(0, 80).mapToObj(row -> "c" + row % 2).toArray(String[]::new))
        .with("signals", true)
        .set("split.test=0.5");
  }

  @Test
  void theSpectrumIsThatOfTheDefinition() {
    double[] signal = Fixtures.random(1, 1, 16)[0];
    double[] amplitudes = transform("spectrum").apply(signal, NOTHING);
    assertThat(amplitudes).hasSize(9);
    for (int bin = 0; bin < amplitudes.length; bin++) {
      double turn = 2 * Math.PI * bin / 16;
      assertThat(amplitudes[bin])
          .isCloseTo(
              Math.hypot(
                      IntStream.range(0, 16).mapToDouble(t -> signal[t] * Math.cos(turn * t)).sum(),
                      IntStream.range(0, 16).mapToDouble(t -> signal[t] * Math.sin(turn * t)).sum())
                  / 16,
              within(1e-14));
    }
    assertThat(transform("normalise").apply(new double[] {1, 5}, NOTHING)).containsExactly(-1, 1);
  }

  @Test
  void aConvolutionFeatureIsTheShareOfPlacesAboveItsThreshold() {
    double[] signal = Fixtures.random(2, 1, 40)[0];
    double[] thresholds = new double[168];
    thresholds[0] = 0.3;
    int[] kernel = {2, 2, 2, -1, -1, -1, -1, -1, -1};
    long above =
        IntStream.range(0, 40)
            .filter(t ->
                IntStream.range(0, 9)
                        .filter(tap -> t + tap >= 4 && t + tap < 44)
                        .mapToDouble(tap -> kernel[tap] * signal[t + tap - 4])
                        .sum()
                    > 0.3)
            .count();
    assertThat(
            transform(Map.of("type", "convolutions", "features", 168)).apply(signal, thresholds)[0])
        .isEqualTo(above / 40.0);
  }

  @Test
  @Tag("slow")
  void convolutionsAreChosenWhereTheShapeMayLieAnywhereAndAreSaved() throws IOException {
    TrainingResult result = Fixtures.BACKPROP.train(bumps());
    assertThat(result.test().orElseThrow().metric("error_rate")).isZero();
    assertThat(result.candidates())
        .hasSize(5)
        .filteredOn(each -> each.weight() == 1)
        .singleElement()
        .extracting(Candidate::description)
        .asString()
        .contains("convolutions");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    result.model().save(out);
    double[] signal = Fixtures.random(3, 1, 60)[0];
    signal[9] = signal[8];
    double[] expected = result.model().predict(signal);
    signal[9] = Double.NaN;
    assertThat(Model.load(new ByteArrayInputStream(out.toByteArray())).predict(signal))
        .isEqualTo(expected);
  }

  @Test
  void aColumnWithANameOfItsOwnIsNoSample() {
    Table.Builder table =
        Table.builder()
            .numbers("trial", IntStream.range(0, 20).asDoubleStream().toArray())
            .text("y", Fixtures.labels(Fixtures.random(1, 20, 2), 2));
    GivenTable.addColumns(table, "s", Fixtures.random(2, 20, 4));
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.of(table.build()).target("y").with("signals", true).epochs(1));
    assertThat(result.model().neededInputs())
        .extracting(Column::name)
        .containsExactly("s1", "s2", "s3", "s4");
    assertThat(result.notes()).anyMatch(note -> note.contains("'trial'"));
    Table.Builder longer = Table.builder();
    GivenTable.addColumns(longer, "s", Fixtures.random(2, 1, 5));
    try (Warnings warnings = new Warnings()) {
      result.model().predict(longer.build());
      assertThat(warnings.messages()).singleElement().asString().contains("only up to 's4'");
    }
  }

  @Test
  void aMarkerThatIsScatteredAlongAChannelIsFound() {
    double[][] signals = Fixtures.random(1, 20, 30);
    IntStream.range(0, 5).forEach(row -> signals[row][3 * row] = -9999);
    Pipeline pipeline =
        Pipeline.of(signals, Fixtures.labels(signals, 2)).with("signals", true).epochs(1);
    assertThatThrownBy(() -> Fixtures.train(pipeline))
        .hasMessageContaining("the channel of 'x1': -9999 is in 5");
  }

  private record Power(double exponent) implements Transform {
    @Override
    public String name() {
      return "power";
    }

    @Override
    public double[] apply(double[] signal, double[] fitted) {
      return DoubleStream.of(signal).map(value -> Math.pow(Math.abs(value), exponent)).toArray();
    }
  }

  @Test
  void aModelNeedsItsTransformAndKnowsItAgain() throws IOException {
    Path file = folder.resolve("model");
    Fixtures.train(bumps().with("signals.transform", new Power(2)).hidden(2).epochs(1)).save(file);
    Function<Double, Backprop> having =
        exponent ->
            Backprop.builder()
                .module(binder -> PluginBinder.add(binder).toInstance(new Power(exponent)))
                .build();
    assertThatThrownBy(() -> Model.load(file)).hasMessageContaining("transform plugin 'power'");
    try (Backprop same = having.apply(2.0);
        Backprop other = having.apply(3.0)) {
      assertThat(same.load(file).inputs()).hasSize(60);
      assertThatThrownBy(() -> other.load(file)).hasMessageContaining("does not match");
    }
  }

  /** Forty recordings of two channels, each with its own offset. */
  private Path recordings(boolean classShows) {
    Random random = new Random(4);
    StringBuilder text = new StringBuilder("time,take,a,b,class\n");
    for (int take = 0; take < 40; take++) {
      double[] offsets = random.doubles(2, -20, 20).toArray();
      int label = random.nextInt(2);
      for (int t = 0; t < 80; t++) {
        double wave = classShows ? Math.sin(t * (1 + label)) : 0;
        text.append(
            t
                + ",r"
                + take
                + ","
                + (offsets[0] + 0.2 * random.nextGaussian())
                + ","
                + (offsets[1] + wave + 0.2 * random.nextGaussian())
                + ","
                + label
                + "\n");
      }
    }
    return Fixtures.write(folder, "long.csv", text.toString());
  }

  @Test
  void windowsOfOneRecordingStayOnOneSide() {
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.of(recordings(false))
                .target("class")
                .set("signals={window: 16, hop: 4, recording: take}")
                .hidden(30)
                .set("training={trainer: lbfgs, keep: last}")
                .epochs(200)
                .split(0, 0.5));
    assertThat(result.train().metric("error_rate")).isLessThan(0.05);
    assertThat(result.test().orElseThrow().rows()).isEqualTo(20 * 17);
    assertThat(result.test().orElseThrow().metric("error_rate")).isGreaterThan(0.25);
  }

  @Test
  void aLongRecordingIsPredictedWindowByWindow() {
    Path file = recordings(true);
    Model model =
        Fixtures.train(
            Pipeline.of(file)
                .target("class")
                .set("signals={window: 16, recording: take, transform: [normalise, spectrum]}")
                .hidden()
                .epochs(30));
    assertThat(model.inputs()).hasSize(32);
    assertThat(Fixtures.BACKPROP.evaluate(model, file).metric("error_rate")).isZero();
    List<Table> tables = new ArrayList<>();
    model.predict(
        Fixtures.BACKPROP.dataset(Pipeline.of(file)), List.of("take", "time"), tables::add);
    Table table = tables.get(0);
    assertThat(table.rows()).isEqualTo(40 * 9);
    assertThat(List.of(table.text(3, 10), table.text(4, 10))).containsExactly("r1", "23");
  }
}
