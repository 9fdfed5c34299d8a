package dev.backprop.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.core.PluginKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows what {@code nn plugins new} tells a user to do, with the real Maven. */
class PluginProjectIT {
  @TempDir Path scratch;

  private static Outcome nn(Path folder, Object... arguments) {
    return Outcome.process(
        folder,
        Map.of("HOME", folder.toString()),
        Stream.concat(Stream.of(Installed.NN), Stream.of(arguments)).toArray());
  }

  @Test
  void everyKindBuildsPassesItsCheckAndTrains() throws IOException {
    Path folder = Files.createDirectory(scratch.resolve("my plugins"));
    Path installed = Files.createDirectories(folder.resolve(".backprop/plugins"));
    for (PluginKind kind : PluginKind.values()) {
      String name = "my-" + kind;
      nn(folder, "plugins", "new", kind, name).succeeded();
      assertThat(
              Outcome.process(folder.resolve(name), Outcome.QUICK_MAVEN, "mvn", "-B", "package")
                  .succeeded()
                  .out())
          .containsPattern("Tests run: [1-9]")
          // Maven also warns of a mirror that lacks an index, which is no fault of the project's.
          .doesNotContainPattern("\\[WARNING](?! Could not transfer metadata)");
      assertThat(nn(folder, "plugins", "check", name).succeeded().out())
          .startsWith(kind + " " + name);
      assertThat(nn(folder, "train", name + "/pipeline.yaml", "--json").number("epochs"))
          .isPositive();
      Files.copy(
          folder.resolve(name + "/target/" + name + ".jar"), installed.resolve(name + ".jar"));
    }
    assertThat(nn(folder, "plugins", "list").succeeded().out())
        .containsPattern("trainer +my-trainer +.*/.backprop/plugins/my-trainer.jar +1.0.0");
    Outcome together =
        nn(
            folder,
            "train",
            "my-dataset",
            "--set",
            "network.activation=my-activation",
            "--set",
            "metrics=my-metric",
            "--set",
            "training.trainer=my-trainer",
            "--set",
            "listeners=my-listener",
            "--json");
    assertThat(together.number("test", "my-metric"))
        .isLessThan(together.number("baseline", "test", "my-metric") / 2);
    assertThat(together.err()).contains("my-listener: epoch 100");
  }

  @Test
  void aNameThatIsTakenOrUnsafeIsRefused() throws IOException {
    Files.writeString(Files.createDirectory(scratch.resolve("mine")).resolve("notes"), "keep");
    assertThat(nn(scratch, "plugins", "new", "metric", "mine").refusal())
        .contains("exists already");
    assertThat(nn(scratch, "plugins", "new", "activation", "ReLU").refusal())
        .contains("already a plugin");
    assertThat(nn(scratch, "plugins", "new", "metric", "a\"; b").refusal())
        .contains("cannot name a plugin");
    assertThat(scratch.toFile().list()).containsExactly("mine");
  }
}
