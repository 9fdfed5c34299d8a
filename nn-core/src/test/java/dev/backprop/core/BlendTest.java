package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.StopReason;
import dev.backprop.api.Trainer;
import dev.backprop.api.TrainingListener;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs whose pipelines leave the network to be chosen, and blends that pipelines state. */
@Tag("slow")
class BlendTest {
  private static final double[][] X = Fixtures.random(1, 60, 3);
  private static final Pipeline OPEN =
      Pipeline.of(
          X,
          Stream.of(X)
              .map(row -> new double[] {100 + Math.sin(3 * row[0]) + row[1] * row[1]})
              .toArray(double[][]::new));
  private static final String TWO =
      "blend=[{weight: 3, network: {hidden: 4}, training: {stop: {epochs: 5}}}, {network: {hidden:"
          + " 3, scaling: robust, embedding: {waves: 2}}, training: {stop: {epochs: 5}}}]";

  private static TrainingResult chosen;

  @BeforeAll
  static void train() {
    chosen = Fixtures.BACKPROP.train(OPEN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"training=MEMBER", "blend={training: MEMBER}", "blend=[{training: MEMBER}]"})
  void aTrainerThatSolvesGetsASmallNetworkInABlendToo(String setting) {
    Pipeline pipeline =
        OPEN.set(setting.replace("MEMBER", "{trainer: levenberg-marquardt, stop: {epochs: 1}}"));
    assertThat(Fixtures.BACKPROP.train(pipeline).model().shape()).containsExactly(3, 20, 1);
  }

  @Test
  void candidatesAreCrossValidatedAndBlended() {
    assertThat(chosen.candidates()).hasSizeGreaterThan(3);
    assertThat(chosen.candidates().stream().mapToDouble(Candidate::weight).sum())
        .isCloseTo(1, within(1e-12));
    assertThat(chosen.model().networks())
        .isEqualTo(5 * chosen.candidates().stream().filter(each -> each.weight() > 0).count());
    assertThat(chosen.validation().orElseThrow().rows())
        .isEqualTo(chosen.train().rows())
        .isEqualTo(51);
    assertThat(chosen.validation().orElseThrow().metric("rms"))
        .isGreaterThan(chosen.train().metric("rms"));
    assertThat(chosen.test().orElseThrow().metric("r2")).isGreaterThan(0.95);
  }

  @Test
  void theResultingPipelineMakesTheSameModelOnAnyThreads() {
    Pipeline again = OPEN;
    for (Map.Entry<String, Object> key : chosen.pipeline().entrySet()) {
      again = key.getKey().equals("data") ? again : again.with(key.getKey(), key.getValue());
    }
    try (Backprop alone = Backprop.builder().threads(1).build()) {
      TrainingResult result = alone.train(again);
      assertThat(result.candidates()).isEmpty();
      assertThat(result.model().predict(X)).isEqualTo(chosen.model().predict(X));
      assertThat(result.pipeline()).isEqualTo(chosen.pipeline());
    }
  }

  @Test
  void aBlendIsSavedWhole() throws IOException {
    Model model = chosen.model();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    model.save(out);
    Model loaded = Model.load(new ByteArrayInputStream(out.toByteArray()));
    assertThat(loaded.predict(X)).isEqualTo(model.predict(X));
    assertThat(loaded.predict(X[7])).isEqualTo(model.predict(X)[7]);
    assertThat(loaded.importance()).isEqualTo(model.importance());
    Map<String, Double> row = Map.of("x1", 0.1, "x2", 0.2, "x3", 0.3);
    assertThat(loaded.predict(row).interval(0.9)).isEqualTo(model.predict(row).interval(0.9));
  }

  @Test
  void importanceRanksTheInputsThatMatter() {
    Map<String, Double> importance = chosen.model().importance();
    assertThat(importance.keySet()).containsExactly("x1", "x2", "x3");
    assertThat(importance.get("x3")).isCloseTo(0, within(0.05));
    assertThat(importance.get("x1")).isGreaterThan(0.5);
  }

  @Test
  void aBlendIsTheWeightedMeanOfItsMembers() {
    Pipeline held = OPEN.split(0.2, 0);
    double[][] both = Fixtures.train(held.set(TWO)).predict(X);
    double[][] first = Fixtures.train(held.hidden(4).epochs(5)).predict(X);
    double[][] second =
        Fixtures.train(
                held.set("network={hidden: 3, scaling: robust, embedding: {waves: 2}}").epochs(5))
            .predict(X);
    for (int row = 0; row < X.length; row++) {
      assertThat(both[row][0])
          .isCloseTo(0.75 * first[row][0] + 0.25 * second[row][0], within(1e-10));
    }
  }

