package dev.backprop.core;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.table.GivenTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkersAndSplitsTest {
  @TempDir Path folder;

  private Pipeline file(String name, IntFunction<Object> cell) {
    String rows =
        IntStream.range(0, 40)
            .mapToObj(row -> cell.apply(row) + "," + row % 7 + "," + row * 1.5)
            .collect(joining("\n"));
    return Pipeline.of(Fixtures.write(folder, name, "a,b,y\n" + rows))
        .target("y")
        .hidden(2)
        .epochs(3);
  }

  private Pipeline marked(String marker) {
    return file("marked.csv", row -> row % 9 == 0 ? marker : 20 + row);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-200", "-999", "9999", "-99.9", "1000"})
  void anUndeclaredMarkerStopsTheRun(String marker) {
    assertThatThrownBy(() -> Fixtures.train(marked(marker)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("column 'a': " + marker + " is in 5 rows")
        .hasMessageContaining("missing: [" + marker + "]");
    assertThat(Fixtures.parameters(marked(marker).with("not-missing", marker)))
        .isEqualTo(Fixtures.parameters(marked(marker).set("missing=[]")));
  }

  @Test
  void twoMarkersDoNotHideEachOther() {
    assertThatThrownBy(() ->
            Fixtures.train(file("two.csv", row -> row % 9 == 0 ? -999 : row % 9 == 1 ? -998 : row)))
        .hasMessageContaining("missing: [-999, -998]");
  }

  static Stream<IntFunction<Object>> realColumns() {
    return Stream.of(
        row -> row == 3 ? 9999 : row,
        row -> row % 9 == 0 ? 4273 : row,
        row -> row % 9 == 0 ? 100 : row,
        row -> row % 9 == 0 ? 0 : 1000 + row,
        row -> Math.pow(10, row % 5),
        row -> row % 2 * 999);
  }

  @ParameterizedTest
  @MethodSource("realColumns")
  void realValuesAreLeftAlone(IntFunction<Object> cell) {
    assertThat(Fixtures.train(file("real.csv", cell)).neededInputs()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-200", "Unknown"})
  void aDeclaredMarkerIsAnEmptyCellInTrainingAndAfterwards(String marker) {
    Model model = Fixtures.train(marked(marker).with("missing", List.of("-200.0", "unknown")));
    Model empty = Fixtures.train(file("empty.csv", row -> row % 9 == 0 ? "" : 20 + row));
    double expected = empty.predict(new double[] {Double.NaN, 1})[0];
    assertThat(model.predict(new double[] {-200, 1})).containsExactly(expected);
    assertThat(model.predict(Map.of("a", marker, "b", 1)).value()).isEqualTo(expected);
    assertThat(Fixtures.BACKPROP.evaluate(model, folder.resolve("marked.csv")))
        .isEqualTo(Fixtures.BACKPROP.evaluate(empty, folder.resolve("empty.csv")));
  }

  /**
   * Each group has its own place and a random label, which only a leak between sides can predict.
   */
  @Test
  void groupsStayOnOneSide() {
    Random random = new Random(1);
    double[][] places = Fixtures.random(3, 60, 6);
    List<String> labels =
        Stream.generate(() -> random.nextBoolean() ? "a" : "b").limit(60).toList();
    Table.Builder table =
        Table.builder()
            .text(
                "patient",
                IntStream.range(0, 600).mapToObj(row -> "p" + row % 60).toArray(String[]::new))
            .text(
                "y",
                IntStream.range(0, 600)
                    .mapToObj(row -> labels.get(row % 60))
                    .toArray(String[]::new));
    GivenTable.addColumns(
        table,
        "x",
        IntStream.range(0, 600)
            .mapToObj(row -> DoubleStream.of(places[row % 60]).map(x -> x + 1e-6 * row).toArray())
            .toArray(double[][]::new));
    Pipeline pipeline =
        Pipeline.of(table.build())
            .target("y")
            .hidden(30)
            .set("training={trainer: lbfgs, keep: last}")
            .epochs(100)
            .set("split={folds: 4, test: 0.3}");
    TrainingResult leaky = Fixtures.BACKPROP.train(pipeline.with("ignore", "patient"));
    TrainingResult grouped = Fixtures.BACKPROP.train(pipeline.with("split.group", "patient"));
    assertThat(leaky.validation().orElseThrow().metric("error_rate")).isLessThan(0.05);
    assertThat(grouped.validation().orElseThrow().metric("error_rate")).isGreaterThan(0.3);
    assertThat(grouped.test().orElseThrow().metric("error_rate")).isGreaterThan(0.3);
    assertThat(grouped.test().orElseThrow().rows()).isEqualTo(180);
    assertThat(grouped.model().inputs()).extracting(Column::name).doesNotContain("patient");
  }

  @Test
  void identifiersAndRemarksAreLeftOutButMeasurementsStay() {
    String rows =
        IntStream.range(0, 120)
            .mapToObj(row ->
                row
                    + ","
                    + row % 60
                    + ",N"
                    + row % 55
                    + ","
                    + (row % 9 == 0 ? "the nest had " + row % 4 + " eggs" : "")
                    + ","
                    + row * row
                    + ","
                    + row % 3
                    + ","
                    + row % 7)
            .collect(joining("\n"));
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.of(
                    Fixtures.write(
                        folder, "a.csv", "Row,Sample No.,Bird ID,Comments,NO,store_id,y\n" + rows))
                .target("y")
                .epochs(0));
    assertThat(result.model().neededInputs())
        .extracting(Column::name)
        .containsExactly("NO", "store_id");
    assertThat(String.join(" ", result.notes()))
        .contains("'Row'", "'Sample No.'", "'Bird ID'", "'Comments'");
  }

  @Test
  void aQuantityIsStratified() {
    for (int seed = 0; seed < 10; seed++) {
      Evaluation test =
          Fixtures.BACKPROP
              .train(
                  Pipeline.of(Fixtures.line(400, x -> x)).target("y").hidden().epochs(0).seed(seed))
              .test()
              .orElseThrow();
      // Drawn without strata, these 60 rows would stray by about 7 from the 100 of an even spread.
      assertThat(test.baseline().get("mae")).isCloseTo(100, within(2.5));
    }
  }

  @Test
  void tuningDropsTheWorseHalfAndNeverLooksAtTheTestRows() {
    Function<DoubleUnaryOperator, Leaderboard> tune =
        test -> {
          Map<String, Pipeline> sizes = new LinkedHashMap<>();
          for (String hidden : List.of("[]", "[1]", "[8]", "[2]", "[1, 1]")) {
            sizes.put(
                hidden,
                Pipeline.of(Fixtures.line(100, x -> Math.sin(x / 6)))
                    .with("test", Fixtures.line(100, test))
                    .target("y")
                    .set("network.hidden=" + hidden)
                    .set("training.trainer=levenberg-marquardt")
                    .epochs(30));
          }
          return Fixtures.BACKPROP.compare(sizes).seeds(8).tune();
        };
    Leaderboard board = tune.apply(x -> Math.sin(x / 6));
    assertThat(board.entries()).extracting(Leaderboard.Entry::runs).containsExactly(8, 8, 4, 2, 2);
    assertThat(board.entries().get(0).name()).isEqualTo("[8]");
    assertThat(board.test().orElseThrow().metric("rms")).isLessThan(0.05);
    assertThat(tune.apply(x -> 0.001 * x).entries())
        .extracting(Leaderboard.Entry::mean)
        .isEqualTo(board.entries().stream().map(Leaderboard.Entry::mean).toList());
  }
}
