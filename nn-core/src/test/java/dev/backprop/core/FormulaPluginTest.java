package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.TransferFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Formulas in pipelines, and plugins given as source. */
@Tag("slow")
class FormulaPluginTest {
  private static final Pipeline WAVE = Pipeline.of("wave").hidden(8, 5).epochs(30);

  @TempDir Path folder;

  @Test
  void aFormulaThatSpellsABuiltInTrainsToTheSameBitsOnTheVectorPath() {
    try (Backprop vector = Backprop.builder().kernels(Kernels.VECTOR).build()) {
      TrainingResult spelt =
          vector.train(
              WAVE.set("network.activation={type: formula, expression: 'x / (1 + exp(-x))'}"));
      assertThat(spelt.vectorShare()).isOne();
      assertThat(Fixtures.parameters(spelt.model()))
          .isEqualTo(Fixtures.parameters(WAVE.activation("swish")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"adam", "rprop", "backprop"})
  void aLearntConstantIsFoundAndSaved(String trainer) throws IOException {
    double[] x = IntStream.range(-20, 21).mapToDouble(step -> step / 10.0).toArray();
    Table bent =
        Table.builder()
            .numbers("x", x)
            .numbers(
                "y", DoubleStream.of(x).map(value -> value < 0 ? 0.6 * value : value).toArray())
            .build();
    Model model =
        Fixtures.train(
            Fixtures.literal(Pipeline.of(bent))
                .target("y")
                .hidden()
                .with("training.trainer", trainer)
                .epochs(3000)
                .set("network.weights=[[[1]]]")
                .set(
                    "network.output={type: formula, expression: 'if(x < 0, a * x, x)', constants:"
                        + " {a: 0.25}, learnt: a}"));
    model.save(folder.resolve("model"));
    assertThat(Model.load(folder.resolve("model")).layers().get(0).constants().get("a"))
        .isCloseTo(0.6, within(0.01));
  }

  @Test
  void aSyntaxErrorHasItsLineAndColumn() {
    assertThatThrownBy(() ->
            Fixtures.train(
                Pipeline.parse(
                    """
                    data: xor
                    network:
                      activation: {type: formula, expression: "x * tanh(x"}
                    """)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("line 3", "column 11 of the formula", "x * tanh(x\n");
  }

  @Test
  void theDeepestFormulaStillRunsOnBothPaths() {
    String deep = "log1p(abs(".repeat(99) + "x" + "))".repeat(99);
    Pipeline pipeline =
        WAVE.hidden(3)
            .with("network.activation", Map.of("type", "formula", "expression", deep))
            .with("precision", "float64")
            .epochs(1);
    try (Backprop vector = Backprop.builder().kernels(Kernels.VECTOR).build()) {
      assertThat(Fixtures.parameters(vector.train(pipeline).model()))
          .isEqualTo(Fixtures.parameters(pipeline));
    }
  }

  @Test
  void aModelOutlivesTheJarOfItsFormula() throws IOException {
    Path jar =
        new Jars(folder)
            .source(
                "Mish",
                """
                public final class Mish extends dev.backprop.api.FormulaFunction {
                  public Mish() { super("mish", "x * tanh(softplus(x))"); }
                }
                """)
            .lists(TransferFunction.class, "Mish")
            .build(folder.resolve("mish.jar"));
    double[][] x = Fixtures.random(1, 20, 1);
    double[][] expected;
    try (Backprop backprop = Backprop.create()) {
      Model model = backprop.train(WAVE.with("plugins", jar).activation("mish")).model();
      model.save(folder.resolve("model"));
      expected = model.predict(x);
    }
    Files.delete(jar);
    assertThat(Model.load(folder.resolve("model")).predict(x)).isEqualTo(expected);
  }

  @Test
  void aSourceFileNeedsNoBuildAndNoServicesFile() {
    Path source =
        Fixtures.write(
            folder,
            "my plugins.java",
            "\uFEFF"
                + Jars.SOFTSIGN
                + """
                class Cubed extends dev.backprop.api.FormulaLoss { Cubed() { super("cubed", "abs(output - target)^3"); } }
                """);
    try (Backprop backprop = Backprop.builder().plugins(source).build()) {
      assertThat(
              Fixtures.parameters(
                  backprop
                      .train(WAVE.activation("my-softsign").with("training.loss", "cubed"))
                      .model()))
          .isEqualTo(
              Fixtures.parameters(
                  WAVE.with("network.activation", Fixtures.Opaque.SOFTSIGN)
                      .set("training.loss={type: formula, expression: abs(output - target)^3}")));
    }
    assertThat(folder.toFile().list()).containsExactly("my plugins.java");
  }

  @Test
  void aSourceFileThatDoesNotCompileIsToldByLine() {
    try (Backprop backprop =
        Backprop.builder()
            .plugins(
                Fixtures.write(folder, "Softsign.java", Jars.SOFTSIGN.replace("x / (1", "y / (1")))
            .build()) {
      assertThatThrownBy(() -> backprop.train(WAVE.activation("my-softsign")))
          .hasMessageContainingAll("Softsign.java does not compile", "line 3", "variable y");
    }
  }

  @Test
  void closingReleasesTheLoaders() throws IOException {
    Path jar =
        new Jars(folder)
            .source("Softsign", Jars.SOFTSIGN)
            .lists(TransferFunction.class, "Softsign")
            .build(folder.resolve("softsign.jar"));
    java.lang.ref.WeakReference<ClassLoader> loader = useAndClose(jar);
    for (int attempt = 0; attempt < 100 && loader.get() != null; attempt++) {
      System.gc();
    }
    assertThat(loader.get()).isNull();
  }

  private static java.lang.ref.WeakReference<ClassLoader> useAndClose(Path jar) {
    try (Backprop backprop = Backprop.builder().plugins(jar).kernels(Kernels.PLAIN).build()) {
      backprop
          .train(WAVE.activation("my-softsign").with("training.trainer", "backprop"))
          .model()
          .predict(new double[] {0.5});
      return new java.lang.ref.WeakReference<>(
          backprop.plugin(TransferFunction.class, "my-softsign").getClass().getClassLoader());
    }
  }
}
