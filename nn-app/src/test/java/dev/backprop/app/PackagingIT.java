package dev.backprop.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library as other programs take it: on a class path, in a fat jar, and as named modules. */
class PackagingIT {
  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
  static final Path LIBRARIES = Path.of("target/lib").toAbsolutePath();

  @TempDir Path folder;

  /**
   * Unpacks the app and its libraries into one jar, joining services files or keeping the first.
   */
  private Outcome trainFromFatJar(boolean mergeServices) throws IOException {
    Map<String, ByteArrayOutputStream> entries = new LinkedHashMap<>();
    try (Stream<Path> libraries = Files.list(LIBRARIES)) {
      for (Path file :
          Stream.concat(Stream.of(Path.of("target/nn.jar")), libraries.sorted()).toList()) {
        try (JarFile jar = new JarFile(file.toFile())) {
          for (JarEntry entry : Collections.list(jar.entries())) {
            boolean service =
                entry.getName().startsWith("META-INF/services/") && !entry.isDirectory();
            if (!entries.containsKey(entry.getName()) || (service && mergeServices)) {
              jar.getInputStream(entry)
                  .transferTo(
                      entries.computeIfAbsent(
                          entry.getName(), name -> new ByteArrayOutputStream()));
            }
          }
        }
      }
    }
    try (JarOutputStream out =
        new JarOutputStream(Files.newOutputStream(folder.resolve("fat.jar")))) {
      for (Map.Entry<String, ByteArrayOutputStream> entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        entry.getValue().writeTo(out);
      }
    }
    return Outcome.process(
        folder,
        Map.of(),
        JAVA,
        "-jar",
        "fat.jar",
        "train",
        Outcome.ROOT.resolve("examples/henon.yaml"),
        "--json");
  }

  @Test
  void aNamedModuleProvidesAPluginAndTrainsOnVectorKernels() throws IOException {
    Path sources = Files.createDirectories(folder.resolve("src/host"));
    Files.writeString(
        sources.resolveSibling("module-info.java"),
        """
        module host {
          requires dev.backprop.api;
          requires dev.backprop.core;

          exports host;
          provides dev.backprop.api.TransferFunction with host.Softsign;
        }
        """);
    Files.writeString(
        sources.resolve("Softsign.java"),
        """
        package host;
        import dev.backprop.core.*;
        public final class Softsign implements dev.backprop.api.TransferFunction {
          public String name() { return "softsign"; }
          public double apply(double x) { return x / (1 + Math.abs(x)); }
          public double derivative(double x) { return Math.pow(1 + Math.abs(x), -2); }
          public static void main(String[] args) {
            try (Backprop backprop = Backprop.builder().kernels(Kernels.VECTOR).build()) {
              TrainingResult result = backprop.train(Pipeline.parse("data: xor").hidden(6).activation("softsign").epochs(200));
              result.model().save(java.io.OutputStream.nullOutputStream());
              System.out.print(result.train().metric("error_rate") + " " + result.vectorShare());
            } catch (java.io.IOException e) {
              throw new java.io.UncheckedIOException(e);
            }
          }
        }
        """);
    Outcome.process(
            folder,
            Map.of(),
            JAVA.resolveSibling("javac"),
            "-p",
            LIBRARIES,
            "-d",
            "out",
            "src/module-info.java",
            "src/host/Softsign.java")
        .succeeded();
    assertThat(
            Outcome.process(
                    folder,
                    Map.of(),
                    JAVA,
                    "--add-modules",
                    "jdk.incubator.vector,ALL-MODULE-PATH,jdk.management,java.compiler",
                    "-p",
                    LIBRARIES + ":out",
                    "-m",
                    "host/host.Softsign")
                .succeeded()
                .out())
        .endsWith("0.0 1.0");
  }

  @Test
  void aFatJarWithMergedServicesWorks() throws IOException {
    assertThat(trainFromFatJar(true).number("test", "rms")).isLessThan(0.02);
  }

  @Test
  void aFatJarThatLostServicesSaysWhatWasFoundAndWhy() throws IOException {
    assertThat(trainFromFatJar(false).refusal())
        .contains("'henon'", "the choices are xor", "merge the service files");
  }
}
