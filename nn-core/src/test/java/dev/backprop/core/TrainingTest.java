package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import dev.backprop.api.Objective;
import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.schedules.Curve;
import dev.backprop.core.trainers.Adam;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.InOrder;

/** The loop: stopping, the best weights, listeners, cancellation and repeatability. */
class TrainingTest {
  private static final Pipeline LINE =
      Pipeline.of(Fixtures.line(40, x -> 3 * x + 500)).target("y").hidden(4);

  /** Sets the threshold of a lone unit each epoch, which is then its error on every row. */
  private static Pipeline withErrors(double... errors) {
    return Pipeline.of(Fixtures.line(20, x -> x))
        .target("y")
        .hidden()
        .with("scale", false)
        .with("precision", "float64")
        .split(0.25, 0)
        .with(
            "training.trainer",
            Fixtures.trainer(objective ->
                epoch -> {
                  objective.parameters().write(new double[] {1, errors[epoch - 1]});
                  return objective.loss();
                }))
        .epochs(errors.length);
  }

  @Test
  void theBestWeightsAreKeptWhenTheEpochLimitComesFirst() {
    for (double validation : new double[] {0.25, 0}) {
      TrainingResult result =
          Fixtures.BACKPROP.train(withErrors(5, 4, 3, 4, 5).split(validation, 0));
      assertThat(List.of(result.stop(), result.epochs(), result.keptEpoch()))
          .containsExactly(StopReason.EPOCHS, 5, 3);
      assertThat(Fixtures.parameters(result.model())).containsExactly(1, 3);
      assertThat(result.validation().orElse(result.train()).metric("rms")).isEqualTo(3);
    }
  }

  @Test
  void theLastWeightsCanBeKeptInstead() {
    assertThat(Fixtures.parameters(withErrors(5, 3, 4).with("training.keep", "last")))
        .containsExactly(1, 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{epochs: 7, patience: 2} | PATIENCE | 5 | 3",
        "{epochs: 7, patience: 5} | EPOCHS | 7 | 6",
        "{epochs: 7, error: 3.5} | ERROR | 3 | 3",
        "{epochs: 7, convergence: 0.9, window: 2} | CONVERGENCE | 5 | 3"
      })
  void eachRuleStopsAtItsEpoch(String rules, StopReason reason, int epochs, int kept) {
    TrainingResult result =
        Fixtures.BACKPROP.train(withErrors(5, 4, 3, 4, 5, 1, 2).set("training.stop=" + rules));
    assertThat(List.of(result.stop(), result.epochs(), result.keptEpoch()))
        .containsExactly(reason, epochs, kept);
  }

