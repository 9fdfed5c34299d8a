package dev.backprop.core;

import static dev.backprop.core.Fixtures.BACKPROP;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them, from training through a saved model to its answers. */
class OrdinaryFilesTest {
  @TempDir Path folder;

  private Path file(String name, String header, int rows, IntFunction<String> row) {
    return Fixtures.write(
        folder,
        name,
        header + "\n" + IntStream.range(0, rows).mapToObj(row).collect(joining("\n")) + "\n");
  }

  /** A linear model, fitted exactly, as it is after being saved. */
  private Model linear(Pipeline pipeline) throws IOException {
    Path saved = folder.resolve("linear.model");
    Fixtures.train(
            pipeline
                .hidden()
                .set("training.trainer={type: least-squares, ridge: 1e-14}")
                .epochs(1)
                .with("precision", "float64"))
        .save(saved);
    return BACKPROP.load(saved);
  }

  private static void predict(Model model, Path file, List<Object> answers) {
    model.predict(
        BACKPROP.dataset(Pipeline.of(file), model),
        List.of(),
        table ->
            IntStream.range(0, table.rows())
                .forEach(row ->
                    answers.add(
                        table.columns().get(0).isText()
                            ? table.text(0, row)
                            : (Object) (Math.rint(1e4 * table.number(0, row)) / 1e4))));
  }

  private List<Object> predict(Model model, String text) {
    List<Object> answers = new ArrayList<>();
    predict(model, Fixtures.write(folder, "new.csv", text), answers);
    return answers;
  }

  @Test
  void aRowThatCouldBeDataIsAnsweredOrRefusedAndNeverDropped() throws IOException {
    List<String> grades = List.of("Good", "Average", "Total");
    Model model =
        linear(
            Pipeline.of(
                    file(
                        "a.csv",
                        "grade,area,y",
                        40,
                        n -> grades.get(n % 3) + "," + n * n + "," + 2 * n * n))
                .target("y"));
    assertThat(predict(model, "grade,area\nGood,70\nGood,95\nAverage,120\n"))
        .containsExactly(140.0, 190.0, 240.0);
    assertThat(predict(model, "grade,area\nGood,100\nGood,100\nGood,100\nGood,300\n")).hasSize(4);
    assertThat(predict(model, "grade,area\nTotal,7\nGood,8\nGood,9\n"))
        .containsExactly(14.0, 16.0, 18.0);
    assertThat(predict(model, "grade,area\n,m2\nGood,8\nGood,9\n")).containsExactly(16.0, 18.0);
    for (String slip : List.of("12O", "tbd")) {
      assertThatThrownBy(() -> predict(model, "grade,area\nGood," + slip + "\nGood,8\nGood,9\n"))
          .hasMessageContaining("row 2");
    }
  }

  @Test
  void aDurationIsNotReadInAnotherUnitThanTrainings() throws IOException {
    Model model =
        linear(
            Pipeline.of(file("a.csv", "took,y", 40, n -> "1:" + (10 + n) + ":00," + (70 + n)))
                .target("y"));
    assertThat(predict(model, "took\n0:59:30\n")).containsExactly(59.5);
    assertThat(predict(model, "took\n45s\n12m\n2h\n")).containsExactly(0.75, 12.0, 120.0);
    assertThatThrownBy(() -> predict(model, "took\n59:30\n"))
        .hasMessageContaining("hours or minutes");
  }

