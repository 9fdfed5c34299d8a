package dev.backprop.app;

import static dev.backprop.app.Outcome.nn;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  private static final Path HOUSES = Outcome.ROOT.resolve("examples/houses.csv");

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Path houseModel() {
    Path model = folder.resolve("houses.model");
    nn("train", Outcome.ROOT.resolve("examples/houses.yaml"), "--out", model).succeeded();
    return model;
  }

  @ParameterizedTest
  @CsvSource({"price, rms", "district, error_rate", "'price,area', rms"})
  void aFileTrainsWithNoOtherOptionAndEvaluateGivesTheSameFigure(String target, String metric)
      throws IOException {
    List<String> lines = Files.readAllLines(HOUSES);
    Path train = Files.write(folder.resolve("train.csv"), lines.subList(0, 240));
    Path test =
        Files.write(
            folder.resolve("test.csv"),
            Stream.concat(Stream.of(lines.get(0)), lines.stream().skip(240)).toList());
    Path model = folder.resolve("model");
    Outcome trained =
        nn("train", train, "--target", target, "--test", test, "--json", "--out", model);
    assertThat(trained.number("test", metric))
        .isLessThan(0.6 * trained.number("baseline", "test", metric))
        .isEqualTo(nn("evaluate", model, test, "--json").number(metric));
    assertThat(trained.number("rows_per_second"))
        .isCloseTo(
            trained.number("rows", "train") * trained.number("epochs") / trained.number("seconds"),
            withinPercentage(0.01));
  }

  @Test
  void theSummaryGivesEachMetricBesideItsBaseline() {
    Outcome run =
        nn("train", Outcome.ROOT.resolve("examples/xor.yaml"), "--out", folder.resolve("xor.model"))
            .succeeded();
    assertThat(run.out())
        .containsPattern("error_rate +0 \\(0.5\\)")
        .contains("at the error goal", "commonest class", "xor.model");
    assertThat(run.err()).startsWith("Training 2-6-1 on 4 rows");
  }

  @Test
  void predictMatchesColumnsByNameAndCopiesThoseAskedFor() throws IOException {
    Path model = houseModel();
    List<String> clean =
        nn(
                "predict",
                model,
                write("a.csv", "id,area,rooms,age,district,garden\n007,100,3,,hills,no\n"),
                "--keep",
                "id")
            .succeeded()
            .out()
            .lines()
            .toList();
    assertThat(clean).hasSize(2).startsWith("price,id");
    assertThat(clean.get(1)).matches("\\d{6}\\.\\d+,007");
    assertThat(
            nn(
                    "predict",
                    model,
                    write(
                        "b.csv",
                        "Garden;extra;DISTRICT;age;rooms;area;id\nno;1,234;hills;NA;3;100,0;007\n"),
                    "--keep",
                    "id")
                .out()
                .lines())
        .containsExactlyElementsOf(clean);
    assertThat(
            nn("predict", model, write("c.csv", "area,rooms,age,district,garden\n"))
                .succeeded()
                .out())
        .isEqualTo("price\n");
    assertThat(nn("predict", model, write("d.csv", "area,rooms,age,garden\n1,2,3,no\n")).refusal())
        .contains("d.csv has no column 'district'");
    assertThat(
            nn(
                    "predict",
                    model,
                    write("e.csv", "area,rooms,age,district,garden\nbig,2,3,hills,no\n"))
                .refusal())
        .contains("e.csv, row 2, column 'area': 'big'");
  }

  @Test
  void anUnseenCategoryKeepsItsRowAndWarnsOnce() throws IOException {
    Outcome run =
        nn(
                "predict",
                houseModel(),
                write(
                    "new.csv",
                    "area,rooms,age,district,garden\n" + "90,3,5,moon,no\n".repeat(9000)))
            .succeeded();
    assertThat(run.out()).hasLineCount(9001);
    assertThat(run.err()).hasLineCount(1).contains("'district'", "9000 rows");
  }

  @Test
  void textThatASpreadsheetWouldRunStaysTextInAnyLocale() throws IOException {
    Path data = write("data.csv", "x,@y,note\n" + "0,=1+1,+cmd\n1,-1,-\n".repeat(10));
    Path model = folder.resolve("model");
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      assertThat(nn("train", data, "--target", "@y", "--out", model).succeeded().out())
          .contains("(0.6931)");
      List<String> lines =
          nn("predict", model, data, "--keep", "note").succeeded().out().lines().toList();
      assertThat(lines.get(0)).isEqualTo("'@y,p(-1),p(=1+1),note");
      assertThat(lines.get(1)).matches("'=1\\+1,[-\\d.E]+,[\\d.]+,'\\+cmd");
      assertThat(lines.get(2)).matches("-1,[\\d.]+,[-\\d.E]+,-");
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void aDivergedRunLeavesTheOldModelIntact() throws IOException {
    Path model = houseModel();
    byte[] good = Files.readAllBytes(model);
    Path squares =
        write(
            "squares.csv",
            "x,y\n"
                + IntStream.range(0, 50).mapToObj(x -> x + "," + x * x + "\n").collect(joining()));
    assertThat(
            nn(
                    "train",
                    squares,
                    "--target",
                    "y",
                    "--set",
                    "network.activation=relu",
                    "--set",
                    "training.trainer={type: backprop, learning-rate: 1000}",
                    "--out",
                    model)
                .refusal())
        .contains("diverged in epoch 1", "learning-rate");
    assertThat(model).hasBinaryContent(good);
  }

  @Test
  void outNeverReplacesAnInputAnotherKindOfFileOrAFolder() throws IOException {
    Path data = Files.copy(HOUSES, folder.resolve("houses.csv"));
    for (Path out :
        List.of(data, write("notes.txt", "mine"), folder, folder.resolve("absent/model"))) {
      assertThat(nn("train", data, "--target", "price", "--out", out).refusal())
          .contains(out.toString())
          .doesNotContain("Training");
    }
    assertThat(data).hasSameBinaryContentAs(HOUSES);
  }

  @Test
  void aDamagedModelIsRefusedAsSuchByEveryCommand() throws IOException {
    Path model = houseModel();
    Files.write(model, Arrays.copyOf(Files.readAllBytes(model), 300));
    for (Outcome run :
        List.of(
            nn("predict", model, HOUSES), nn("evaluate", model, HOUSES), nn("inspect", model))) {
      assertThat(run.refusal()).contains("houses.model: the model file is damaged");
    }
  }

  @Test
  void inspectDescribesAModelOrTheColumnsOfAFile() {
    assertThat(nn("inspect", houseModel()).succeeded().out())
        .contains("regression of price", "10-16-8-1", "batch-size: 32")
        .containsPattern("district +text");
    assertThat(nn("inspect", HOUSES).succeeded().out())
        .startsWith("300 rows, 7 columns")
        .containsPattern("area +number +0 +35 to 220");
    assertThat(nn("inspect", HOUSES, "--json").json("columns", 5, "labels").toString())
        .contains("yes", "no");
  }

  @Test
  void aTraceAsJsonHoldsTheValuesBeforeAndAfterEachStep() {
    Outcome trace = nn("trace", Outcome.ROOT.resolve("examples/xor.yaml"), "--steps", 6, "--json");
    assertThat((List<?>) trace.json("steps")).hasSize(6);
    double correction =
        trace.number("learning_rate")
            * trace.number("steps", 0, "layers", 0, "gaps", 4)
            * trace.number("steps", 0, "inputs", 1);
    assertThat(trace.number("steps", 0, "layers", 0, "weights", 1, 4))
        .isCloseTo(trace.number("layers", 0, "weights", 1, 4) + correction, within(1e-15));
  }

  @Test
  void pluginsAreListedByKindNameAndOrigin() {
    assertThat(nn("plugins", "list").succeeded().out())
        .containsPattern("activation +sigmoid +built-in")
        .containsPattern("trainer +rprop")
        .containsPattern("dataset +csv");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          train                          | Missing required parameter: 'SOURCE'
          trian xor                      | The commands are train, predict
          train xor --seed one           | --seed
          train xor --threads 0          | at least 1
          train xor --set hidden         | give KEY=VALUE
          train xor --set network.hiden=3 | did you mean 'hidden'?
          train absent.yaml              | absent.yaml: there is no such file
          train xro                      | did you mean 'xor'?
          train ../examples/houses.csv   | name the column to predict with --target
          train xor --plugins absent.jar | absent.jar: there is no such file
          --plugins absent.jar plugins list | absent.jar: there is no such file
          predict absent.model xor       | absent.model: there is no such file
          predict pom.xml xor            | not a Backprop model
          trace xor --steps 0            | steps is 0
          """)
  void misuseGetsAPlainMessage(String arguments, String message) {
    assertThat(nn((Object[]) arguments.split(" ", -1)).refusal()).contains(message);
  }
}
