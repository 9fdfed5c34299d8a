package dev.backprop.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Runs each workload, checks its error, and prints its speed against the fastest peer's.
 *
 * <p>Takes a file of workloads, a file of the peers' results from the same machine, and optionally
 * the workloads to run. The property {@code kernels} chooses the path. JVM options are passed on.
 */
public final class Race {
  /** Float32 sums in another order drift this far over the epochs that are checked. */
  private static final double TOLERANCE = 0.03;

  private record Result(String who, int threads, double rate, double error) {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          rate < 1000 ? "%.1f (%s%d)" : "%,.0f (%s%d)",
          rate,
          who.isEmpty() ? "" : who + ", ",
          threads);
    }
  }

  private Race() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length < 2) {
      System.err.println("usage: Race WORKLOADS.tsv PEERS.tsv [WORKLOAD...]");
      System.exit(2);
    }
    List<Tsv.Row> peers = Tsv.read(Path.of(args[1]));
    List<String> chosen = List.of(args).subList(2, args.length);
    boolean allRight = true;
    System.out.println(
        "| Workload | Backprop, rows or fits a second (threads) | Fastest peer | Ratio | Error |"
            + " Expected |\n"
            + "|---|--:|--:|--:|--:|--:|");
    for (Tsv.Row workload : Tsv.read(Path.of(args[0]))) {
      String name = workload.text("workload");
      if (chosen.isEmpty() || chosen.contains(name)) {
        allRight &=
            race(
                args[0],
                workload,
                peers.stream()
                    .filter(peer ->
                        peer.text("workload").equals(name) && peer.text("value").matches("[\\d.]+"))
                    .toList());
      }
    }
    System.exit(allRight ? 0 : 1);
  }

  /** Returns whether the error was the one expected. */
  private static boolean race(String file, Tsv.Row workload, List<Tsv.Row> peers)
      throws IOException, InterruptedException {
    String name = workload.text("workload");
    List<Result> ours = new ArrayList<>();
    // One example at a time is serial by its nature.
    for (int threads :
        workload.integer("batch") == 1
            ? Set.of(1)
            : new TreeSet<>(List.of(1, Runtime.getRuntime().availableProcessors()))) {
      ours.add(lap(file, name, threads));
    }
    Result best = Collections.max(ours, Comparator.comparingDouble(Result::rate));
    Optional<Result> rival =
        peers.stream()
            .map(peer ->
                new Result(
                    peer.text("peer"),
                    peer.integer("threads"),
                    workload.text("unit").equals("s")
                        ? 1 / peer.number("value")
                        : peer.number("value"),
                    Double.NaN))
            .max(Comparator.comparingDouble(Result::rate));
    String expected = workload.text("expected_error");
    boolean right =
        ours.stream()
            .allMatch(result ->
                expected.equals("-")
                    || (expected.startsWith("<")
                        ? result.error() < Double.parseDouble(expected.substring(1))
                        : Math.abs(result.error() / Double.parseDouble(expected) - 1)
                            <= TOLERANCE));
    System.out.printf(
        Locale.ROOT,
        "| %s, %s | %s | %s | %s | %.4g | %s%s |%n",
        name,
        workload.text("shape"),
        best,
        rival.map(Result::toString).orElse("-"),
        rival
            .map(peer -> String.format(Locale.ROOT, "%.2f", best.rate() / peer.rate()))
            .orElse("-"),
        best.error(),
        expected,
        right ? "" : " MISMATCH");
    System.err.println(name + ": " + ours);
    return right;
  }

  private static Result lap(String file, String name, int threads)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-XX:+UseParallelGC"));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Lap.class.getName(),
            file,
            name,
            Integer.toString(threads),
            System.getProperty("kernels", "auto").toUpperCase(Locale.ROOT)));
    Process lap = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines = new String(lap.getInputStream().readAllBytes(), UTF_8).lines().toList();
    if (lap.waitFor() != 0) {
      throw new IOException(name + " failed:\n" + String.join("\n", lines));
    }
    String[] figures = lines.getLast().split("\t", -1);
    return new Result("", threads, Double.parseDouble(figures[0]), Double.parseDouble(figures[1]));
  }
}