  @Test
  void aModelReadsNewValuesAsItsTrainingFileWasWritten() throws IOException {
    Path data =
        file(
            "a.csv",
            "mass\tsold\trate\ty",
            40,
            n ->
                String.format(
                    Locale.GERMANY,
                    "%,.1f kg\t%s\t%d%%\t%.1f",
                    310.5 * n,
                    DateTimeFormatter.ofPattern("dd/MM/yy")
                        .format(LocalDate.of(1960, 1, 1).plusDays((long) n * n)),
                    n % 7,
                    310.5 * n + n * n + n % 7));
    Model model = linear(Pipeline.of(data).target("y"));
    assertThat(predict(model, "mass\tsold\trate\n2.500\t03/02/60\t4%\n"))
        .containsExactly(2500.0 + 33 + 4);
    assertThat(model.predict(Map.of("mass", "2.500 kg", "sold", "03/02/60", "rate", 4)).value())
        .isCloseTo(2537, within(1e-4));
    assertThat(
            model
                .predict(
                    Map.of(
                        "mass",
                        new BigDecimal("2.500"),
                        "sold",
                        LocalDate.of(1960, 1, 1),
                        "rate",
                        "0%"))
                .value())
        .isCloseTo(2.5, within(1e-4));
    assertThatThrownBy(() -> predict(model, "mass\tsold\trate\n1\t03/02/60\t0,04\n"))
        .hasMessageContaining("per cent");
    Path test =
        Fixtures.write(folder, "test.csv", "mass\tsold\trate\ty\n2.500\t03/02/60\t4%\t2.537\n");
    assertThat(BACKPROP.evaluate(model, test).metric("rms")).isLessThan(1e-4);
    assertThat(
            BACKPROP
                .train(
                    Pipeline.of(data)
                        .with("from", folder.resolve("linear.model"))
                        .with("test", test)
                        .epochs(0))
                .test()
                .orElseThrow()
                .metric("rms"))
        .isLessThan(1e-4);
  }

  @Test
  void everyKindOfJavaTimeIsTaken() throws IOException {
    Instant start = Instant.parse("2024-05-01T00:00:00Z");
    Model model =
        linear(
            Pipeline.of(file("a.csv", "at,hours", 30, n -> start.plusSeconds(3600L * n) + "," + n))
                .target("hours"));
    Instant time = start.plusSeconds(9000);
    ZonedDateTime paris = time.atZone(ZoneId.of("Europe/Paris"));
    for (Object value :
        List.of(
            time,
            paris,
            paris.toOffsetDateTime(),
            java.util.Date.from(time),
            java.sql.Timestamp.from(time),
            LocalDateTime.of(2024, 5, 1, 2, 30))) {
      assertThat(model.predict(Map.of("at", value)).value())
          .as("%s", value.getClass())
          .isCloseTo(2.5, within(1e-4));
    }
  }

