package dev.backprop.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.FormulaFunction;
import dev.backprop.core.Backprop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class BuiltInsTest {
  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> everyBuiltInKeepsItsContract(@TempDir Path folder) throws IOException {
    Map<String, Map<String, ?>> required =
        Map.of(
            "activation formula",
            Map.of(
                "expression", "if(x < 0, a * x, x)", "constants", Map.of("a", 0.25), "learnt", "a"),
            "layer formula",
            Map.of("expression", "x + dense(swish(dense(x, 8)), units)"),
            "metric formula",
            Map.of("expression", "abs(output - target)"),
            "dataset arff",
            Map.of(
                "path",
                Files.writeString(
                    folder.resolve("data.arff"),
                    "@attribute a real\n@attribute b {x}\n@data\n1,x\n?,x\n")),
            "dataset ucr",
            Map.of("path", Files.writeString(folder.resolve("data.ts"), "@data\n1,2:a\n")),
            "dataset fann",
            Map.of("path", Files.writeString(folder.resolve("data.train"), "2 1 1\n0\n1\n1\n0\n")),
            "dataset xlsx",
            Map.of("path", workbook(folder.resolve("data.xlsx"))),
            "dataset csv",
            Map.of(
                "path",
                Files.writeString(folder.resolve("data.csv"), "a;b;c\n1,5;x;2026-01-31\n;y;\n"),
                "decimal",
                "comma"));
    try (Backprop backprop = Backprop.create()) {
      assertThat(backprop.plugins()).hasSizeGreaterThan(25);
      return backprop.plugins().stream()
          .flatMap(plugin ->
              PluginContract.of(
                  plugin.kind(),
                  plugin.name(),
                  required.getOrDefault(plugin.kind() + " " + plugin.name(), Map.of())));
    }
  }

  private static Path workbook(Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file);
        org.dhatim.fastexcel.Workbook workbook =
            new org.dhatim.fastexcel.Workbook(out, "test", "1.0")) {
      org.dhatim.fastexcel.Worksheet sheet = workbook.newWorksheet("data");
      sheet.value(0, 0, "a");
      sheet.value(1, 0, 1.5);
    }
    return file;
  }

  @Test
  void aBreachFailsItsTest() {
    DynamicTest extremes =
        PluginContract.of(new FormulaFunction("steep", "exp(x)"))
            .filter(test -> test.getDisplayName().contains("extremes"))
            .findFirst()
            .orElseThrow();
    assertThatThrownBy(extremes.getExecutable()::execute)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("x = 750");
  }
}
