package dev.backprop.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive that users install. */
class ArchiveIT {
  @TempDir static Path folder;
  private final Path home = Installed.HOME;

  @Test
  void itTrainsPredictsFromAPipeAndExportsThroughALinkInAFolderWithASpace() throws IOException {
    Path work = Files.createDirectory(folder.resolve("my work"));
    Files.createSymbolicLink(work.resolve("nn"), home.resolve("bin/nn"));
    Outcome outcome =
        Outcome.process(
            work,
            Map.of("XDG_CACHE_HOME", folder.resolve("my cache").toString()),
            "sh",
            "-ec",
            """
            ./nn train "$0/examples/houses.yaml" --quiet > summary
            cat "$0/examples/houses.csv" | ./nn predict houses.model - > piped
            ./nn predict houses.model "$0/examples/houses.csv" | cmp - piped
            ./nn export houses.model --format onnx
            """,
            home);
    assertThat(outcome.succeeded().err()).isEmpty();
    assertThat(work.resolve("piped")).content().hasLineCount(301);
    assertThat(work.resolve("houses.onnx")).isNotEmptyFile();
  }

  @Test
  void bashCompletesCommandsAndOptions() {
    String script =
        ". completion/nn.bash; COMP_WORDS=(nn train --res); COMP_CWORD=2; COMP_LINE='nn train"
            + " --res'; _complete_nn; echo \"${COMPREPLY[@]}\"";
    assertThat(Outcome.process(home, Map.of(), "bash", "-c", script).out()).isEqualTo("--resume\n");
  }

  @Test
  void everyLibraryHasANotice() throws IOException {
    List<String> named =
        Pattern.compile("`([\\w.*-]+)`")
            .matcher(Files.readString(home.resolve("THIRD-PARTY.md")))
            .results()
            .map(name -> name.group(1).replace("*", ".*") + "-\\d.*\\.jar")
            .toList();
    assertThat(home.resolve("lib").toFile().list((parent, name) -> !name.startsWith("nn-")))
        .hasSizeGreaterThan(20)
        .allMatch(jar -> named.stream().anyMatch(jar::matches));
    assertThat(home.resolve("bin/nn.cmd")).content().contains("\r\n");
  }
}
