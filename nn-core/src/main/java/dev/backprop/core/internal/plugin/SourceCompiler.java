package dev.backprop.core.internal.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.slf4j.Logger;

/** Compiles one source file in memory, against what a plugin may see. */
final class SourceCompiler {
  private static final int SHOWN_ERRORS = 10;

  private SourceCompiler() {}

  /**
   * Returns the classes by name.
   *
   * @throws InputException with the compiler's errors
   */
  static Map<String, byte[]> compile(Path file, List<Path> libraries) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new InputException(
          file + ": this Java has no compiler; run on a JDK, or build the plugin as a jar");
    }
    String classPath =
        Stream.concat(
                Stream.of(Plugin.class, Logger.class).map(SourceCompiler::locationOf),
                libraries.stream())
            .map(Path::toString)
            .collect(joining(File.pathSeparator));
    Map<String, byte[]> classes = new TreeMap<>();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (JavaFileManager files =
        collecting(compiler.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8), classes)) {
      List<String> options = List.of("-proc:none", "-g", "-implicit:none", "-classpath", classPath);
      if (!compiler
          .getTask(Writer.nullWriter(), files, diagnostics, options, null, List.of(source(file)))
          .call()) {
        throw new InputException(
            file
                + " does not compile:"
                + diagnostics.getDiagnostics().stream()
                    .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                    .limit(SHOWN_ERRORS)
                    .map(error ->
                        "\n    line "
                            + error.getLineNumber()
                            + ": "
                            + error.getMessage(Locale.ROOT).replaceAll("\\s*\\R\\s*", "; "))
                    .collect(joining()));
      }
    }
    return classes;
  }

  private static JavaFileObject source(Path file) throws IOException {
    // The compiler rejects the byte-order mark that some editors save.
    String text = Files.readString(file).replaceFirst("^\uFEFF", "");
    return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      // As with the JDK's own source launcher, the file need not be named after its class.
      @Override
      public boolean isNameCompatible(String simpleName, Kind wanted) {
        return !simpleName.endsWith("-info");
      }
    };
  }

  private static JavaFileManager collecting(JavaFileManager standard, Map<String, byte[]> classes) {
    return new ForwardingJavaFileManager<>(standard) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
          @Override
          public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
              @Override
              public void close() {
                classes.put(name, toByteArray());
              }
            };
          }
        };
      }
    };
  }

  private static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("the jar of " + type + " has no path", e);
    }
  }
}
