package dev.backprop.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the examples in the docs, page by page, in a folder that stands in for a checkout.
 *
 * <p>A block marked {@code title="NAME"} is saved as that file. A block of {@code sh} is run, and
 * the blocks of {@code java} without a title are joined into one main method and run. A block of
 * {@code console} is left to the reader; those build, test or benchmark the project itself, or
 * start a server. A block of {@code bash} needs Spark, and nn-spark's tests run it.
 */
class DocsIT {
  private static final Pattern BLOCK =
      Pattern.compile(
          "^```(\\w*)(?: title=\"([^\"]+)\")?\\n(.*?)^```$", Pattern.MULTILINE | Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]+)");

  @TempDir Path folder;

  static Stream<String> pages() {
    return Stream.concat(
        Stream.of("README.md"),
        Stream.of(Outcome.ROOT.resolve("docs").toFile().list())
            .filter(name -> name.endsWith(".md"))
            .sorted()
            .map(name -> "docs/" + name));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesRunAndLinksLeadSomewhere(String page) throws IOException {
    Path file = Outcome.ROOT.resolve(page);
    String text = Files.readString(file);
    LINK.matcher(text)
        .results()
        .forEach(link -> assertThat(file.resolveSibling(link.group(1))).exists());

    Outcome.process(folder, Map.of(), "cp", "-R", Outcome.ROOT.resolve("examples"), ".")
        .succeeded();
    Files.createSymbolicLink(folder.resolve("nn"), Installed.NN);
    StringBuilder java = new StringBuilder();
    for (Matcher block = BLOCK.matcher(text); block.find(); ) {
      if (block.group(2) != null) {
        Path saved = folder.resolve(block.group(2));
        Files.createDirectories(saved.getParent());
        Files.writeString(saved, block.group(3));
      } else if (block.group(1).equals("sh")) {
        Outcome.process(folder, Outcome.QUICK_MAVEN, "sh", "-exc", block.group(3)).succeeded();
      } else if (block.group(1).equals("java")) {
        java.append(block.group(3));
      } else {
        assertThat(block.group(1))
            .as("a block that nothing runs:\n" + block.group(3))
            .isIn("console", "text", "xml", "bash");
      }
    }
    if (!java.isEmpty()) {
      Files.writeString(
          folder.resolve("Examples.java"),
          """
          import dev.backprop.api.*;
          import dev.backprop.core.*;
          import java.nio.file.*;
          import java.util.*;
          class Examples { public static void main(String[] args) throws Exception {
          %s}}
          """
              .formatted(java));
      Outcome.process(
              folder,
              Map.of(),
              PackagingIT.JAVA,
              "-ea",
              "--add-modules=jdk.incubator.vector",
              "-XX:+UseParallelGC",
              "-cp",
              PackagingIT.LIBRARIES + "/*",
              "Examples.java")
          .succeeded();
    }
  }
}
