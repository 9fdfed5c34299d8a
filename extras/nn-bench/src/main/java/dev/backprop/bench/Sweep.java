package dev.backprop.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Exporter;
import dev.backprop.core.Backprop;
import dev.backprop.core.DataProfile;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times each feature on tables of several sizes, as a command and through the Java API. Its
 * arguments are the launcher, a scratch folder, and the numbers of rows. Peak memory needs Linux.
 */
public final class Sweep {
  private static final int COLUMNS = 50;
  private static final String PLAIN = "--set network.hidden=[64,64] --set training.stop.epochs=3";
  private static final String VARIED = " --vary network.activation=relu,tanh --seeds 2";

  private final Backprop backprop = Backprop.create();
  private final String launcher;
  private final Path folder;

  private interface Call {
    void run() throws IOException;
  }

  private Sweep(String launcher, Path folder) {
    this.launcher = launcher;
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    System.out.println("rows\tfeature\tcommand s\tpeak MB\tJava API s");
    for (String rows : Arrays.copyOfRange(args, 2, args.length)) {
      Path folder = Files.createTempDirectory(Path.of(args[1]), "sweep");
      new Sweep(Path.of(args[0]).toAbsolutePath().toString(), folder).run(Integer.parseInt(rows));
      for (File file : requireNonNull(folder.toFile().listFiles())) {
        Files.delete(file.toPath());
      }
      Files.delete(folder);
    }
  }

  private void writeData(int rows) throws IOException {
    Random random = new Random(1);
    try (Writer table = Files.newBufferedWriter(folder.resolve("table.csv"));
        Writer series = Files.newBufferedWriter(folder.resolve("series.csv"))) {
      table.write(
          IntStream.range(0, COLUMNS).mapToObj(n -> "x" + n).collect(joining(",", "", ",y\n")));
      series.write("level,kind\n");
      for (int row = 0; row < rows; row++) {
        double[] x = DoubleStream.generate(random::nextGaussian).limit(COLUMNS).toArray();
        for (double value : x) {
          table.write(Math.rint(1e4 * value) / 1e4 + ",");
        }
        table.write((float) (Math.sin(x[0]) + x[1] * x[2] + 0.1 * random.nextGaussian()) + "\n");
        double level = Math.sin(row / 5.0) + 0.1 * x[0] * (1 + row / 100 % 2);
        series.write((float) level + "," + (row / 100 % 2 == 0 ? "calm" : "rough") + "\n");
      }
    }
  }

  private void run(int rows) throws IOException, InterruptedException {
    writeData(rows);
    Path file = folder.resolve("table.csv");
    Path recording = folder.resolve("series.csv");
    Pipeline table = Pipeline.of(file).target("y");
    Pipeline plain = table.hidden(64, 64).epochs(3);
    Map<String, Pipeline> varied =
        new TreeMap<>(Map.of("relu", plain.activation("relu"), "tanh", plain.activation("tanh")));
    String source = " table.csv --target y ";
    Map<String, Call> calls = new LinkedHashMap<>();
    calls.put("inspect table.csv", () -> DataProfile.of(backprop.dataset(table)));
    calls.put("train" + source + "--out blend", () -> backprop.train(table));
    calls.put("train" + source + PLAIN + " --out plain", () -> backprop.train(plain));
    calls.put(
        "train table.csv --from plain",
        () -> backprop.train(table.with("from", folder.resolve("plain"))));
    calls.put("compare" + source + PLAIN + VARIED, () -> backprop.compare(varied).seeds(2).run());
    calls.put("tune" + source + PLAIN + VARIED, () -> backprop.compare(varied).seeds(2).tune());
    calls.put("trace" + source + "--steps 3", () -> backprop.trace(table, 3));
    calls.put("predict plain table.csv", () -> predict("plain", file));
    calls.put("predict plain table.csv --json", () -> predict("plain", file));
    calls.put("predict blend table.csv --interval 0.9 --keep x0", () -> predict("blend", file));
    calls.put("evaluate blend table.csv", () -> backprop.evaluate(load("blend"), file));
    for (String format : List.of("onnx", "c", "java")) {
      calls.put(
          "export blend --format " + format,
          () ->
              load("blend")
                  .export(
                      backprop.plugin(Exporter.class, format), folder.resolve("Api." + format)));
    }
    calls.put(
        "train series.csv --series --target level --out series",
        () -> backprop.train(Pipeline.of(recording).target("level").with("series", true)));
    calls.put("predict series series.csv", () -> predict("series", recording));
    calls.put("forecast series --steps " + rows, () -> load("series").forecast().steps(rows));
    calls.put(
        "train series.csv --target kind --set signals.window=50 --out signals",
        () -> backprop.train(Pipeline.of(recording).target("kind").with("signals.window", 50)));
    calls.put("predict signals series.csv", () -> predict("signals", recording));
    for (Map.Entry<String, Call> call : calls.entrySet()) {
      String command = command(call.getKey());
      long began = System.nanoTime();
      call.getValue().run();
      System.out.printf(
          Locale.ROOT, "%d\t%s\t%s\t%.2f%n", rows, call.getKey(), command, secondsSince(began));
    }
    backprop.close();
  }

  private Model load(String name) {
    return backprop.load(folder.resolve(name));
  }

  private void predict(String name, Path file) {
    Model model = load(name);
    model.predict(backprop.dataset(Pipeline.of(file), model), List.of(), batch -> {});
  }

  /** Its seconds and its peak resident memory. */
  private String command(String arguments) throws IOException, InterruptedException {
    long began = System.nanoTime();
    Process process =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(launcher), Stream.of((arguments + " --quiet").split(" +", -1)))
                    .toList())
            .directory(folder.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    long peak = 0;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      try {
        Matcher kilobytes =
            Pattern.compile("VmHWM:\\s*(\\d+)")
                .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
        peak = kilobytes.find() ? Long.parseLong(kilobytes.group(1)) : peak;
      } catch (IOException ended) {
        // The last reading stands.
      }
    }
    if (process.exitValue() != 0) {
      throw new IOException(arguments + " failed");
    }
    return String.format(Locale.ROOT, "%.2f\t%d", secondsSince(began), peak >> 10);
  }

  private static double secondsSince(long began) {
    return (System.nanoTime() - began) / 1e9;
  }
}
