package dev.backprop.spark;

import static dev.backprop.spark.Local.BACKPROP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import dev.backprop.core.Leaderboard;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Variations;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
  private static final List<String> VARIED =
      List.of(
          "training.trainer=lbfgs,{type: backprop, learning-rate: 1e6}", "network.hidden=[2],[6]");

  @TempDir Path folder;

  private String job(int status, Object... arguments) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said, true);
    assertThat(
            Job.run(
                Stream.of(arguments).map(Object::toString).toArray(String[]::new),
                () -> Local.SPARK,
                out,
                out))
        .as(said.toString())
        .isEqualTo(status);
    return said.toString();
  }

  private Path pipeline(String data, String target) throws IOException {
    return Files.writeString(
        folder.resolve("run.yaml"), "data: " + data + "\n" + Local.yaml(target));
  }

  private Path csv(String separator) throws IOException {
    return Files.write(
        folder.resolve("my rows.csv"),
        Stream.concat(
                Stream.of(String.join(separator, Local.frame(1).columns())),
                Local.frame(1).collectAsList().stream()
                    .map(row -> row.mkString(separator).replace("null", "NA")))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "my rows.csv"})
  void itTrainsAndScoresParquetAndCsv(String data) throws IOException {
    Local.frame(3).write().parquet(folder + "/rows");
    csv(";");
    Path model = folder.resolve("pets.model");
    assertThat(job(0, "train", pipeline(data, "pet"), "--out", model))
        .contains("test: ", "error_rate");
    assertThat(Model.load(model).classes("pet")).containsExactly("007", "=cat", "dog");
    assertThat(BACKPROP.evaluate(Model.load(model), Local.table()).metric("error_rate"))
        .isLessThan(0.2);
    assertThat(job(2, "train", pipeline(data, "pet"), "--out", model)).contains("is not replaced");

    job(0, "predict", model, folder.resolve(data), "--out", folder.resolve("out.csv"));
    Table expected = Model.load(model).predict(Local.table());
    assertThat(Local.SPARK.read().option("header", true).csv(folder + "/out.csv").collectAsList())
        .extracting(row -> row.<String>getAs("prediction"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, Local.ROWS)
                .mapToObj(row -> expected.text(0, row).replace("=", "'="))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "parquet, rows",
    "parquet, rows*",
    "parquet, rows/*",
    "parquet, 'rows/town=town{0,1,2}/*/*.parquet'",
    "csv, rows",
    "csv, rows/town=*"
  })
  void partitionsAndGlobsGiveEveryRowAndColumn(String format, String data) throws IOException {
    Local.frame(2)
        .withColumn("code", functions.expr("if(a > 1e6, '007', '12')"))
        .write()
        .partitionBy("town", "code")
        .option("header", true)
        .format(format)
        .save(folder + "/rows");
    Path model = folder.resolve("m");
    Path pipeline = pipeline("'" + data + "'", "y");
    job(0, "train", pipeline, "--out", model, "--set", "training.stop.epochs=2");
    assertThat(Model.load(model).neededInputs())
        .extracting(Column::name)
        .containsExactly("a", "b.c", "town", "code");
    job(0, "predict", model, folder + "/" + data, "--out", folder.resolve("out"));
    Dataset<Row> scored = Local.SPARK.read().parquet(folder + "/out");
    assertThat(scored.where("prediction is not null").count()).isEqualTo(Local.ROWS);
    assertThat(scored.select("code").distinct().collectAsList())
        .map(row -> row.get(0))
        .containsExactlyInAnyOrder("007", "12");
  }

  @ParameterizedTest
  @CsvSource({"day?.csv, 4", "day[12].csv, 1", "day[13].csv, 2", "old/*, 1", "*/2026, 1"})
  void aGlobPicksItsFilesAndANameThatExistsIsNoGlob(String data, long rows) throws IOException {
    Files.createDirectories(folder.resolve("old/2026"));
    for (String name : List.of("day1", "day2", "day3", "day4", "day[12]", "old/2026/day")) {
      Files.writeString(folder.resolve(name + ".csv"), "x,y\n1,2\n");
    }
    SharedFile file = new SharedFile(Local.SPARK, folder + "/" + data);
    assertThat(new DataFile(file, Map.of()).read(Local.SPARK).count()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "new*, no file or folder has this name",
    "new.parquet, no file or folder has this name",
    "old, or a glob such as",
    "old/[, Illegal file pattern"
  })
  void aPathWithoutDataIsRefused(String data, String message) throws IOException {
    Files.writeString(Files.createDirectories(folder.resolve("old/2026")).resolve("a.csv"), "y\n1");
    assertThat(job(2, "train", pipeline("'" + data + "'", "y"), "--out", folder.resolve("m")))
        .contains(data, message);
  }

  @Test
  void comparingTakesGlobsForItsDataAndItsTestRows() throws IOException {
    Local.frame(2).write().partitionBy("town").parquet(folder + "/rows");
    Path file = pipeline("rows/town=town[01]", "y");
    String test = "test=rows/*2";
    assertThat(job(0, "compare", file, "--set", test, "--vary", VARIED.get(1), "--seeds", 2))
        .contains("test rms");
  }

  @Test
  void aStrayWordAmongNumbersIsNamed() throws IOException {
    Files.writeString(csv(","), "1e6,many,town1,5,dog,1\n", StandardOpenOption.APPEND);
    assertThat(job(2, "train", pipeline("my rows.csv", "y"), "--out", folder.resolve("m")))
        .contains("column 'b.c': 'many' is not a number");
  }

  @Test
  void tuningAFileGivesTheLeaderboardOfOneMachine() throws IOException {
    csv(",");
    Path file = pipeline("my rows.csv", "y");
    Leaderboard alone =
        BACKPROP.compare(Variations.of(Pipeline.read(file), VARIED)).seeds(4).tune();
    assertThat(job(0, "tune", file, "--vary", VARIED.get(0), "--vary", VARIED.get(1), "--seeds", 4))
        .containsSubsequence(
            alone.entries().stream()
                .map(entry ->
                    entry.name()
                        + "\t"
                        + entry.mean()
                        + "\t"
                        + entry.deviation()
                        + "\t"
                        + entry.runs())
                .toList());
    Local.frame(1).write().parquet(folder + "/rows");
    assertThat(job(0, "compare", pipeline("rows", "y"), "--vary", VARIED.get(1), "--seeds", 3))
        .containsSubsequence(
            BACKPROP
                .compare(
                    Variations.of(
                        Pipeline.parse(Local.yaml("y")).with("data", Local.table()),
                        VARIED.subList(1, 2)))
                .seeds(3)
                .run()
                .entries()
                .stream()
                .map(entry -> entry.name() + "\t" + entry.mean())
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"y", "pet"})
  void comparingADataFrameGivesEveryFigureOfOneMachine(String target) {
    Experiments.Recipe recipe = () -> Pipeline.parse(Local.yaml(target));
    assertThat(Experiments.of(Local.frame(3), recipe, VARIED, "").seeds(2).run())
        .usingRecursiveComparison()
        .withEqualsForType(Double::equals, Double.class)
        .ignoringFieldsMatchingRegexes(".*seconds")
        .isEqualTo(
            BACKPROP
                .compare(Variations.of(recipe.pipeline().with("data", Local.table()), VARIED))
                .seeds(2)
                .run());
  }
}
