package dev.backprop.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.app.cli.Nn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.jr.ob.JSON;

/** What a command gave. */
record Outcome(int status, String out, String err) {
  /** The root of the checkout; Maven runs a module's tests in the module's folder. */
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** The environment in which a short Maven build takes half the time. */
  static final Map<String, String> QUICK_MAVEN = Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");

  /** Runs nn in this JVM. */
  static Outcome nn(Object... arguments) {
    StringWriter out = new StringWriter();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream original = System.err;
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      int status =
          Nn.run(
              Stream.of(arguments).map(Object::toString).toArray(String[]::new),
              new PrintWriter(out),
              new PrintWriter(System.err, true, UTF_8));
      return new Outcome(status, out.toString(), err.toString(UTF_8));
    } finally {
      System.setErr(original);
    }
  }

  /** Runs a process on this JVM's JDK. */
  static Outcome process(Path folder, Map<String, String> environment, Object... command) {
    try {
      Path out = Files.createTempFile("nn", ".out");
      Path err = Files.createTempFile("nn", ".err");
      ProcessBuilder builder =
          new ProcessBuilder(Stream.of(command).map(Object::toString).toList())
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      builder.environment().putAll(environment);
      Process process = builder.start();
      process.getOutputStream().close();
      Outcome outcome =
          new Outcome(
              process.onExit().join().exitValue(), Files.readString(out), Files.readString(err));
      Files.delete(out);
      Files.delete(err);
      return outcome;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Outcome succeeded() {
    assertThat(status).as(out + err).isZero();
    return this;
  }

  /** Checks for a plain refusal: status 2, no result and no stack trace. Returns the message. */
  String refusal() {
    assertThat(status).as(out + err).isEqualTo(Nn.USER_FAULT);
    assertThat(out).isEmpty();
    assertThat(err).contains("error: ").doesNotContain("\tat ", "Exception");
    return err;
  }

  /** The value at a path of keys and indexes in the JSON that was printed. */
  Object json(Object... path) {
    Object value = JSON.std.anyFrom(succeeded().out);
    for (Object step : path) {
      value =
          step instanceof Integer index
              ? ((List<?>) value).get(index)
              : ((Map<?, ?>) value).get(step);
    }
    return value;
  }

  double number(Object... path) {
    return ((Number) json(path)).doubleValue();
  }
}
