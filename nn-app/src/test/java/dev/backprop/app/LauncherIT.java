package dev.backprop.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real launcher, in a copy of the checkout that has never been built. */
class LauncherIT {
  @TempDir static Path folder;
  private static Path checkout;
  private static Path elsewhere;
  private static List<Outcome> firstRuns;

  private static Outcome nn(Object... arguments) {
    return Outcome.process(
        elsewhere,
        Map.of("LC_ALL", "C"),
        Stream.concat(Stream.of(checkout.resolve("nn")), Stream.of(arguments)).toArray());
  }

  @BeforeAll
  static void runTwiceAtOnce() throws IOException {
    checkout = Files.createDirectory(folder.resolve("my checkout"));
    elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Outcome.process(
            Outcome.ROOT,
            Map.of(),
            "sh",
            "-c",
            "tar cf - --exclude target --exclude .git --exclude .nn --exclude node_modules . | tar"
                + " xf - -C \"$0\"",
            checkout)
        .succeeded();
    List<CompletableFuture<Outcome>> runs =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> nn("train", checkout.resolve("examples/henon.yaml"), "--json"),
                    task -> new Thread(task).start()))
            .limit(2)
            .toList();
    firstRuns = runs.stream().map(CompletableFuture::join).toList();
  }

  @Test
  void twoFirstRunsShareOneBuildAndKeepTheirOwnModels() {
    assertThat(firstRuns)
        .extracting(run -> run.json("model"))
        .containsExactlyInAnyOrder("henon.model", "henon-2.model");
    assertThat(firstRuns).filteredOn(run -> run.err().contains("Building")).hasSize(1);
    assertThat(elsewhere.resolve("henon.model"))
        .hasSameBinaryContentAs(elsewhere.resolve("henon-2.model"));
  }

  @Test
  void vectorKernelsRunByDefaultWithNoWarningAndChangeNoBit() {
    List<String> job =
        List.of(
            "train",
            "signals",
            "--set",
            "network.hidden=[128, 128]",
            "--set",
            "training.stop.epochs=400",
            "--json",
            "--quiet",
            "--out");
    Function<Stream<String>, Outcome> train =
        more -> nn(Stream.concat(job.stream(), more).toArray());
    Outcome byDefault = train.apply(Stream.of("default"));
    assertThat(byDefault.number("vector_share")).isPositive();
    assertThat(byDefault.err()).isEmpty();
    assertThat(byDefault.out()).startsWith("{").hasLineCount(1);
    assertThat(train.apply(Stream.of("plain", "--kernels", "plain")).number("vector_share"))
        .isZero();
    assertThat(elsewhere.resolve("default")).hasSameBinaryContentAs(elsewhere.resolve("plain"));
  }

  @Test
  void aFileNameNeedNotBeAsciiInTheCLocale() {
    String script =
        "name=$(printf 'h\\303\\244user.csv'); cp \"$0/examples/houses.csv\" \"$name\" && \"$0/nn\""
            + " inspect \"$name\"; status=$?; rm \"$name\"; exit $status";
    assertThat(
            Outcome.process(elsewhere, Map.of("LC_ALL", "C"), "sh", "-c", script, checkout)
                .succeeded()
                .out())
        .startsWith("300 rows");
  }

  @Test
  void aSourceChangeIsBuiltOnce() throws IOException {
    Path source = checkout.resolve("nn-datasets/src/main/java/dev/backprop/datasets/Xor.java");
    Files.writeString(
        source, Files.readString(source).replace("The four rows", "The changed rows"));
    assertThat(nn("plugins", "list").succeeded().out()).contains("The changed rows");
    assertThat(nn("plugins", "list").err()).isEmpty();
  }
}