  @Test
  void anErrorGoalIsInTheTargetsUnits() {
    Pipeline pipeline = LINE.split(0, 0).with("training.keep", "last");
    TrainingResult result = Fixtures.BACKPROP.train(pipeline.with("training.stop.error", 2));
    assertThat(result.train().metric("rms")).isLessThan(2);
    assertThat(Fixtures.BACKPROP.train(pipeline.epochs(result.epochs() - 1)).train().metric("rms"))
        .isGreaterThanOrEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sigmoid", "tanh", "softplus", "linear"})
  void targetsAreScaledIntoTheOutputsRangeAndBack(String output) {
    assertThat(Fixtures.train(LINE.with("network.output", output)).predict(Map.of("x", 25)).value())
        .isCloseTo(575, within(2.0));
  }

  @Test
  void theRangeOfAnOpaqueOutputNeedNotBeDeclared() {
    assertThat(
            Fixtures.train(LINE.with("network.output", Fixtures.Opaque.SOFTSIGN))
                .predict(Map.of("x", 38))
                .value())
        .isCloseTo(614, within(3.0));
  }

  @ParameterizedTest
  @CsvSource({"1, 10", "3, 4", "10, 1", "64, 1"})
  void theLastPartialBatchIsTrainedOn(int batchSize, int updates) {
    Fixtures.withObjective(
        Fixtures.BACKPROP,
        Pipeline.of(Fixtures.line(10, x -> x * x)).target("y").split(0, 0),
        objective -> {
          Objective watched = mock(Objective.class, delegatesTo(objective));
          new Adam(0.01, batchSize, 0, 0.9, 0.999, 1e-8, new Curve.Constant(), Optional.empty())
              .start(watched)
              .epoch(1);
          verify(watched, times(updates)).computeGradient(anyInt(), anyInt());
          verify(watched).computeGradient((updates - 1) * batchSize, 10);
        });
  }

  @Test
  void aBatchLargerThanTheDataIsTheWholeData() {
    Pipeline pipeline =
        Pipeline.of(Fixtures.line(10, x -> x * x)).target("y").split(0, 0).epochs(5);
    assertThat(Fixtures.parameters(pipeline.with("training.trainer.batch-size", 64)))
        .isEqualTo(Fixtures.parameters(pipeline.with("training.trainer.batch-size", 10)));
  }

  @ParameterizedTest
  @CsvSource({"backprop, float32", "backprop, float64", "adam, float32"})
  void divergenceFailsPromptlyWithItsEpochAndARemedy(String trainer, String precision) {
    TrainingListener listener = mock(TrainingListener.class);
    Pipeline pipeline =
        Pipeline.of(Fixtures.line(100, x -> x * x))
            .target("y")
            .activation("relu")
            .with("precision", precision)
            .trainer(trainer, Map.of("learning-rate", 1000));
    assertThatThrownBy(() -> Fixtures.BACKPROP.prepare(pipeline).listen(listener).run())
        .isInstanceOf(DivergenceException.class)
        .hasMessageContaining("epoch 1:")
        .hasMessageContaining("learning-rate");
    verify(listener, never()).finished(any());
  }

  @Test
  void listenersHearOfTheStartEachEpochAndTheEnd() {
    TrainingListener listener = mock(TrainingListener.class);
    Fixtures.BACKPROP.prepare(withErrors(4, 2, 6)).listen(listener).run();
    InOrder order = inOrder(listener);
    order.verify(listener).started(new TrainingListener.Start(List.of(1, 1), 15, 5, 3));
    order.verify(listener).epochEnded(new TrainingListener.Epoch(1, 8, OptionalDouble.of(8)));
    order.verify(listener).epochEnded(new TrainingListener.Epoch(2, 2, OptionalDouble.of(2)));
    order.verify(listener).epochEnded(argThat(epoch -> epoch.number() == 3));
    order.verify(listener).finished(new TrainingListener.Finish(StopReason.EPOCHS, 3, 2));
    order.verifyNoMoreInteractions();
  }

  @Test
  void cancellingFromAnotherThreadGivesTheBestModelSoFar() {
    Training training = Fixtures.BACKPROP.prepare(LINE.epochs(1_000_000));
    TrainingResult result =
        training
            .listen(epoch -> {
              if (epoch.number() == 7) {
                CompletableFuture.runAsync(training::cancel).join();
              }
            })
            .run();
    assertThat(List.of(result.stop(), result.epochs())).containsExactly(StopReason.CANCELLED, 7);
    assertThat(Fixtures.parameters(result.model())).isEqualTo(Fixtures.parameters(LINE.epochs(7)));
  }

  @Test
  void anInterruptCancelsAndStaysSet() {
    TrainingResult result =
        Fixtures.BACKPROP
            .prepare(LINE.epochs(1000))
            .listen(epoch -> Thread.currentThread().interrupt())
            .run();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(result.stop()).isEqualTo(StopReason.CANCELLED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"backprop", "adam", "rprop"})
  void runsAtOnceWithOneSeedGiveTheSameWeights(String trainer) {
    Pipeline pipeline =
        Pipeline.of("signals").hidden(9).with("training.trainer", trainer).epochs(5);
    List<CompletableFuture<double[]>> runs =
        Stream.generate(() ->
                CompletableFuture.supplyAsync(
                    () -> Fixtures.parameters(pipeline), task -> new Thread(task).start()))
            .limit(4)
            .toList();
    double[] alone = Fixtures.parameters(pipeline);
    assertThat(runs).allSatisfy(run -> assertThat(run.join()).isEqualTo(alone));
    assertThat(Fixtures.parameters(pipeline.seed(2))).isNotEqualTo(alone);
  }

  @Test
  void eachHiddenLayerCanHaveItsOwnActivation() {
    Model model =
        Fixtures.train(
            LINE.hidden(5, 3)
                .with("network.activation", List.of("tanh", Map.of("type", "elu", "alpha", 2)))
                .epochs(1));
    assertThat(model.functions()).containsExactly("tanh", "elu", "linear");
    assertThat(model.shape()).containsExactly(1, 5, 3, 1);
  }
}
