package dev.backprop.app;

import static dev.backprop.app.Outcome.nn;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginToolsTest {
  private static final String SCALED =
      """
      import dev.backprop.api.*;
      public class Scaled extends PluginFactory<TransferFunction, Scaled.Options> {
        public record Options(@Option(help = "The steepness", above = 0) double steepNess) {}
        public Scaled() { super("scaled", "A steeper tanh", TransferFunction.class, Options.class); }
        public TransferFunction create(Options options) {
          double k = options.steepNess();
          return new TransferFunction() {
            public String name() { return "scaled"; }
            public double apply(double x) { return Math.tanh(k * x); }
            public double derivative(double x) { return 1 - apply(x) * apply(x); }
          };
        }
      }
      """;

  @TempDir Path folder;
  private Path scaled;

  @BeforeEach
  void writePlugin() throws IOException {
    scaled = Files.writeString(folder.resolve("Scaled.java"), SCALED);
  }

  @Test
  void describeShowsOptionsDefaultsAndASnippet() {
    assertThat(nn("plugins", "describe", "adam").succeeded().out())
        .containsPattern("batch-size +default 64")
        .contains("trainer: {type: adam, learning-rate: 0.001");
    assertThat(nn("plugins", "describe", "scaled", "--plugins", scaled).succeeded().out())
        .contains("Scaled.java", "A steeper tanh")
        .containsPattern("steep-ness +required +The steepness \\(a number above 0\\)");
    assertThat(nn("plugins", "describe", "adma").refusal()).contains("did you mean 'adam'?");
  }

  @Test
  @Tag("slow")
  void everySnippetWithoutAPlaceholderTrains() throws IOException {
    Files.writeString(folder.resolve("counts.csv"), "x,y\n0.5,3\n0.1,1\n0.9,12\n0.7,6\n0.3,2\n");
    List<String> forQuantities =
        List.of("r2", "pinball", "quantiles", "gaussian", "poisson", "gamma");
    for (Object listed : (List<?>) nn("plugins", "list", "--json").json("plugins")) {
      Map<?, ?> plugin = (Map<?, ?>) listed;
      String snippet = (String) plugin.get("snippet");
      if (!plugin.get("kind").equals("exporter") && !snippet.matches("(?s).*: [A-Z]{4,}.*")) {
        String data =
            snippet.startsWith("data")
                ? ""
                : forQuantities.contains((String) plugin.get("name"))
                    ? "data: counts.csv\ntarget: y\ntask: regression\n"
                    : snippet.startsWith("signals: true")
                        ? "data: {type: signals, rows: 40}\n"
                        : "data: xor\n";
        nn(
                "train",
                Files.writeString(folder.resolve("run.yaml"), data + snippet),
                "--set",
                "training.stop.epochs=1",
                "--out",
                folder.resolve("model"))
            .succeeded();
      }
    }
  }

  @Test
  void checkExitsWithTwoOnABreachOrWhatItCannotCheck() throws IOException {
    assertThat(nn("plugins", "check", scaled, "--option", "steep-ness=1").succeeded().out())
        .contains("ok    has the right derivative", "ok    has options that survive saving");
    Outcome wrong = nn("plugins", "check", folder, "--option", "steep-ness=2");
    assertThat(wrong.status()).isEqualTo(2);
    assertThat(wrong.out())
        .contains("FAIL  has the right derivative", "at x = 0.53", "1 rule is broken");
    assertThat(nn("plugins", "check", scaled))
        .matches(run -> run.status() == 2 && run.out().contains("--option steep-ness=VALUE"));
    assertThat(
            nn("plugins", "check", Files.writeString(folder.resolve("Broken.java"), "class {"))
                .refusal())
        .contains("does not compile", "line 1");
    assertThat(nn("plugins", "check", Files.createDirectory(folder.resolve("empty"))).refusal())
        .contains("no plugin");
  }

  @Test
  void theSchemaAcceptsWhatTrainingDoesAndNoMore() throws IOException {
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(nn("schema", "--plugins", scaled).succeeded().out());
    try (Stream<Path> examples = Files.list(Outcome.ROOT.resolve("examples"))) {
      for (Path example : examples.filter(file -> file.toString().endsWith(".yaml")).toList()) {
        assertThat(schema.validate(Files.readString(example), InputFormat.YAML))
            .as(example.toString())
            .isEmpty();
      }
    }
    for (String right :
        List.of(
            "network: {activation: [relu, {type: scaled, steep-ness: 2}], hidden: [2, 3]}",
            "training: {trainer: {batch-size: 8}, loss: huber}",
            "test: {path: a.csv, decimal: comma}")) {
      assertThat(schema.validate("data: a.csv\n" + right, InputFormat.YAML)).as(right).isEmpty();
    }
    for (String wrong :
        List.of(
            "sead: 1",
            "network: {activation: scaled}",
            "network: {activation: {type: scaled, steep-ness: 0}}",
            "network: {hidden: [0]}",
            "training: {loss: mae}",
            "training: {trainer: {type: rprop, batch-size: 8}}",
            "precision: float16",
            "listeners: [absent]")) {
      assertThat(schema.validate("data: a.csv\n" + wrong, InputFormat.YAML)).as(wrong).isNotEmpty();
    }
  }
}
