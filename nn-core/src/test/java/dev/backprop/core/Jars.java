package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.api.Plugin;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds real plugin jars, with the JDK's own compiler and jar tool. */
final class Jars {
  static final String SOFTSIGN =
      """
      public final class Softsign implements dev.backprop.api.TransferFunction {
        public String name() { return "my-softsign"; }
        public double apply(double x) { return x / (1 + Math.abs(x)); }
        public double derivative(double x) { double d = 1 + Math.abs(x); return 1 / (d * d); }
      }
      """;

  private final Path work;
  private final List<String> sources = new ArrayList<>();
  private final List<String> classPath =
      new ArrayList<>(List.of(locationOf(Plugin.class).toString()));
  private final StringBuilder manifest = new StringBuilder();

  Jars(Path scratch) throws IOException {
    work = Files.createTempDirectory(scratch, ".jar");
    Files.createDirectories(work.resolve("classes/META-INF/services"));
  }

  static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  Jars source(String className, String source) {
    sources.add(Fixtures.write(work, className + ".java", source).toString());
    return this;
  }

  Jars lists(Class<?> service, String... classNames) {
    Fixtures.write(
        work, "classes/META-INF/services/" + service.getName(), String.join("\n", classNames));
    return this;
  }

  Jars against(Path library) {
    classPath.add(library.toString());
    return this;
  }

  Jars manifest(String line) {
    manifest.append(line).append('\n');
    return this;
  }

  Path build(Path jar) throws IOException {
    String classes = work.resolve("classes").toString();
    if (!sources.isEmpty()) {
      run(
          "javac",
          Stream.concat(
                  Stream.of(
                      "-proc:none",
                      "-cp",
                      String.join(File.pathSeparator, classPath),
                      "-d",
                      classes),
                  sources.stream())
              .toArray(String[]::new));
    }
    Files.createDirectories(jar.getParent());
    run(
        "jar",
        "--create",
        "--file",
        jar.toString(),
        "--manifest",
        Fixtures.write(work, "manifest", manifest.toString()).toString(),
        "-C",
        classes,
        ".");
    return jar;
  }

  static void run(String tool, String... arguments) {
    StringWriter log = new StringWriter();
    int status =
        ToolProvider.findFirst(tool)
            .orElseThrow()
            .run(new PrintWriter(log), new PrintWriter(log), arguments);
    assertThat(status).as(log.toString()).isZero();
  }
}
