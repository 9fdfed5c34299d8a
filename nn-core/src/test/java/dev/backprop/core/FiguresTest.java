package dev.backprop.core;

import static dev.backprop.core.Fixtures.BACKPROP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.FormulaLoss;
import dev.backprop.api.Loss;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.model.TrainingData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No figure flatters: not through copies, counters, or rows that a model has learnt. */
class FiguresTest {
  @TempDir Path folder;

  /** Each of some rows of pure noise, given by their numbers. The id differs between copies. */
  private static Table noise(IntStream picks) {
    int[] rows = picks.toArray();
    double[][] values = Fixtures.random(5, 400, 9);
    Table.Builder table =
        Table.builder().numbers("id", IntStream.range(0, rows.length).asDoubleStream().toArray());
    IntStream.range(0, 8)
        .forEach(column ->
            table.numbers(
                "x" + column,
                IntStream.of(rows).mapToDouble(row -> values[row][column]).toArray()));
    return table
        .text(
            "y",
            IntStream.of(rows)
                .mapToObj(row -> values[row][8] > 0 ? "up" : "down")
                .toArray(String[]::new))
        .build();
  }

  private static Pipeline memorising(Table table) {
    return Pipeline.of(table)
        .target("y")
        .hidden(30)
        .set("training={trainer: lbfgs, keep: last}")
        .epochs(60);
  }

  private static double error(Optional<Evaluation> part) {
    return part.orElseThrow().metric("error_rate");
  }

