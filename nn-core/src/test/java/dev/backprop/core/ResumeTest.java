package dev.backprop.core;

import static dev.backprop.core.Fixtures.BACKPROP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ResumeTest {
  @TempDir Path folder;

  private static Pipeline table(int seed) {
    double[][] inputs = Fixtures.random(seed, 150, 3);
    return Pipeline.of(
        inputs,
        Stream.of(inputs)
            .map(x -> new double[] {500 + 40 * Math.sin(3 * x[0]) * x[1]})
            .toArray(double[][]::new));
  }

  private static byte[] bytes(Model model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    model.save(out);
    return out.toByteArray();
  }

  private Path file() {
    return folder.resolve("run.checkpoint");
  }

  private static TrainingResult cancelAfter(Training training, int last) {
    return training
        .listen(epoch -> {
          if (epoch.number() == last) {
            training.cancel();
          }
        })
        .run();
  }

  static Stream<Arguments> trainers() {
    Stream<String> plain =
        BACKPROP.plugins().stream()
            .filter(plugin ->
                plugin.kind() == PluginKind.TRAINER && !plugin.name().equals("least-squares"))
            .map(plugin -> "training={trainer: " + plugin.name() + "}");
    return Stream.concat(
            plain,
            Stream.of(
                "training={trainer: {type: backprop, momentum: 0.5, schedule: linear}, keep: last}",
                "training={trainer: {type: adam, batch-size: 7, schedule: cosine}, average: 3}",
                "training={trainer: {type: levenberg-marquardt, bayesian: true}, average: 2}",
                "network={hidden: 5, dropout: 0.2, embedding: {}}"))
        .flatMap(
            keys -> Stream.of(Precision.values()).map(precision -> Arguments.of(keys, precision)));
  }

  @ParameterizedTest
  @MethodSource("trainers")
  void sevenEpochsAndThenThirteenMakeTheModelOfTwenty(String keys, Precision precision)
      throws IOException {
    Pipeline job = table(1).hidden(6, 4).set(keys).epochs(20).with("precision", precision);
    List<TrainingListener.Epoch> whole = new ArrayList<>();
    Model unbroken = BACKPROP.prepare(job).listen(whole::add).run().model();

    List<TrainingListener.Epoch> parts = new ArrayList<>();
    assertThat(cancelAfter(BACKPROP.prepare(job).checkpoint(file()).listen(parts::add), 7).stop())
        .isEqualTo(StopReason.CANCELLED);
    Model resumed = BACKPROP.prepare(job).resume(file()).listen(parts::add).run().model();

    assertThat(parts).hasSize(20).isEqualTo(whole);
    assertThat(bytes(resumed)).isEqualTo(bytes(unbroken));
  }

  static Stream<Pipeline> runsOfManyNetworks() {
    return Stream.of(
        table(1).hidden(5).with("split.folds", 4).epochs(30),
        table(1).with("effort", "quick"),
        Pipeline.of("logistic").with("effort", "quick"),
        Pipeline.of("signals").with("effort", "quick"));
  }

  /** Every file that the run writes is one that a kill could have left. */
  @ParameterizedTest
  @MethodSource("runsOfManyNetworks")
  @Tag("slow")
  void aSearchResumesFromWhereverItWas(Pipeline job) throws IOException {
    List<byte[]> written = new ArrayList<>();
    Runnable copy =
        () -> {
          try {
            if (written.size() < 200 && Files.exists(file())) {
              written.add(Files.readAllBytes(file()));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    TrainingListener copier =
        new TrainingListener() {
          @Override
          public void epochEnded(Epoch epoch) {
            if (epoch.number() == 3) {
              copy.run();
            }
          }

          @Override
          public void networksEnded(int ended, int total) {
            copy.run();
          }
        };
    byte[] unbroken =
        bytes(
            BACKPROP
                .prepare(job)
                .checkpoint(file())
                .checkpointEvery(Duration.ZERO)
                .listen(copier)
                .run()
                .model());
    copy.run();
    for (int index : new TreeSet<>(List.of(0, written.size() / 2, written.size() - 1))) {
      Files.write(file(), written.get(index));
      Model early = BACKPROP.load(file());
      assertThat(early.isSeries() ? early.forecast().steps(3).rows() : early.inputs().size())
          .isPositive();
      TrainingResult resumed = BACKPROP.prepare(job).resume(file()).run();
      assertThat(bytes(resumed.model())).isEqualTo(unbroken);
      if (index == written.size() - 1) {
        assertThat(resumed.examples()).isZero();
      }
    }
  }

  @Test
  void aCheckpointAloneIsTheBestModelSoFar() {
    Model best = cancelAfter(BACKPROP.prepare(table(1).hidden(8)).checkpoint(file()), 40).model();
    double[][] rows = Fixtures.random(9, 5, 3);
    assertThat(Model.load(file()).predict(rows)).isDeepEqualTo(best.predict(rows));
    assertThat(best.predict(rows)[0][0]).isBetween(450.0, 550.0);
  }

  @Test
  void otherDataOtherSettingsAndOtherFilesAreRefused() throws IOException {
    Pipeline job = table(1).hidden(4).epochs(20);
    Model model = cancelAfter(BACKPROP.prepare(job).checkpoint(file()), 7).model();
    byte[] before = Files.readAllBytes(file());
    assertThatThrownBy(BACKPROP.prepare(table(2).hidden(4).epochs(20)).resume(file())::run)
        .hasMessageContaining("the data has changed");
    assertThatThrownBy(BACKPROP.prepare(job.seed(5).hidden(3)).resume(file())::run)
        .hasMessageContaining("differs in network, seed");
    assertThat(file()).hasBinaryContent(before);

    Path saved = folder.resolve("a.model");
    model.save(saved);
    assertThatThrownBy(BACKPROP.prepare(job).resume(saved)::run)
        .hasMessageContaining("not a checkpoint");
    assertThatThrownBy(BACKPROP.prepare(job).checkpoint(saved)::run)
        .hasMessageContaining("not replaced");
    Files.write(file(), Arrays.copyOf(before, before.length - 9));
    assertThatThrownBy(BACKPROP.prepare(job).resume(file())::run).hasMessageContaining("damaged");
  }

  @Test
  void aSavedCheckpointOfFormatTwoStillResumes() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("version-2.checkpoint")) {
      Files.copy(in, file());
    }
    List<Integer> epochs = new ArrayList<>();
    TrainingResult result =
        BACKPROP
            .prepare(Pipeline.ofCheckpoint(file()))
            .resume(file())
            .listen(epoch -> epochs.add(epoch.number()))
            .run();
    assertThat(epochs).startsWith(8).endsWith(300);
    assertThat(result.train().metric("error_rate")).isZero();
  }

  @Test
  void anOversizedModelIsRefusedUnread() throws IOException {
    Path file = folder.resolve("a.model");
    Fixtures.train(table(1).hidden(2).epochs(1)).save(file);
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((1L << 30) + 1);
    }
    assertThatThrownBy(() -> Model.load(file))
        .hasMessageContaining("larger than the limit of 1024 MB");
  }
}
