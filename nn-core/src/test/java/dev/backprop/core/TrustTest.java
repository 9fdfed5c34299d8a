package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.Range;
import dev.backprop.api.Table;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Intervals, confusions, residuals, and warnings of far inputs. */
class TrustTest {
  private static Table noisy(long seed, int rows) {
    Random random = new Random(seed);
    double[] x = random.doubles(rows).toArray();
    double[] y = DoubleStream.of(x).map(value -> 3 * value + random.nextGaussian()).toArray();
    return Table.builder()
        .numbers("x", x)
        .numbers("y", y)
        .text(
            "size",
            DoubleStream.of(y)
                .mapToObj(value -> value < 0.5 ? "low" : value < 2.5 ? "mid" : "high")
                .toArray(String[]::new))
        .build();
  }

  private static Pipeline pipeline(int rows, String target, String other) {
    return Pipeline.of(noisy(1, rows))
        .target(target)
        .with("ignore", other)
        .hidden()
        .set("training.trainer=lbfgs")
        .epochs(20)
        .set("split={folds: 4, test: 0}");
  }

  @ParameterizedTest
  @CsvSource({"0.9, 1.645", "0.5, 0.674"})
  void anIntervalIsThatOfTheNoise(double level, double deviations) {
    Model model = Fixtures.train(pipeline(8000, "y", "size"));
    Range interval = model.predict(Map.of("x", 0.5)).interval(level);
    assertThat(interval.low()).isCloseTo(1.5 - deviations, within(0.06));
    assertThat(interval.high()).isCloseTo(1.5 + deviations, within(0.06));
    Table table = model.withInterval(level).predict(Table.builder().numbers("x", 0.5).build());
    assertThat(table.columns()).extracting(Column::name).containsExactly("y", "y_lower", "y_upper");
    assertThat(new Range(table.number(1, 0), table.number(2, 0))).isEqualTo(interval);
  }

  @Test
  void setsOfClassesCoverAsOftenAsAsked() {
    Table fresh = noisy(2, 4000);
    Table sets = Fixtures.train(pipeline(3000, "size", "y")).withInterval(0.9).predict(fresh);
    long covered =
        IntStream.range(0, 4000)
            .filter(row -> sets.text(4, row).contains(fresh.text(2, row)))
            .count();
    assertThat(covered / 4000.0).isBetween(0.88, 0.92);
  }

  /** Were each fold to pick its own best epoch, a few noisy rows would seem well predicted. */
  @Test
  @Tag("slow")
  void fewValidationRowsDoNotFlatterTheModel() {
    double r2 =
        IntStream.range(0, 10)
            .mapToObj(seed ->
                Pipeline.of(Fixtures.random(seed, 20, 5), Fixtures.random(100 + seed, 20, 1))
                    .set("split={folds: 10, test: 0}")
                    .epochs(60))
            .mapToDouble(pipeline ->
                Fixtures.BACKPROP.train(pipeline).validation().orElseThrow().metric("r2"))
            .average()
            .orElseThrow();
    assertThat(r2).isNegative();
  }

  @Test
  void rowsOfNoWeightDoNotWidenAnInterval() {
    Table table =
        Table.builder()
            .numbers("x", IntStream.range(0, 90).asDoubleStream().toArray())
            .numbers("w", IntStream.range(0, 90).mapToDouble(row -> row % 3).toArray())
            .numbers(
                "y",
                IntStream.range(0, 90)
                    .mapToDouble(row -> row % 3 == 0 ? 3.3 * row + 77 : row + Math.sin(row))
                    .toArray())
            .build();
    Model model =
        Fixtures.train(
            Pipeline.of(table)
                .target("y")
                .hidden()
                .set("training.trainer=lbfgs")
                .set("weights.column=w")
                .set("split.folds=3"));
    assertThat(model.predict(Map.of("x", 40)).interval(0.9).high()).isBetween(40.5, 42.0);
  }

  @Test
  void anIntervalNeedsEnoughValidationRows() {
    Model model = Fixtures.train(pipeline(19, "y", "size"));
    assertThat(model.withInterval(0.95).networks()).isEqualTo(4);
    assertThatThrownBy(() -> model.withInterval(0.96)).hasMessageContaining("up to 0.950");
    assertThatThrownBy(() -> model.withInterval(90)).hasMessageContaining("such as 0.9");
    Model unchecked =
        Fixtures.train(pipeline(19, "y", "size").set("split={validation: 0, test: 0}"));
    assertThatThrownBy(() -> unchecked.withInterval(0.9)).hasMessageContaining("split.validation");
  }

  @Test
  void confusionsAndResidualsAreThoseOfThePredictions() {
    Table.Builder rows = Table.builder().numbers("x", -1, -2, 1, 2, 3);
    Pipeline fixed =
        Fixtures.literal(
                Pipeline.of(
                    rows.numbers("y", 0, 0, 2, 4, 9).text("c", "a", "b", "b", "b", "a").build()))
            .hidden()
            .epochs(0);
    Residuals residuals =
        Fixtures.BACKPROP
            .train(fixed.target("y").with("ignore", "c").set("network.weights=[[[1]]]"))
            .train()
            .residuals()
            .get("y");
    assertThat(residuals)
        .usingRecursiveComparison()
        .withComparatorForType(new org.assertj.core.util.DoubleComparator(1e-12), Double.class)
        .isEqualTo(new Residuals(2.4, Math.sqrt(3.44), 1, 1, 2, 2, 6));
    Confusion confusion =
        Fixtures.BACKPROP
            .train(fixed.target("c").with("ignore", "y").set("network.weights=[[[0, 1]]]"))
            .train()
            .confusion()
            .get("c");
    assertThat(confusion.counts()).containsExactly(List.of(1L, 1L), List.of(1L, 2L));
    assertThat(List.of(confusion.precision(1), confusion.recall(0), confusion.f1(1)))
        .containsExactly(2 / 3.0, 0.5, 2 / 3.0);
  }

  @Test
  void farInputsAreWarnedOfOnce() {
    Model model = Fixtures.train(pipeline(100, "y", "size"));
    try (Warnings warnings = new Warnings()) {
      model.predict(Table.builder().numbers("x", -0.3, 1.3).build());
      assertThat(warnings.messages()).isEmpty();
      List.of(9, 12).forEach(x -> model.predict(Map.of("x", x)));
      assertThat(warnings.messages())
          .singleElement()
          .asString()
          .contains("far outside the training range", "'x' is 9");
    }
  }
}
