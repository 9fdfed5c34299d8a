package dev.backprop.export;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.Exporter;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.PluginInfo;
import dev.backprop.core.PluginKind;
import dev.backprop.testkit.PluginContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ExportTest {
  private static final Backprop BACKPROP = Backprop.create();
  private static final List<String> FORMATS = List.of("onnx", "c", "java");
  private static final int ROWS = 120;
  private static final String RANDOM_GRAPH =
      "../../nn-core/src/test/java/dev/backprop/core/RandomGraph.java";
  private static final String AWKWARD = "*/ \"x\" \\u000a ??/\n@body@ é猫";

  @TempDir Path folder;

  /** A model, its inputs for some rows, and what it should say of them. */
  record Case(Model model, Table inputs, Answers expected) {
    static Case of(Pipeline pipeline, Table rows) {
      Model model = BACKPROP.train(pipeline).model();
      return new Case(model, rows.select(model.neededInputs()), Answers.of(model.predict(rows)));
    }
  }

  private static double[] numbers(long seed) {
    return new Random(seed).doubles(ROWS, -2, 2).toArray();
  }

  private static String[] labels(long seed, String... choices) {
    return new Random(seed)
        .ints(ROWS, 0, choices.length)
        .mapToObj(i -> choices[i])
        .toArray(String[]::new);
  }

  /** Numbers with a large offset, gaps and a marker; a date; a constant; and awkward labels. */
  private static Table table(String... colours) {
    double[] a = numbers(1);
    return Table.builder()
        .numbers("constant", new double[ROWS])
        .numbers("v1", DoubleStream.of(a).map(x -> 1e9 + x).toArray())
        .numbers(
            "prediction",
            DoubleStream.of(numbers(2))
                .map(x -> x > 1.5 ? Double.NaN : x < -1.5 ? -200 : x)
                .toArray())
        .dates("day", DoubleStream.of(numbers(3)).map(x -> Math.rint(20_000 + 100 * x)).toArray())
        .text(AWKWARD, labels(4, colours))
        .text("size", labels(5, "1", "2", "3"))
        .numbers("y", DoubleStream.of(a).map(x -> 500 + 30 * Math.sin(x)).toArray())
        .numbers("z", numbers(6))
        .text("pet", labels(7, "cat", "007", AWKWARD))
        .text("flag", labels(8, "no", "yes"))
        .build();
  }

  private static Case tabular(String target, String... keys) {
    Pipeline pipeline =
        Pipeline.of(table("Red", "green", AWKWARD, "", "NA"))
            .target(target)
            .with(
                "ignore",
                Stream.of("y", "z", "pet", "flag").filter(name -> !target.contains(name)).toList())
            .with("missing", List.of(-200, "gone"));
    for (String key : keys) {
      pipeline = pipeline.set(key);
    }
    return Case.of(pipeline, table("red", " GREEN", AWKWARD, "", "n/a", "gone", "purple"));
  }

  private static Case plain(String target, String... keys) {
    return tabular(
        target,
        Stream.concat(
                Stream.of("network.hidden=[5, 3]", "training.stop.epochs=20"), Stream.of(keys))
            .toArray(String[]::new));
  }

  /** The test makes each window for itself, by the names of the model's inputs. */
  private static Case series() {
    double[] load = IntStream.range(0, ROWS).mapToDouble(t -> 9 + t / 20.0 + Math.sin(t)).toArray();
    Map<String, double[]> columns = Map.of("load", load, "heat", numbers(1));
    Table rows = Table.builder().numbers("load", load).numbers("heat", numbers(1)).build();
    Model model =
        BACKPROP
            .train(
                Pipeline.of(rows)
                    .target("load")
                    .set("series={window: 3, delay: 2, warp: log, inputs: [heat]}")
                    .hidden(6)
                    .epochs(20))
            .model();
    int span = 5;
    Table.Builder windows = Table.builder();
    for (Column input : model.neededInputs()) {
      Matcher name = Pattern.compile("(\\w+)\\[t(-\\d+)?]").matcher(input.name());
      assertThat(name.matches()).isTrue();
      int shift = name.group(2) == null ? 0 : Integer.parseInt(name.group(2));
      windows.numbers(
          input.name(), Arrays.copyOfRange(columns.get(name.group(1)), span + shift, ROWS + shift));
    }
    Answers all = Answers.of(model.predict(rows));
    return new Case(
        model,
        windows.build(),
        new Answers(
            all.numbers().subList(span, ROWS), all.labels().subList(span, ROWS), List.of()));
  }

  private static Table signals() {
    Table.Builder table = Table.builder().text("kind", labels(1, "a", "b"));
    for (int sample = 1; sample <= 11; sample++) {
      table.numbers(
          "s" + sample,
          DoubleStream.of(numbers(sample))
              .map(x -> Math.sin(99 * x) > 0 ? Double.NaN : x)
              .toArray());
    }
    return table.build();
  }

  private static Pipeline ofSignals(String transforms) {
    return Pipeline.of(signals())
        .target("kind")
        .set("signals.transform=" + transforms)
        .hidden(4)
        .epochs(5);
  }

  private static Case alongTime() {
    String members =
        Stream.concat(
                Stream.of("{type: convolution, size: 4, stride: 2}, pooling"),
                IntStream.range(0, 6)
                    .mapToObj(seed -> "{type: random-graph, seed: " + seed + ", portable: true}"))
            .map(layers -> "{network: {layers: [" + layers + "]}, training: {stop: {epochs: 2}}}")
            .collect(joining(", "));
    return Case.of(
        Pipeline.of(signals())
            .target("kind")
            .with("signals", true)
            .with("plugins", RANDOM_GRAPH)
            .set("blend=[" + members + "]"),
        signals());
  }

  static Stream<Arguments> cases() {
    Map<String, Supplier<Case>> cases = new LinkedHashMap<>();
    List<String> activations =
        BACKPROP.plugins().stream()
            .filter(plugin -> plugin.kind() == PluginKind.ACTIVATION)
            .map(PluginInfo::name)
            .filter(name -> !name.equals("softmax") && !name.equals("formula"))
            .toList();
    assertThat(activations).hasSizeGreaterThan(10);
    String everyOperator =
        "{type: formula, constants: {k: 0.3}, learnt: [k], expression: 'k * cos(x) + erf(x) + if(x"
            + " <= 0, expm1(x), log1p(x)) + min(x, 1) * sigmoid(x) - max(x, -1) / sqrt(1 +"
            + " abs(x)^3) + log(1 + x^2) + tanh(softplus(x)) * exp(-x^2) + if(x < 1, sin(x),"
            + " sin(1)) + floor(3 * x) / 9 + sign(x) / 9'}";
    for (String precision : List.of("precision=float32", "precision=float64")) {
      String members =
          Stream.concat(activations.stream(), Stream.of(everyOperator))
              .map(name ->
                  "{network: {hidden: [5, 3], activation: "
                      + name
                      + "}, training: {stop: {epochs: 20}}}")
              .collect(joining(", "));
      cases.put(
          "a network of each activation, " + precision,
          () -> tabular("y", "blend=[" + members + "]", precision));
      cases.put("two targets of classes, " + precision, () -> plain("pet,flag", precision));
    }
    cases.put("two quantities", () -> plain("y,z", "network.output=tanh"));
    cases.put("two classes in one unit", () -> plain("flag", "network.output=sigmoid"));
    cases.put(
        "a constant formula",
        () -> plain("y", "network.activation={type: formula, expression: '0.5'}"));
    cases.put(
        "folds with waves",
        () -> plain("pet", "split.folds=3", "network.embedding={}", "network.scaling=robust"));
    for (String head : List.of("quantiles", "gaussian", "gamma")) {
      cases.put(
          "folds of the head " + head, () -> plain("y", "split.folds=2", "network.head=" + head));
    }
    cases.put(
        "every built-in layer",
        () ->
            tabular(
                "pet",
                "training.stop.epochs=5",
                "network.layers=[categories, periodic, {type: dense, units: 6}, dropout,"
                    + " layer-norm, {type: gated, units: 5}, {type: residual, layers: [{type:"
                    + " dense, units: 3}]}, rms-norm]"));
    for (String precision : List.of("float32", "float64")) {
      String members =
          IntStream.range(0, 12)
              .mapToObj(seed ->
                  "{network: {layers: [{type: random-graph, seed: "
                      + seed
                      + ", portable: true}]}, training: {stop: {epochs: 2}}}")
              .collect(joining(", "));
      cases.put(
          "random graphs in " + precision,
          () ->
              tabular(
                  "z",
                  "plugins=" + RANDOM_GRAPH,
                  "blend=[" + members + "]",
                  "precision=" + precision));
    }
    cases.put("a series", ExportTest::series);
    cases.put("signals along time", ExportTest::alongTime);
    cases.put("signals with gaps", () -> Case.of(ofSignals("[]"), signals()));
    return cases.entrySet().stream()
        .flatMap(entry -> {
          Named<Case> made = Named.of(entry.getKey(), entry.getValue().get());
          return FORMATS.stream().map(format -> Arguments.of(format, made));
        });
  }

  private Path export(Model model, Object format, String name) throws IOException {
    model.export(BACKPROP.plugin(Exporter.class, format), folder.resolve(name));
    return folder.resolve(name);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anExportAgreesWithItsModel(String format, Case given) throws Exception {
    Path file = export(given.model(), format, "Net." + format);
    int labels = given.expected().labels().get(0).size();
    assertAgrees(
        given,
        switch (format) {
          case "onnx" -> Runtimes.onnx(file, given.inputs());
          case "java" -> Runtimes.java(file, "Net", given.inputs(), labels > 0);
          default ->
              Runtimes.c(file, given.inputs(), given.expected().numbers().get(0).size(), labels);
        });
  }

  private static void assertAgrees(Case given, Answers found) {
    double rounding = given.model().pipeline().get("precision").equals("float64") ? 1e-13 : 2e-6;
    assertThat(found.labels()).isEqualTo(given.expected().labels());
    for (int row = 0; row < found.numbers().size(); row++) {
      List<Double> expected = given.expected().numbers().get(row);
      assertThat(found.numbers().get(row))
          .zipSatisfy(
              expected,
              (is, due) ->
                  assertThat(is)
                      .isCloseTo(due, within(due.isNaN() ? 0 : rounding * (1 + Math.abs(due)))));
    }
  }

  @Test
  void aLargeModelFitsAClassFile() throws Exception {
    Case large = tabular("y", "network.hidden=[1000, 1000]", "training.stop.epochs=0");
    Path file = export(large.model(), Map.of("type", "java", "package-name", "a.b"), "Net.java");
    assertAgrees(large, Runtimes.java(file, "a.b.Net", large.inputs(), false));
  }

  @ParameterizedTest
  @CsvSource({"my-model, my_model", "class, class_model", "7, model_7"})
  void aFileOfAnyNameCompiles(String title, String name) throws Exception {
    Case small = plain("y");
    assertAgrees(
        small,
        Runtimes.java(export(small.model(), "java", title + ".java"), name, small.inputs(), false));
  }

  @Test
  void aClassThatCouldNotBeUsedIsRefused() {
    Model model = plain("y").model();
    assertThatThrownBy(() -> export(model, "java", "Math.java"))
        .hasMessageContaining("'Math' cannot name");
    assertThatThrownBy(
            () -> export(model, Map.of("type", "java", "package-name", "a.b"), "my-model.java"))
        .hasMessageContaining("'my-model' cannot name");
  }

  @Test
  void labelsMatchAsInTheModelOrAreFlagged() throws Exception {
    Pipeline pipeline =
        Pipeline.of(
                Table.builder()
                    .text("town", "New York,Aa,aa,07,Köln,2.5,".repeat(6).split(",", 37))
                    .numbers("y", IntStream.range(0, 37).mapToDouble(row -> row % 6).toArray())
                    .build())
            .target("y")
            .set("missing=[unknown]")
            .hidden(4)
            .epochs(50);
    List<String> everywhere =
        List.of("New york", "new york.", "Aa", "aa", "7", "7.0", "KÖLN", "2.5", "NA", "Unknown");
    List<String> inC = List.of(" nEW  yORK. ", "0007.00", "+2.50", "uNKNOWN");
    List<String> inJava = List.of("Ko\u0308ln", "７", "25e-1");
    List<String> nowhere = List.of("aA", "Paris", "70", "-7");
    List<String> texts = Stream.of(everywhere, inC, inJava, nowhere).flatMap(List::stream).toList();
    Case typed =
        Case.of(pipeline, Table.builder().text("town", texts.toArray(String[]::new)).build());
    Map<Integer, Answers> byMatches =
        Map.of(
            everywhere.size(),
            Runtimes.onnx(export(typed.model(), "onnx", "Net.onnx"), typed.inputs()),
            everywhere.size() + inC.size(),
            Runtimes.c(export(typed.model(), "c", "Net.c"), typed.inputs(), 1, 0),
            texts.size() - nowhere.size(),
            Runtimes.java(export(typed.model(), "java", "Net.java"), "Net", typed.inputs(), false));
    byMatches.forEach((matches, found) -> {
      for (int row = 0; row < texts.size(); row++) {
        assertThat(found.unseen().get(row))
            .as("%s among %d", texts.get(row), matches)
            .isEqualTo(row < matches ? 0 : 1);
        assertThat(found.numbers().get(row).get(0))
            .as(texts.get(row))
            .isCloseTo(
                typed.expected().numbers().get(row < matches ? row : texts.size() - 1).get(0),
                within(1e-5));
      }
    });
  }

  @ParameterizedTest
  @ValueSource(strings = {"onnx", "c", "java"})
  void pluginCodeIsRefusedByNameAndOnlyAnExportIsReplaced(String format) throws IOException {
    Model model = plain("y").model();
    export(model, format, "old");
    byte[] before = Files.readAllBytes(export(model, format, "old"));
    TransferFunction cube =
        new TransferFunction() {
          @Override
          public String name() {
            return "cube";
          }

          @Override
          public double apply(double x) {
            return x * x * x;
          }

          @Override
          public double derivative(double x) {
            return 3 * x * x;
          }
        };
    Map.of(
            "the transform 'spectrum'", ofSignals("[spectrum]"),
            "the activation 'cube'", ofSignals("[]").with("network.activation", cube))
        .forEach((part, pipeline) ->
            assertThatThrownBy(() -> export(BACKPROP.train(pipeline).model(), format, "old"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(format + " cannot express " + part));
    assertThat(folder.resolve("old")).hasBinaryContent(before);
    Files.writeString(folder.resolve("mine"), "int main;");
    assertThatThrownBy(() -> export(model, format, "mine")).hasMessageContaining("not replaced");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("old", "mine");
  }

  @TestFactory
  Stream<DynamicTest> eachKeepsTheContract() {
    return FORMATS.stream().flatMap(format -> PluginContract.of(PluginKind.EXPORTER, format));
  }
}