  @Test
  void theModelComputesWhatTrainingDid() {
    List<Double> losses = new ArrayList<>();
    Trainer adam =
        Fixtures.BACKPROP.plugin(Trainer.class, Map.of("type", "adam", "learning-rate", 0.05));
    TrainingResult result =
        Fixtures.BACKPROP.train(
            OPEN.split(0, 0)
                .set("network={hidden: 3, scaling: robust, embedding: {waves: 3}}")
                .with("precision", "float64")
                .with("training.keep", "last")
                .epochs(20)
                .with(
                    "training.trainer",
                    Fixtures.trainer(objective -> {
                      Trainer.Stepper stepper = adam.start(objective);
                      return epoch -> {
                        double met = stepper.epoch(epoch);
                        losses.add(objective.loss());
                        return met;
                      };
                    })));
    assertThat(1 - result.train().metric("r2")).isCloseTo(2 * losses.get(19), within(1e-10));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "network.hidden=4",
        "training.trainer=rprop",
        "training.stop.epochs=3",
        "split.validation=0",
        "effort=quick"
      })
  void whatIsStatedGivesOneNetwork(String key) {
    assertThat(Fixtures.train(OPEN.set(key)).networks()).isOne();
  }

  @Test
  void aStatedLossReachesTheCandidates() {
    Model model = Fixtures.train(OPEN.set("effort=quick").set("training.loss=huber"));
    assertThat(Pipeline.toYaml(model.pipeline())).contains("huber");
  }

  @Test
  void settingsThatCannotApplyAreNotIgnored() {
    assertThat(Fixtures.BACKPROP.train(OPEN.epochs(1).set("effort=thorough")).notes())
        .anyMatch(note -> note.startsWith("effort has no effect"));
    assertThatThrownBy(() -> Fixtures.train(OPEN.set(TWO).hidden(3)))
        .hasMessageContaining("network and blend");
    assertThatThrownBy(() -> Fixtures.train(OPEN.set("split={folds: 3, validation: 0.1}")))
        .hasMessageContaining("give one of them");
  }

  @Test
  void listenersFollowOneNetworkOnTheCallingThread() {
    List<String> events = new ArrayList<>();
    Thread caller = Thread.currentThread();
    Consumer<String> hear =
        event -> events.add(Thread.currentThread().equals(caller) ? event : "elsewhere");
    Fixtures.BACKPROP
        .prepare(OPEN.set(TWO).set("split.folds=4"))
        .listen(
            new TrainingListener() {
              @Override
              public void started(Start start) {
                hear.accept("start");
              }

              @Override
              public void epochEnded(Epoch epoch) {
                hear.accept("" + epoch.number());
              }

              @Override
              public void finished(Finish finish) {
                hear.accept("end");
              }
            })
        .run();
    assertThat(events).containsExactly("start", "1", "2", "3", "4", "5", "end");
  }

  @Test
  void aCancelledSearchStillGivesAModel() {
    Training training = Fixtures.BACKPROP.prepare(OPEN);
    TrainingResult result =
        training
            .listen(epoch -> {
              if (epoch.number() == 300) {
                training.cancel();
              }
            })
            .run();
    assertThat(result.stop()).isEqualTo(StopReason.CANCELLED);
    assertThat(result.train().metric("r2")).isGreaterThan(0.5);
  }

  @Test
  void aClassOfOneRowSurvivesTheFolds() {
    double[][] x = Fixtures.random(2, 41, 2);
    String[] labels =
        IntStream.range(0, 41)
            .mapToObj(row -> row == 40 ? "C" : row < 20 ? "A" : "B")
            .toArray(String[]::new);
    TrainingResult result =
        Fixtures.BACKPROP.train(
            Pipeline.of(x, labels).set("split={folds: 5, test: 0}").hidden(3).epochs(5));
    Confusion confusion = result.validation().orElseThrow().confusion().get("label");
    assertThat(IntStream.range(0, 3).mapToLong(confusion::rows)).containsExactly(20L, 20L, 1L);
    assertThat(result.model().predict(x[0])).hasSize(3);
    assertThat(DoubleStream.of(result.model().predict(x[0])).sum()).isCloseTo(1, within(1e-12));
  }
}
