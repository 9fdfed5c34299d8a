package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.InputException;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginJarTest {
  private static final Pipeline XOR = Pipeline.of("xor").hidden(6).epochs(300);

  private static final String SINE =
      """
      import dev.backprop.api.*;
      public final class Wavy extends PluginFactory<TransferFunction, Wavy.Options> {
        public record Options(@Option(help = "The frequency", defaultValue = "1") double k) {}
        public Wavy() { super("wavy", "sin(kx)", TransferFunction.class, Options.class); }
        public TransferFunction create(Options options) {
          return new TransferFunction() {
            public String name() { return "wavy"; }
            public double apply(double x) { return Math.sin(options.k() * x); }
            public double derivative(double x) { return options.k() * Math.cos(options.k() * x); }
          };
        }
      }
      """;

  @TempDir Path folder;

  private Jars softsign(String source) throws IOException {
    return new Jars(folder).source("Softsign", source).lists(TransferFunction.class, "Softsign");
  }

  private static Backprop with(Path... plugins) {
    Backprop.Builder builder = Backprop.builder();
    Stream.of(plugins).forEach(builder::plugins);
    return builder.build();
  }

  @ParameterizedTest
  @CsvSource({"xor, sigmoid", "xor, my-softsign", "henon, sigmoid", "henon, my-softsign"})
  void swappingAPluginChangesOnlyThePipeline(String data, String activation) throws IOException {
    softsign(Jars.SOFTSIGN).build(folder.resolve("softsign.jar"));
    Path pipeline =
        Fixtures.write(
            folder,
            "run.yaml",
            """
            plugins: [softsign.jar]
            data: %s
            network: {hidden: [8], activation: %s}
            training:
              trainer: {type: backprop, learning-rate: 0.05}
              stop: {epochs: 20000, error: 0.05}
            """
                .formatted(data, activation));
    try (Backprop backprop = Backprop.create()) {
      TrainingResult result = backprop.train(Pipeline.read(pipeline));
      assertThat(result.model().functions().get(0)).isEqualTo(activation);
      assertThat(result.train().metric("rms")).isLessThan(0.05);
    }
  }

  @Test
  void aJarIsListedWithItsOriginAndVersionEvenIfNamedTwice() throws IOException {
    Path jar =
        softsign(Jars.SOFTSIGN)
            .manifest("Implementation-Version: 2.5")
            .build(folder.resolve("softsign.jar"));
    try (Backprop backprop = with(jar, folder)) {
      assertThat(backprop.plugins())
          .contains(
              new PluginInfo(
                  PluginKind.ACTIVATION, "my-softsign", "", jar.toString(), "2.5", List.of()));
    }
  }

  @Test
  void anOpaqueActivationIsSavedWithItsOptionsAndKnownAgain() throws IOException {
    Path jar =
        new Jars(folder)
            .source("Wavy", SINE)
            .lists(PluginFactory.class, "Wavy")
            .build(folder.resolve("wavy.jar"));
    Path impostor =
        new Jars(folder)
            .source("Wavy", SINE.replace("Math.sin(", "Math.tanh("))
            .lists(PluginFactory.class, "Wavy")
            .build(folder.resolve("other/wavy.jar"));
    Path file = folder.resolve("wavy.model");
    double[] expected;
    try (Backprop backprop = Backprop.create()) {
      Model model =
          backprop
              .train(XOR.with("plugins", jar).set("network.activation={type: wavy, k: 3}"))
              .model();
      model.save(file);
      expected = model.predict(new double[] {0.3, 0.9});
    }
    try (Backprop same = with(jar);
        Backprop different = with(impostor)) {
      assertThat(same.load(file).predict(new double[] {0.3, 0.9})).isEqualTo(expected);
      assertThatThrownBy(() -> Model.load(file))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("needs the activation plugin 'wavy'");
      assertThatThrownBy(() -> different.load(file))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("'wavy'")
          .hasMessageContaining("does not match");
    }
  }

  @Test
  void aWrongDerivativeIsRefusedBeforeTraining() {
    TransferFunction wrong =
        new Fixtures.Opaque("wrong", Math::tanh, x -> Math.pow(1 - Math.tanh(x), 2));
    assertThatThrownBy(() -> Fixtures.BACKPROP.prepare(XOR.with("network.activation", wrong)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(
            "'wrong'", "x = 0.53", "gives 0.264833", "finite differences give 0.764405");
  }

  @Test
  @Tag("slow")
  void aBadJarIsNamedWhileTheGoodOneWorksAndNoHandlesPileUp() throws IOException {
    Path plugins = folder.resolve("plugins");
    softsign(Jars.SOFTSIGN).build(plugins.resolve("good.jar"));
    new Jars(folder)
        .lists(TransferFunction.class, "com.example.Absent")
        .build(plugins.resolve("bad.jar"));
    Fixtures.write(plugins, "cut.jar", "not a jar");
    try (Backprop backprop = with(plugins)) {
      assertThat(backprop.pluginProblems())
          .hasSize(2)
          .anyMatch(
              problem -> problem.contains("bad.jar") && problem.contains("com.example.Absent"))
          .anyMatch(problem -> problem.contains("cut.jar"));
      assertThat(backprop.train(XOR.activation("my-softsign")).train().metric("error_rate"))
          .isZero();
      assertThatThrownBy(() -> backprop.train(XOR.activation("absent")))
          .hasMessageContaining("bad.jar");
    }
    long before = openFiles();
    // Holding them keeps the garbage collector from closing what close() forgot.
    List<Backprop> closed = new ArrayList<>();
    for (int time = 0; time < 200; time++) {
      try (Backprop backprop = with(plugins)) {
        closed.add(backprop);
      }
    }
    assertThat(openFiles()).isLessThan(before + closed.size() / 10);
  }

  private static long openFiles() {
    return ((com.sun.management.UnixOperatingSystemMXBean)
            java.lang.management.ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  @Test
  void twoPluginsWithOneNameAreAnErrorNamingBoth() throws IOException {
    Path jar =
        softsign(Jars.SOFTSIGN.replace("my-softsign", "Sigmoid")).build(folder.resolve("mine.jar"));
    assertThatThrownBy(() -> with(jar))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("built-in", "mine.jar")
        .hasMessageNotContaining("Guice");
  }

  @Test
  void aJarForANewerVersionIsRefusedNamingBoth() throws IOException {
    try (Backprop backprop =
        with(
            softsign(Jars.SOFTSIGN)
                .manifest("Backprop-Version: 99.1.0")
                .build(folder.resolve("new.jar")))) {
      assertThatThrownBy(() -> backprop.train(XOR.activation("my-softsign")))
          .hasMessageContainingAll("new.jar", "99.1.0", Backprop.version());
    }
  }

  @Test
  void anExceptionInAPluginNamesItAndKeepsTheCause() throws IOException {
    String failing =
        Jars.SOFTSIGN.replace(
            "public double derivative(double x) {",
            "int calls; public double derivative(double x) { if (++calls > 500) throw new"
                + " IllegalStateException(\"worn out\");");
    try (Backprop backprop = with(softsign(failing).build(folder.resolve("frail.jar")))) {
      assertThatThrownBy(() -> backprop.train(XOR.activation("my-softsign")))
          .isInstanceOf(PluginException.class)
          .hasMessageContainingAll("'my-softsign'", "frail.jar")
          .cause()
          .hasMessage("worn out");
    }
  }

  @Test
  void aPluginSeesItsOwnJacksonAndNoneOfTheHostsLibraries() throws IOException {
    Path jackson =
        new Jars(folder)
            .source(
                "TokenStreamFactory",
                """
                package tools.jackson.core;
                public final class TokenStreamFactory { public static String edition() { return "private-jackson"; } }
                """)
            .build(folder.resolve("plugins/mine/jackson-core-0.1.jar"));
    softsign(
            Jars.SOFTSIGN.replace(
                "return \"my-softsign\";",
                """
                try {
                  Class.forName("com.google.inject.Guice");
                  return "sees-guice";
                } catch (ClassNotFoundException expected) {
                  return tools.jackson.core.TokenStreamFactory.edition();
                }
                """))
        .against(jackson)
        .build(folder.resolve("plugins/mine/plugin.jar"));
    try (Backprop backprop = with(folder.resolve("plugins"))) {
      Path file = folder.resolve("xor.model");
      backprop.train(XOR.activation("private-jackson")).model().save(file);
      assertThat(backprop.load(file).predict(Map.of("a", 1, "b", 0)).label()).isEqualTo("1");
    }
  }
}