  private Path saved(TrainingResult result) throws IOException {
    Path file = Files.createTempFile(folder, "", ".model");
    result.model().save(file);
    return file;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "split={test: 0.3}",
        "split={folds: 3, test: 0.3}",
        "split={ordered: true, test: 0.3}"
      })
  void copiesStayOnOneSide(String split) {
    TrainingResult result =
        BACKPROP.train(memorising(noise(IntStream.range(0, 450).map(row -> row % 150))).set(split));
    assertThat(error(result.test())).isGreaterThan(0.3);
    assertThat(error(result.validation())).isGreaterThan(0.3);
    assertThat(result.notes()).anyMatch(note -> note.contains("300 of 450 rows are copies"));
  }

  @ParameterizedTest
  @CsvSource({"100, 4, false", "30, 10, false", "100, 3, true", "70, 4, true"})
  void copiesAreKnownBesideACountOrBookkeeping(int distinct, int times, boolean numbered) {
    double[][] values = Fixtures.random(8, distinct, 4);
    IntFunction<double[]> column =
        index ->
            IntStream.range(0, distinct * times)
                .mapToDouble(row -> values[row % distinct][index])
                .toArray();
    Table.Builder table =
        Table.builder()
            .numbers(
                "age", DoubleStream.of(column.apply(0)).map(x -> Math.rint(50 + 30 * x)).toArray())
            .numbers("u", column.apply(1))
            .numbers("v", column.apply(2))
            .numbers("y", column.apply(3));
    if (numbered && times > 3) {
      table.text(
          "source",
          IntStream.range(0, distinct * times)
              .mapToObj(row -> "file " + row / distinct)
              .toArray(String[]::new));
    } else if (numbered) {
      table.numbers(
          "order",
          new Random(1).ints((long) distinct * times, 100_000, 999_999).asDoubleStream().toArray());
    }
    assertThat(BACKPROP.train(memorising(table.build()).epochs(1)).notes())
        .anyMatch(note ->
            note.startsWith(
                distinct * (times - 1) + " of " + distinct * times + " rows are copies"));
  }

  @Test
  void aModelWithNoRecordOfItsRowsIsNotTestedOnThoseThatItKnows() throws IOException {
    Model first = BACKPROP.train(memorising(noise(IntStream.range(0, 200))).split(0.3, 0)).model();
    Path unrecorded =
        Files.write(
            folder.resolve("old.model"),
            ModelFile.write(first.trained().from(TrainingData.UNKNOWN)));
    TrainingResult onNew =
        BACKPROP.train(
            Pipeline.of(noise(IntStream.range(200, 400))).with("from", unrecorded).epochs(0));
    assertThat(error(onNew.test())).isGreaterThan(0.3);
    TrainingResult onOld =
        BACKPROP.train(
            Pipeline.of(noise(IntStream.range(0, 200)))
                .with("from", unrecorded)
                .split(0.35, 0.35)
                .seed(5)
                .with("split.seed", 5)
                .epochs(0));
    assertThat(onOld.parts()).containsOnlyKeys("train");
    assertThat(onNew.model().trained().data().rows().isKnown()).isFalse();
  }

  @Test
  void newRowsAreNotTakenForThoseOfALargeModel() throws IOException {
    IntFunction<Pipeline> drawn =
        seed ->
            Pipeline.of(Fixtures.random(seed, 51_000, 2), Fixtures.random(-seed, 51_000, 1))
                .epochs(0);
    TrainingResult result =
        BACKPROP.train(
            drawn
                .apply(2)
                .with("from", saved(BACKPROP.train(drawn.apply(1).hidden(2))))
                .with("split.ordered", true));
    assertThat(result.notes()).noneMatch(note -> note.contains("learnt"));
    assertThat(result.validation()).isPresent();
  }

  @Test
  void rowsThatRepeatForWantOfValuesAreNoCopies() {
    Random random = new Random(2);
    int[] shops = random.ints(600, 0, 30).toArray();
    double[] rounded = random.doubles(600).map(x -> Math.rint(900 * x) / 100).toArray();
    Function<String, String[]> named =
        prefix -> IntStream.of(shops).mapToObj(shop -> prefix + shop).toArray(String[]::new);
    for (Table.Builder inputs :
        List.of(
            Table.builder()
                .text("shop", named.apply("s"))
                .text("town", named.apply("t"))
                .text("boss", named.apply("b")),
            Table.builder()
                .numbers("a", random.ints(600, 0, 4).asDoubleStream().toArray())
                .numbers("b", random.ints(600, 0, 5).asDoubleStream().toArray()),
            Table.builder().numbers("a", rounded))) {
      TrainingResult result =
          BACKPROP.train(
              memorising(
                      inputs
                          .numbers(
                              "y",
                              IntStream.of(shops).map(shop -> shop % 2).asDoubleStream().toArray())
                          .build())
                  .epochs(1));
      assertThat(result.notes()).noneMatch(note -> note.contains("copies"));
      assertThat(result.test().orElseThrow().rows()).isEqualTo(90);
    }
  }

  @Test
  void aTestFileLosesItsCopiesOfTrainingRows() {
    TrainingResult result =
        BACKPROP.train(
            memorising(noise(IntStream.range(0, 150)))
                .with("test", noise(IntStream.range(50, 250))));
    assertThat(result.test().orElseThrow().rows()).isEqualTo(100);
    assertThat(result.notes()).anyMatch(note -> note.contains("left out 100 of 200 rows"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"split={test: 0.3}", "split={folds: 2, test: 0.3}"})
  void furtherTrainingNeverTestsOnLearntRows(String split) throws IOException {
    TrainingResult first =
        BACKPROP.train(memorising(noise(IntStream.range(0, 200))).set(split).seed(7));
    Path model = saved(first);
    for (int round = 0; round < 2; round++) {
      TrainingResult again =
          BACKPROP.train(
              Pipeline.of(noise(IntStream.range(0, 200).map(row -> 199 - row)))
                  .with("from", model)
                  .epochs(0)
                  .seed(round));
      assertThat(again.test().orElseThrow().rows()).isEqualTo(60);
      assertThat(error(again.test())).isCloseTo(error(first.test()), within(1e-12));
      again
          .validation()
          .ifPresent(
              part -> assertThat(part.metric("error_rate")).isEqualTo(error(first.validation())));
      assertThat(again.model().withInterval(0.8).predict(noise(IntStream.of(1))).rows()).isOne();
      model = saved(again);
    }
    TrainingResult grown =
        BACKPROP.train(Pipeline.of(noise(IntStream.range(0, 400))).with("from", model).epochs(0));
    assertThat(grown.test().orElseThrow().rows()).isEqualTo(60 + 30);
  }

  @Test
  void aModelThatHasLearntEveryRowGetsNoFigure() throws IOException {
    Table rows = noise(IntStream.range(0, 100));
    Pipeline further =
        Pipeline.of(rows)
            .with("from", saved(BACKPROP.train(memorising(rows).split(0, 0))))
            .epochs(1);
    TrainingResult result = BACKPROP.train(further);
    assertThat(result.parts()).containsOnlyKeys("train");
    assertThat(result.notes()).anyMatch(note -> note.contains("no test figure"));
    assertThat(
            BACKPROP
                .train(further.with("data", noise(IntStream.range(100, 200))).with("test", rows))
                .test())
        .isEmpty();
  }

  @Test
  void aSeriesIsNotTestedOnTheRowsThatItsModelHasLearnt() throws IOException {
    double[] values = new Random(1).doubles(300).toArray();
    Pipeline series =
        Pipeline.of(Table.builder().numbers("v", Arrays.copyOf(values, 280)).build())
            .set("series={window: 3, refit: true}")
            .hidden(4)
            .epochs(3);
    TrainingResult result =
        BACKPROP.train(
            Pipeline.of(Table.builder().numbers("v", values).build())
                .with("from", saved(BACKPROP.train(series)))
                .with("split.test", 0.2)
                .epochs(1));
    assertThat(result.test().orElseThrow().rows()).isEqualTo(20);
    assertThat(result.validation()).isEmpty();
    assertThat(result.model().forecast().interval(0.8).steps(2).columns()).hasSize(3);
  }

  private static TrainingResult counted(
      IntToDoubleFunction input, IntToDoubleFunction target, String... keys) {
    Pipeline pipeline =
        Pipeline.of(
                Table.builder()
                    .numbers("lfd", IntStream.rangeClosed(1, 200).asDoubleStream().toArray())
                    .numbers("x", IntStream.range(0, 200).mapToDouble(input).toArray())
                    .numbers("y", IntStream.range(0, 200).mapToDouble(target).toArray())
                    .build())
            .target("y")
            .hidden(2)
            .epochs(1);
    return BACKPROP.train(keys.length == 0 ? pipeline : pipeline.set(keys[0]));
  }

  @Test
  void aCounterIsLeftOutUnlessItIsAloneOrClearlyHelps() {
    double[][] noise = Fixtures.random(3, 200, 2);
    IntToDoubleFunction x = row -> noise[row][0];
    IntToDoubleFunction unrelated = row -> noise[row][0] + 0.3 * noise[row][1];
    TrainingResult idle = counted(x, unrelated);
    assertThat(idle.model().neededInputs()).extracting(Column::name).containsExactly("x");
    assertThat(idle.notes())
        .anyMatch(note -> note.contains("'lfd'") && note.contains("row number"));
    assertThat(counted(x, row -> unrelated.applyAsDouble(row) + row / 200.0).model().neededInputs())
        .hasSize(2);
    assertThat(counted(x, row -> row * row).model().neededInputs()).hasSize(2);
    double[] odometer =
        IntStream.range(0, 200).mapToDouble(row -> 50 + 30 * noise[row][1]).toArray();
    Arrays.parallelPrefix(odometer, Double::sum);
    assertThat(counted(x, row -> odometer[row]).model().neededInputs()).hasSize(2);
    assertThat(counted(x, unrelated, "use=lfd").model().neededInputs()).hasSize(2);
    assertThat(counted(row -> 1, unrelated).model().neededInputs())
        .extracting(Column::name)
        .containsExactly("lfd");
    double[] sorted = IntStream.range(0, 200).mapToDouble(unrelated).sorted().toArray();
    for (IntToDoubleFunction sortedFirst :
        List.<IntToDoubleFunction>of(row -> row < 100 ? 0 : 1, row -> sorted[row])) {
      assertThat(counted(x, sortedFirst).model().neededInputs())
          .extracting(Column::name)
          .containsExactly("x");
    }
  }

  @Test
  void anInputThatGivesTheTargetAwayIsNamed() {
    double[][] values = Fixtures.random(4, 120, 3);
    double[] x = Stream.of(values).mapToDouble(row -> row[0]).toArray();
    double[] price = Stream.of(values).mapToDouble(row -> 5 + row[0] + row[1]).toArray();
    String[] kind = Fixtures.labels(values, 3);
    Table table =
        Table.builder()
            .numbers("x", x)
            .numbers("log", DoubleStream.of(price).map(Math::log).toArray())
            .numbers("price", price)
            .text("kind", kind)
            .text("alias", Stream.of(kind).map(label -> "old " + label).toArray(String[]::new))
            .build();
    for (List<String> pair : List.of(List.of("price", "log"), List.of("kind", "alias"))) {
      assertThat(BACKPROP.train(memorising(table).hidden(3).target(pair.get(0))).notes())
          .filteredOn(note -> note.contains("away"))
          .singleElement()
          .asString()
          .startsWith("'" + pair.get(1) + "' alone");
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e200, 1e-200})
  void errorsNeitherOverflowNorVanish(double size) {
    Function<Double, Evaluation> tested =
        factor ->
            BACKPROP
                .train(
                    Pipeline.of(Fixtures.line(60, x -> factor * Math.sin(x)))
                        .target("y")
                        .hidden(3)
                        .epochs(5)
                        .with("precision", "float64"))
                .test()
                .orElseThrow();
    Evaluation usual = tested.apply(1.0);
    Evaluation extreme = tested.apply(size);
    assertThat(extreme.metric("rms") / size).isCloseTo(usual.metric("rms"), within(1e-6));
    assertThat(extreme.metric("r2")).isCloseTo(usual.metric("r2"), within(1e-6));
    assertThat(extreme.residuals().get("y").deviation() / size)
        .isCloseTo(usual.residuals().get("y").deviation(), within(1e-6));
  }

  @Test
  void aLossThatWronglyClaimsToBeALikelihoodIsRefused() {
    Loss focal =
        new FormulaLoss("focal", "-target * (1 - output)^2 * log(max(output, 1e-15))") {
          @Override
          public boolean isLogLikelihood() {
            return true;
          }
        };
    assertThatThrownBy(() ->
            BACKPROP.train(memorising(noise(IntStream.range(0, 20))).with("training.loss", focal)))
        .hasMessageContaining("isLogLikelihood");
    assertThat(BACKPROP.check(PluginKind.METRIC, focal).toString()).contains("isLogLikelihood");
  }
}
