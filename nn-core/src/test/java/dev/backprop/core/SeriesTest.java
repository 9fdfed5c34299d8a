package dev.backprop.core;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SeriesTest {
  private static final String LINEAR = "{hidden: []}";

  @TempDir Path folder;

  private static Model henon;

  @BeforeAll
  static void train() {
    henon = Fixtures.train(Pipeline.of("henon").with("series", true));
  }

  private static Pipeline linear(Pipeline data, int window) {
    return data.with("series.window", window)
        .set("network=" + LINEAR)
        .set("training.trainer=least-squares");
  }

  private Pipeline file(String text) {
    return Pipeline.of(Fixtures.write(folder, "series.csv", text));
  }

  private static String rows(int from, int to, IntFunction<Object> row) {
    return IntStream.range(from, to).mapToObj(index -> row.apply(index) + "\n").collect(joining());
  }

  private static double[] column(Table table, String name) {
    int column = table.columns().indexOf(new Column(name, Column.Type.NUMBER));
    return IntStream.range(0, table.rows()).mapToDouble(row -> table.number(column, row)).toArray();
  }

  @Test
  void theHenonMapIsForecastToTheLimitOfTheArithmetic() {
    assertThat(henon.targets()).containsExactly("x", "y");
    double x = 0.6;
    double y = 0.18;
    for (int step = 0; step < 50; step++) {
      double next = 1 - 1.4 * x * x + y;
      y = 0.3 * x;
      x = next;
    }
    double[] forecast =
        column(
            henon
                .forecast()
                .history(Table.builder().numbers("x", x).numbers("y", y).build())
                .steps(50),
            "x");
    for (double predicted : forecast) {
      double next = 1 - 1.4 * x * x + y;
      y = 0.3 * x;
      x = next;
      assertThat(predicted).isCloseTo(x, within(0.01));
    }
    assertThat(henon.forecast().lyapunovExponent()).isCloseTo(0.419, withinPercentage(2));
  }

  @Test
  void intervalsWidenAndASavedModelForecastsTheSame() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    henon.save(out);
    Table forecast = Model.load(new ByteArrayInputStream(out.toByteArray())).forecast().steps(400);
    assertThat(column(forecast, "y_upper"))
        .isEqualTo(column(henon.forecast().steps(400), "y_upper"));
    double[] upper = column(forecast, "x_upper");
    double[] lower = column(forecast, "x_lower");
    assertThat(
            IntStream.of(0, 20, 40, 60, 399).mapToObj(step -> upper[step] - lower[step]).toList())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(upper[399] - lower[399]).isBetween(1.0, 6.0);
  }

  @Test
  void theChosenPipelineMakesTheSameModel() {
    Model again = Fixtures.train(Pipeline.parse(Pipeline.toYaml(henon.pipeline())));
    assertThat(column(again.forecast().steps(200), "x_upper"))
        .isEqualTo(column(henon.forecast().steps(200), "x_upper"));
  }

  @Test
  void aNoisyMapStaysOnItsAttractor() {
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.parse("{data: {type: henon, noise: 0.004}, series: true, effort: quick}"));
    assertThat(result.skill().orElseThrow().usefulSteps()).isGreaterThan(4);
    DoubleSummaryStatistics late =
        DoubleStream.of(column(result.model().forecast().steps(10_000), "x"))
            .skip(9000)
            .summaryStatistics();
    assertThat(late.getMin()).isBetween(-1.35, -1.1);
    assertThat(late.getMax()).isBetween(1.1, 1.35);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aRandomWalkHasNoSkillAndGoesNowhere(int seed) {
    double[] walk = new Random(seed).doubles(300, -1, 1).toArray();
    Arrays.parallelPrefix(walk, Double::sum);
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.of(Table.builder().numbers("x", walk).build())
                .with("series", true)
                .with("effort", "quick"));
    assertThat(result.skill().orElseThrow().usefulSteps()).isZero();
    assertThat(result.notes()).anyMatch(note -> note.contains("no skill"));
    assertThat(
            DoubleStream.of(column(result.model().forecast().steps(10_000), "x"))
                .map(Math::abs)
                .max()
                .orElseThrow())
        .isLessThan(1.6 * DoubleStream.of(walk).map(Math::abs).max().orElseThrow());
  }

  @Test
  void aStraightLineGoesOn() {
    Table forecast =
        Fixtures.train(
                file("n,y\n" + rows(1, 101, n -> n + "," + (3 * n + 5)))
                    .with("series", true)
                    .with("effort", "quick"))
            .forecast()
            .steps(500);
    assertThat(forecast.text(0, 499)).isEqualTo("600");
    assertThat(forecast.number(1, 499)).isCloseTo(1805, within(1e-3));
  }

  @Test
  void theTestRowsReachNeitherTheWeightsNorTheForecast() {
    IntFunction<Object> wave = t -> t + "," + (Math.sin(t * 0.4) + 0.1 * Math.sin(t * t));
    Pipeline pipeline =
        file("t,y\n" + rows(0, 100, wave)).with("series", true).with("effort", "quick");
    Path truth = Fixtures.write(folder, "truth.csv", "t,y\n" + rows(100, 120, wave));
    TrainingResult honest = Fixtures.BACKPROP.train(pipeline.with("test", truth));
    Model other =
        Fixtures.train(
            pipeline.with(
                "test",
                Fixtures.write(folder, "zeros.csv", "t,y\n" + rows(100, 120, t -> t + ",0"))));
    Table forecast = honest.model().forecast().steps(20);
    assertThat(column(other.forecast().steps(20), "y_lower"))
        .isEqualTo(column(forecast, "y_lower"));
    assertThat(Fixtures.BACKPROP.evaluate(honest.model(), truth))
        .isEqualTo(honest.test().orElseThrow());
    assertThat(honest.test().orElseThrow().rows()).isEqualTo(20);
    assertThat(
            honest
                .model()
                .predict(Table.builder().numbers("t", 100).numbers("y", 7).build())
                .number(0, 0))
        .isEqualTo(column(forecast, "y")[0]);
    Function<Integer, double[]> weights =
        factor ->
            Fixtures.parameters(
                linear(file("y\n" + rows(1, 101, t -> Math.sqrt(t) * (t > 80 ? factor : 1))), 3)
                    .set("split.test=0.2"));
    assertThat(weights.apply(1000)).isEqualTo(weights.apply(1));
  }

  @Test
  void rowsWithoutAPastAreLeftEmpty() {
    Model model = Fixtures.train(linear(file("y\n" + rows(0, 50, t -> Math.sin(t))), 2));
    List<Table> tables = new ArrayList<>();
    model.predict(
        Fixtures.BACKPROP.dataset(file("y,note\n" + rows(0, 4, t -> Math.sin(t) + ",n" + t))),
        List.of("note"),
        tables::add);
    double[] predicted = column(tables.get(0), "y");
    assertThat(Arrays.copyOf(predicted, 2)).containsExactly(Double.NaN, Double.NaN);
    assertThat(predicted[3]).isCloseTo(Math.sin(3), within(1e-9));
    assertThat(tables.get(0).text(1, 3)).isEqualTo("n3");
  }

  static Stream<Arguments> times() {
    LocalDate monday = LocalDate.of(2024, 1, 1);
    return Stream.of(
        times("year", n -> 1900 + n, "1940"),
        times("time", n -> BigDecimal.valueOf(2L * n, 2), "0.8"),
        times("month", n -> java.time.YearMonth.of(2020, 1).plusMonths(n), "2023-05"),
        times("quarter", n -> monday.plusMonths(3L * n + 3).minusDays(1), "2034-03-31"),
        times("year,month", n -> (2020 + n / 12) + "," + (n % 12 + 1), "2023 5"),
        times("day", monday::plusDays, "2024-02-10"),
        times("month", n -> 202001 + n / 12 * 100 + n % 12, "202305"),
        times("date", n -> monday.plusDays(n).toString().replace("-", ""), "20240210"),
        times("year,month,day", n -> monday.plusDays(n).toString().replace('-', ','), "2024 2 10"),
        times("at", n -> monday.atStartOfDay().plusHours(n) + "+02:00", "2024-01-02T14:00Z"),
        times("traded", n -> monday.plusDays(n / 5 * 7L + n % 5), "2024-02-26"),
        times("at", n -> monday.atStartOfDay().plusMinutes(10L * n), "2024-01-01T06:40"),
        times(
            "date,time",
            n -> monday.plusDays(n / 24) + "," + n % 24 + ".00.00",
            "2024-01-02 16:00"));
  }

  private static Arguments times(String header, IntFunction<Object> time, String next) {
    return Arguments.of(header, time, next);
  }

  @ParameterizedTest
  @MethodSource("times")
  void timesAreCarriedOnAndASkippedOneIsFilledButNotScored(
      String header, IntFunction<Object> time, String next) {
    IntFunction<Object> row = n -> time.apply(n) + "," + Math.sin(n);
    TrainingResult result =
        Fixtures.BACKPROP.train(
            linear(file(header + ",y\n" + rows(0, 11, row) + rows(12, 40, row)), 2).split(0, 0));
    Table forecast = result.model().forecast().steps(1);
    assertThat(forecast.columns())
        .extracting(Column::name)
        .containsExactly((header + ",y").split(",", -1));
    assertThat(
            IntStream.range(0, forecast.columns().size() - 1)
                .mapToObj(column -> forecast.text(column, 0))
                .collect(joining(" ")))
        .isEqualTo(next);
    assertThat(result.train().rows()).isEqualTo(37);
    assertThat(result.notes()).anyMatch(note -> note.contains("1 skipped"));
  }

  @ParameterizedTest
  @CsvSource({
    "2024-01-20, repeats",
    "2024-01-05, repeats",
    "2024-01-20T13:00, even steps",
    "'', missing"
  })
  void aFaultyTimeNamesItsRow(String time, String message) {
    Pipeline faulty =
        linear(
            file(
                "day,y\n"
                    + rows(
                        0,
                        40,
                        n ->
                            (n == 20 ? time : LocalDate.of(2024, 1, 1).plusDays(n))
                                + ","
                                + Math.sin(n))),
            2);
    assertThatThrownBy(() -> Fixtures.train(faulty))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("row 22")
        .hasMessageContaining(message);
  }

  @Test
  void emptyRowsAtTheEndAreForecastThrough() {
    Model model =
        Fixtures.train(
            linear(file("t,y\n" + rows(0, 80, t -> t + "," + (t < 70 ? Math.sin(t) : ""))), 2));
    Table forecast = model.forecast().steps(2);
    assertThat(forecast.text(0, 0)).isEqualTo("80");
    assertThat(column(forecast, "y"))
        .containsExactly(new double[] {Math.sin(80), Math.sin(81)}, within(1e-8));
  }

  @Test
  void steadyGrowthIsNotHeldBackAndCountsStayAboveZero() {
    TrainingResult growth =
        Fixtures.BACKPROP.train(
            file("y\n" + rows(0, 30, k -> 100 * Math.pow(1.1, k)))
                .with("series", true)
                .with("effort", "quick"));
    assertThat(growth.skill().orElseThrow().usefulSteps()).isEqualTo(3);
    assertThat(column(growth.model().forecast().steps(12), "y")[11])
        .isCloseTo(100 * Math.pow(1.1, 41), withinPercentage(0.1));
    Random random = new Random(1);
    Model counts =
        Fixtures.train(
            linear(file("y\n" + rows(0, 200, k -> random.nextInt(3) * random.nextInt(4))), 1));
    assertThat(column(counts.forecast().steps(5), "y_lower")).containsOnly(0);
  }

  @Test
  void anUnsuitableHistoryIsWarnedOf() {
    try (Warnings warnings = new Warnings()) {
      henon
          .forecast()
          .history(Table.builder().numbers("x", 0.1, 50).numbers("y", 0.1, Double.NaN).build())
          .steps(1);
      assertThat(String.join("\n", warnings.messages()))
          .contains("'x' ends far outside", "of 'y' are missing");
    }
  }

  @Test
  void outsideInputsDriveTheForecast() {
    double[] u = new Random(1).doubles(110).toArray();
    double[] y = new double[u.length];
    IntStream.range(1, y.length).forEach(t -> y[t] = 0.5 * y[t - 1] + 2 * u[t] - u[t - 1]);
    Model model =
        Fixtures.train(
            linear(file("t,u,y\n" + rows(0, 100, t -> t + "," + u[t] + "," + y[t])), 1)
                .with("series.inputs", "u"));
    Table future = Table.builder().numbers("u", Arrays.copyOfRange(u, 100, 110)).build();
    assertThat(column(model.forecast().future(future).steps(10), "y"))
        .containsExactly(Arrays.copyOfRange(y, 100, 110), within(1e-9));
    Dataset whole = Fixtures.BACKPROP.dataset(file("t,u\n" + rows(90, 110, t -> t + "," + u[t])));
    assertThat(column(model.forecast().future(whole).steps(10), "y"))
        .containsExactly(Arrays.copyOfRange(y, 100, 110), within(1e-9));
    assertThatThrownBy(() ->
            model.forecast().future(Table.builder().numbers("u", 1, Double.NaN).build()).steps(2))
        .hasMessageContaining("a value is missing");
    assertThatThrownBy(() -> model.forecast().steps(3))
        .hasMessageContaining("future values of 'u'");
    assertThatThrownBy(() -> model.forecast().future(future).steps(11))
        .hasMessageContaining("covers 10 steps");
  }

  @Test
  void theBaselinesAreThoseOfTheirDefinitions() {
    ForecastSkill skill =
        Fixtures.BACKPROP
            .train(
                linear(
                    file(
                        "day,y\n"
                            + rows(0, 70, n -> LocalDate.of(2024, 1, 1).plusDays(n) + "," + n)),
                    1))
            .skill()
            .orElseThrow();
    assertThat(skill.season()).hasValue(7);
    assertThat(skill.steps().get(2).repeatLast()).isEqualTo(3);
    assertThat(skill.steps().get(2).seasonal()).isEqualTo(7);
    assertThat(skill.usefulSteps()).isEqualTo(7);
  }

  @Test
  void aGrowingSeasonIsLearntThroughALogarithm() {
    DoubleUnaryOperator growth = t -> Math.exp(0.02 * t + 0.3 * Math.sin(t * Math.PI / 6));
    Model model =
        Fixtures.train(
            linear(file("y\n" + rows(0, 100, t -> growth.applyAsDouble(t))), 4)
                .with("series.warp", "log"));
    assertThat(column(model.forecast().steps(12), "y")[11])
        .isCloseTo(growth.applyAsDouble(111), withinPercentage(1e-3));
  }
}
