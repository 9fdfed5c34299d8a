package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.io.Resources;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.jr.ob.JSON;

class ModelTest {
  private static final Table PETS =
      Table.builder()
          .numbers("Weight (kg)", 4, 30, 5, Double.NaN, 28, 3.5, 35, 0.1, 0.2, 0.15)
          .text(
              "coat", "short", "long", "long", "short", "", "short", "long", "none", "none", "none")
          .dates("born", 19000, 19100, 19200, 19300, 19400, 19500, 19600, 19700, 19800, 19900)
          .text(
              "pet",
              "cat",
              "dog",
              "cat",
              "dog",
              "dog",
              "cat",
              "dog",
              "\"fish\"",
              "\"fish\"",
              "\"fish\"")
          .build();

  private static final Map<String, Object> CAT =
      Map.of(
          "weight_(KG) ",
          "4.2",
          "coat",
          "short",
          "born",
          LocalDate.of(2022, 6, 1),
          "owner",
          "ignored");

  @TempDir Path folder;

  private static Model pets(String precision) {
    return Fixtures.train(
        Pipeline.of(PETS)
            .target("pet")
            .split(0, 0)
            .hidden(6)
            .with("precision", precision)
            .epochs(200));
  }

  private static byte[] bytes(Model model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    model.save(out);
    return out.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"float32", "float64"})
  void theFileAloneGivesTheSamePredictions(String precision) throws IOException {
    Model model = pets(precision);
    Path file = folder.resolve("pets.model");
    model.save(file);
    assertThat(model.predict(CAT).label()).isEqualTo("cat");
    for (Model loaded :
        List.of(Model.load(file), Model.load(new ByteArrayInputStream(bytes(model))))) {
      assertThat(loaded.predict(CAT).probabilities()).isEqualTo(model.predict(CAT).probabilities());
      assertThat(bytes(loaded)).isEqualTo(bytes(model));
    }
    assertThat(folder.toFile().list()).containsExactly("pets.model");
  }

  /** The answers are those that the release which wrote the files gave. */
  @Test
  void filesOfFormatVersionOneKeepOpening() {
    Map<String, Object> house =
        Map.of(
            "area",
            100,
            "rooms",
            3,
            "district",
            "hills",
            "garden",
            "no",
            "price",
            250_000,
            "age",
            "");
    Model prices = Model.load(getClass().getResourceAsStream("version-1-regression.model"));
    assertThat(prices.predict(house).value()).isCloseTo(219598.25, withinPercentage(1e-3));
    Model gardens = Model.load(getClass().getResourceAsStream("version-1-classes.model"));
    assertThat(gardens.predict(house).probabilities().get("yes"))
        .isCloseTo(0.53873663244245, within(1e-12));
    assertThat(gardens.layers().get(0).constants()).containsOnlyKeys("a");
  }

  @Test
  void filesOfFormatVersionTwoKeepOpening() {
    Prediction price =
        Model.load(getClass().getResourceAsStream("version-2-blend.model"))
            .predict(
                Map.of("area", 80, "rooms", 3, "age", 20, "district", "hills", "garden", "no"));
    assertThat(price.value()).isCloseTo(189069.72, withinPercentage(1e-3));
    assertThat(price.interval(0.9).high()).isCloseTo(218221.19, withinPercentage(1e-3));
    Model series = Model.load(getClass().getResourceAsStream("version-2-series.model"));
    assertThat(series.forecast().steps(2).number(1, 1)).isCloseTo(0.4270262747, within(1e-9));
    Map<String, Object> signal = new HashMap<>();
    for (int sample = 1; sample <= 32; sample++) {
      signal.put("t" + sample, sample % 11);
    }
    Model signals = Model.load(getClass().getResourceAsStream("version-2-signals.model"));
    assertThat(signals.predict(signal).probabilities().get("sine"))
        .isCloseTo(2.6489e-29, withinPercentage(1));
  }

  @Test
  void aModelOfVersionThreeOpensAndIsWrittenAgainWithTheSameKeys() throws IOException {
    byte[] stored = Resources.toByteArray(getClass().getResource("version-3.model"));
    Model model = Model.load(new ByteArrayInputStream(stored));
    assertThat(model.predict(Map.of("born", "3/4/55", "size", "2,500 kg", "town", "a")).value())
        .isCloseTo(8.7822015, within(1e-5));
    ByteArrayOutputStream again = new ByteArrayOutputStream();
    model.save(again);
    assertThat(description(again.toByteArray())).isEqualTo(description(stored));
  }

  /** It follows the magic word, the version and its own length. */
  private static Map<String, Object> description(byte[] file) {
    int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(13);
    return JSON.std.mapFrom(Arrays.copyOfRange(file, 17, 17 + length));
  }

  @Test
  void modelsOfVersionTwoReadValuesAsTheirTrainingDid() {
    Model workbook = Model.load(getClass().getResourceAsStream("version-2-workbook.model"));
    assertThat(workbook.predict(Map.of("took", "36:00:00", "born", "1/20/68")).value())
        .isEqualTo(
            workbook.predict(Map.of("took", 1.5, "born", LocalDate.of(2068, 1, 20))).value());
    Model arff = Model.load(getClass().getResourceAsStream("version-2-arff.model"));
    assertThat(arff.predict(Map.of("c", "NA")).value()).isCloseTo(5, within(1e-4));
    assertThat(arff.predict(Map.of("c", "")).value()).isCloseTo(9, within(1e-4));
  }

  @Test
  void everyChangedByteAndEveryCutIsRefusedAsDamage() throws IOException {
    byte[] whole = bytes(pets("float32"));
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 0x10;
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
        assertThatThrownBy(() -> Model.load(new ByteArrayInputStream(damaged)))
            .isInstanceOf(InputException.class)
            .hasMessageContaining("damaged");
      }
    }
  }

  private static InputStream resealed(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, bytes.length - 4);
    ByteBuffer.wrap(bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(bytes.length - 4, (int) checksum.getValue());
    return new ByteArrayInputStream(bytes);
  }

  @Test
  void aNewerFormatIsRefusedAsSuch() throws IOException {
    byte[] bytes = bytes(pets("float32"));
    bytes[9] = 7;
    assertThatThrownBy(() -> Model.load(resealed(bytes)))
        .hasMessageContaining("format version 7")
        .hasMessageContaining("newer");
  }

  @ParameterizedTest
  @CsvSource({
    "\"units\":6, \"units\":7",
    "\"column\":1, \"column\":9",
    "\"source\":0, \"source\":8",
    "\"targets\", \"tArgets\""
  })
  void aSealedFileThatMakesNoSenseIsRefused(String part, String nonsense) throws IOException {
    String text = new String(bytes(pets("float32")), StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() ->
            Model.load(
                resealed(text.replace(part, nonsense).getBytes(StandardCharsets.ISO_8859_1))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("damaged");
  }

  @Test
  void savingReplacesAModelAndNothingElse() throws IOException {
    Model model = pets("float32");
    Path file = folder.resolve("pets.model");
    pets("float64").save(file);
    model.save(file);
    assertThat(file).hasBinaryContent(bytes(model));
    Path data = Fixtures.write(folder, "data.csv", "a,b\n");
    assertThatThrownBy(() -> model.save(data)).hasMessageContaining("is not a model");
    assertThatThrownBy(() -> model.save(folder)).hasMessageContaining("is a folder");
    assertThat(data).hasContent("a,b\n");
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNoOther() {
    Path file = Fixtures.write(folder, "old", "whole");
    assertThatThrownBy(() ->
            WholeFile.write(
                file,
                out -> {
                  out.write(1);
                  throw new IOException("disk full");
                }))
        .hasMessageContainingAll("old could not be written", "disk full");
    assertThat(file).hasContent("whole");
    assertThat(folder.toFile().list()).containsExactly("old");
  }

  @Test
  void newFilesNeverShareAName() {
    List<Path> files =
        IntStream.range(0, 16)
            .parallel()
            .mapToObj(number -> {
              try {
                return WholeFile.writeNew(folder, "run", ".model", out -> out.write(number));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            })
            .toList();
    IntStream.range(0, 16)
        .forEach(
            number -> assertThat(files.get(number)).hasBinaryContent(new byte[] {(byte) number}));
  }

  @Test
  void eightThreadsGetTheSerialResults() {
    double[][] x = Fixtures.random(1, 2000, 5);
    Model model = Fixtures.train(Pipeline.of(x, Fixtures.random(2, 2000, 3)).hidden(9).epochs(1));
    double[][] serial = Stream.of(x).map(model::predict).toArray(double[][]::new);
    List<CompletableFuture<double[][]>> threads =
        IntStream.range(0, 8)
            .mapToObj(thread ->
                CompletableFuture.supplyAsync(
                    () ->
                        thread % 2 == 0
                            ? model.predict(x)
                            : Stream.of(x).map(model::predict).toArray(double[][]::new),
                    task -> new Thread(task).start()))
            .toList();
    assertThat(threads).allSatisfy(thread -> assertThat(thread.join()).isEqualTo(serial));
    assertThat(x).isEqualTo(Fixtures.random(1, 2000, 5));
  }

  @Test
  void badValuesAreRefusedByName() {
    Model pets = pets("float32");
    assertThatThrownBy(() -> pets.predict(Map.of("coat", "long", "born", "")))
        .hasMessageContaining("no column 'Weight (kg)'");
    assertThatThrownBy(
            () -> pets.predict(Map.of("Weight (kg)", "1,500", "coat", "long", "born", "")))
        .hasMessageContaining("'Weight (kg)': '1,500' could be read two ways");
    assertThatThrownBy(() -> pets.predict(new double[3])).hasMessageContaining("named values");
    Model line = Fixtures.train(Pipeline.of(Fixtures.line(9, x -> x)).target("y").epochs(1));
    assertThatThrownBy(() -> line.predict(new double[2]))
        .hasMessageContaining("2 values, but the model takes 1");
    assertThatThrownBy(() -> line.predict(new double[] {Double.NEGATIVE_INFINITY}))
        .hasMessageContaining("'x': the value is infinite");
    assertThatThrownBy(() -> line.predict(new double[] {1e300}))
        .hasMessageContaining("far outside");
  }
}