  @Test
  void anEmptyRowKeepsItsPlaceAndAGapIsWarnedOf() throws IOException {
    Model model =
        linear(
            Pipeline.of(
                    file("a.csv", "a,b,y", 30, n -> n % 5 + "," + n % 3 + "," + (n % 5 + n % 3)))
                .target("y"));
    try (Warnings warnings = new Warnings()) {
      assertThat(predict(model, "a,b\n1,2\n,\n\n,1\n"))
          .hasSize(3)
          .startsWith(3.0, Double.NaN)
          .last()
          .isNotEqualTo(Double.NaN);
      assertThat(warnings.messages())
          .anyMatch(warning -> warning.contains("missing in 'a'") && warning.contains("row 5"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"oops", "1e308"})
  void everyRowBeforeABadOneIsAnswered(String bad) throws IOException {
    Model model = linear(Pipeline.of(Fixtures.line(20, x -> 100 * x)).target("y"));
    List<Object> answers = new ArrayList<>();
    assertThatThrownBy(() ->
            predict(model, file("new.csv", "x", 300, n -> n == 200 ? bad : "" + n % 9), answers))
        .hasMessageContaining("row 202");
    assertThat(answers).hasSize(200).endsWith(100.0);
  }

  @Test
  void aSignalWithNoSamplesGetsNoClass() {
    TrainingResult result =
        BACKPROP.train(
            Pipeline.of(
                    file(
                        "a.csv",
                        "s1,s2,y",
                        21,
                        n ->
                            (n == 20 ? "," : "0" + n % 4 + "," + n)
                                + ","
                                + (n % 2 == 0 ? "a" : "b")))
                .target("y")
                .set("signals.transform=[]")
                .hidden(2)
                .epochs(1));
    assertThat(result.notes()).anyMatch(note -> note.contains("1 of 21 signals"));
    assertThat(result.model().neededInputs()).hasSize(2);
    assertThat(predict(result.model(), "name,s1,s2\np,,\nq,1,\n")).first().isEqualTo("");
    assertThatThrownBy(() -> result.model().predict(new double[] {Double.NaN, Double.NaN}))
        .hasMessageContaining("no samples");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NA EU AS               | []   | AS EU NA
          "NA" "Europe" "Asia"   | []   | Asia Europe NA
          NA Europe Asia         | []   | Asia Europe
          NA "EU" "AS"           | []   | AS EU
          NA Europe Asia         | [NA] | Asia Europe NA
          01 02 07               | []   | 01 02 07
          """)
  void aCodeIsAClassWhereTheFileShowsThatItIsOne(String cells, String real, String classes) {
    Path data =
        file("a.csv", "x,y", 60, n -> n % 3 + n / 100.0 + "," + cells.split(" ", -1)[n % 3]);
    Model model =
        Fixtures.train(
            Pipeline.of(data)
                .target("y")
                .set("not-missing=" + real)
                .hidden(4)
                .trainer("lbfgs", Map.of())
                .epochs(40));
    assertThat(model.classes("y")).containsExactly(classes.split(" ", -1));
    Evaluation evaluation = BACKPROP.evaluate(model, data);
    assertThat(evaluation.rows()).isEqualTo(20L * model.classes("y").size());
    assertThat(evaluation.metric("error_rate")).isZero();
  }

  @Test
  void arffKeepsItsDeclaredLabelsAndItsWeights() throws IOException {
    Model types =
        Fixtures.train(
            Pipeline.of(
                    file(
                        "a.arff",
                        "@attribute x real\n@attribute c {CCDD,CcDd,NA}\n@data",
                        30,
                        n -> n + "," + List.of("CCDD", "CcDd", "NA").get(n % 3)))
                .hidden(2)
                .epochs(1));
    assertThat(types.classes("c")).containsExactly("CCDD", "CcDd", "NA");
    Path weighted =
        Fixtures.write(
            folder,
            "b.arff",
            "@attribute x real\n@attribute y real\n@data\n0,0,{3}\n0,4\n{0 1, 1 9}, {2}\n1,6\n");
    Model model = linear(Pipeline.of(weighted).split(0, 0));
    assertThat(predict(model, "x\n0\n1\n")).containsExactly(1.0, 8.0);
  }

  @Test
  void namesThatDifferInCaseAloneMatchExactly() throws IOException {
    Model model =
        linear(
            Pipeline.of(
                    file(
                        "a.csv",
                        "Rate,rate,y",
                        30,
                        n -> n % 5 + "," + n % 3 + "," + (10 * (n % 5) + n % 3)))
                .target("Y"));
    assertThat(predict(model, "rate,Rate\n1,2\n")).containsExactly(21.0);
    assertThatThrownBy(() -> predict(model, "rate\n1\n")).hasMessageContaining("no column 'Rate'");
    assertThatThrownBy(() -> Fixtures.train(Pipeline.of(folder.resolve("a.csv")).target("RATE")))
        .hasMessageContaining("'Rate' or 'rate'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MMMM yyyy|1",
        "MMM-yy|1",
        "MM/yyyy|1",
        "dd.MM.yy|1",
        "yyyy QQQ|3",
        "yyyy-MM-dd HH:mm:ss 'UTC'|1",
        "yyyyMM|1",
        "yyyy,MMM|1",
        "yyyy,MM|1"
      })
  void aSeriesWithTheNewestFirstIsPutInOrder(String pattern, int months) throws IOException {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.US);
    Path data =
        file(
            "a.csv",
            pattern.contains(",") ? "year,month,v" : "when,v",
            40,
            n ->
                format.format(LocalDateTime.of(2025, 10, 1, 0, 0).minusMonths((long) months * n))
                    + ","
                    + (200 - 2 * n));
    Model model = linear(Pipeline.of(data).set("series={window: 2}"));
    Table next = model.forecast().steps(1);
    assertThat(model.targets()).containsExactly("v");
    assertThat(next.number(pattern.contains(",") ? 2 : 1, 0)).isCloseTo(202, within(1e-6));
    List<Object> answers = new ArrayList<>();
    predict(model, data, answers);
    assertThat(answers).hasSize(40).startsWith(200.0, 198.0).endsWith(Double.NaN);
  }

  @Test
  void unixTimesAreFoundAndOtherTextThatCountsDownIsRefused() throws IOException {
    Pipeline unix =
        Pipeline.of(
                file(
                    "a.csv",
                    "v,stamp",
                    40,
                    n -> 200 - 2 * n + (n % 2) + "," + (1_600_000_000 - 60 * n)))
            .set("series={window: 2}")
            .target("v");
    assertThat(linear(unix).forecast().steps(1).text(0, 0)).isEqualTo("1600000060");
    assertThatThrownBy(() ->
            linear(
                Pipeline.of(
                        file("b.csv", "week,v", 40, n -> "Woche " + (41 - n) + " (2024)," + n * n))
                    .set("series={window: 2}")))
        .hasMessageContaining("counts down");
  }

  @Test
  void aSeriesIsAnsweredUpToAFaultyTime() throws IOException {
    Model model =
        linear(
            Pipeline.of(file("a.csv", "t,v", 40, n -> n + "," + 3 * n)).set("series={window: 1}"));
    List<Object> answers = new ArrayList<>();
    assertThatThrownBy(() ->
            predict(
                model,
                file("new.csv", "t,v", 30, n -> 40 + n - (n == 20 ? 1 : 0) + "," + 3 * (40 + n)),
                answers))
        .hasMessageContaining("row 22");
    assertThat(answers).hasSize(20).endsWith(177.0);
  }

  @Test
  void aProfileLeavesOutWhatThePipelineIgnores() {
    DataProfile profile =
        BACKPROP.profile(
            Pipeline.of(
                    file("a.csv", "a,b,c", 30, n -> n + "," + (n == 5 ? "oops" : n) + "," + n % 2))
                .with("ignore", "B")
                .with("categories", "c"));
    assertThat(profile.columns())
        .extracting(DataProfile.ColumnProfile::column)
        .containsExactly(new Column("a", Column.Type.NUMBER), new Column("c", Column.Type.TEXT));
    assertThat(profile.notes()).singleElement().asString().contains("'b'");
  }

  @Test
  void nullAndMergeKeysMeanWhatYamlSays() {
    assertThat(
            Pipeline.parse(
                    """
                    test: null
                    seed: ~
                    missing: ['null', ~]
                    blend:
                      - &small {weight: 2, seed: 5, network: {hidden: 3}}
                      - {<<: *small, weight: 1, seed: null}
                    """)
                .keys())
        .isEqualTo(
            Pipeline.parse(
                    "{missing: ['null'], blend: [{weight: 2, seed: 5, network: {hidden: 3}},"
                        + " {weight: 1, network: {hidden: 3}}]}")
                .keys());
    assertThat(Pipeline.of("xor").seed(3).set("seed=null").keys()).containsOnlyKeys("data");
    for (String sign : List.of(",", "?", "|", "-", "--", "*", "#N/A", "\t")) {
      assertThat(Pipeline.of("xor").set("missing=" + sign).keys()).containsEntry("missing", sign);
    }
  }

  @Test
  void aReplacedFileKeepsItsPermissions() throws IOException {
    Path file = Fixtures.write(folder, "private", "old");
    Assumptions.assumeTrue(file.getFileSystem().supportedFileAttributeViews().contains("posix"));
    Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rw-------");
    Files.setPosixFilePermissions(file, mode);
    WholeFile.write(file, out -> out.write('n'));
    assertThat(Files.getPosixFilePermissions(file)).isEqualTo(mode);
    assertThat(file).hasContent("n");
  }
}
