package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.backprop.api.Trainer;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dropout, weights, schedules and the running mean. */
class RegularisationTest {
  private static final double[][] X = Fixtures.random(1, 40, 2);
  private static final double[][] Y = Fixtures.random(2, 40, 1);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rprop",
        "lbfgs",
        "levenberg-marquardt",
        "least-squares",
        "{type: adam, batch-size: 100}"
      })
  void aWeightOfTwoIsARowGivenTwice(String trainer) {
    StringBuilder weighted = new StringBuilder("a,b,w,y\n");
    StringBuilder repeated = new StringBuilder("a,b,y\n");
    for (int row = 0; row < X.length; row++) {
      String inputs = X[row][0] + "," + X[row][1] + ",";
      weighted.append(inputs + 2 * (row % 2) + "," + Y[row][0] + "\n");
      repeated.append((inputs + Y[row][0] + "\n").repeat(2 * (row % 2)));
    }
    Function<StringBuilder, Pipeline> pipeline =
        text ->
            Fixtures.literal(
                    Pipeline.of(Fixtures.write(folder, text.length() + ".csv", text.toString())))
                .target("y")
                .hidden(3)
                .set("training.trainer=" + trainer)
                .epochs(4);
    assertThat(Fixtures.parameters(pipeline.apply(weighted).with("weights.column", "w")))
        .containsExactly(Fixtures.parameters(pipeline.apply(repeated)), within(1e-8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"{}|0.1", "{balance: true}|0.5", "{classes: {rare: 3}}|0.25"})
  void classWeightsMoveThePrior(String weights, double expected) {
    double[][] useless =
        IntStream.range(0, 40).mapToObj(row -> new double[] {row % 2}).toArray(double[][]::new);
    String[] labels =
        IntStream.range(0, 40).mapToObj(row -> row < 4 ? "rare" : "common").toArray(String[]::new);
    Model model =
        Fixtures.train(
            Pipeline.of(useless, labels)
                .split(0, 0)
                .hidden()
                .set("training.trainer=lbfgs")
                .set("weights=" + weights));
    assertThat(model.predict(Map.of("x1", 0)).probabilities().get("rare"))
        .isCloseTo(expected, within(1e-3));
  }

  @Test
  void faultyWeightsAreNamed() {
    Pipeline pipeline =
        Pipeline.of(Fixtures.write(folder, "a.csv", "x,w,y\n1,1,a\n2,-1,b\n3,1,a\n4,1,b\n"))
            .target("y")
            .epochs(1);
    assertThatThrownBy(() -> Fixtures.train(pipeline.with("weights.column", "w")))
        .hasMessageContaining("row 3, column 'w'");
    assertThatThrownBy(() -> Fixtures.train(pipeline.set("weights.classes={c: 2}")))
        .hasMessageContaining("no class 'c'");
  }

  /** With linear units, dropout adds p / (1 − p) times each hidden unit's squared contribution. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void dropoutAddsTheVarianceThatTheoryGivesAndOnlyWhileLearning(boolean inBlocks) {
    double[][] ones =
        Stream.generate(() -> new double[] {1}).limit(20_000).toArray(double[][]::new);
    ones[0] = new double[] {1.0001};
    Fixtures.withObjective(
        Fixtures.BACKPROP,
        Fixtures.literal(
                Pipeline.of(
                    ones, Stream.of(ones).map(row -> new double[] {3}).toArray(double[][]::new)))
            .with("task", "regression")
            .set(
                "network={hidden: 2, activation: linear, dropout: 0.2, weights: [[[1, 1]], [[1],"
                    + " [2]]]}"),
        objective -> {
          double met =
              inBlocks ? objective.computeGradient() : objective.descend(0, objective.rows(), 0, 0);
          assertThat(met).isCloseTo(0.5 * 0.25 * (1 + 4), withinPercentage(5));
          assertThat(objective.loss()).isCloseTo(0, within(1e-9));
        });
  }

  /** Under a constant gradient, each of Adam's steps is as long as its rate. */
  @ParameterizedTest
  @CsvSource({"constant, 1", "linear, 0.5", "cosine, 0.49", "cyclic, 0.494", "warm-up, 0.5"})
  void aScheduleScalesTheRate(String schedule, double meanShare) {
    Pipeline far =
        Fixtures.literal(
                Pipeline.of(
                    X,
                    Stream.of(X).map(row -> new double[] {1e9 + row[0]}).toArray(double[][]::new)))
            .hidden()
            .trainer("adam", Map.of("learning-rate", 0.01, "batch-size", 4, "schedule", schedule))
            .epochs(100);
    assertThat(-Fixtures.parameters(far)[2])
        .isCloseTo(1000 * 0.01 * meanShare, withinPercentage(2));
  }

  @Test
  void theRunningMeanIsKeptButNotTrainedFrom() {
    Trainer counting =
        Fixtures.trainer(objective ->
            epoch -> {
              objective
                  .parameters()
                  .write(
                      DoubleStream.of(objective.parameters().read())
                          .map(weight -> weight + 1)
                          .toArray());
              return 0;
            });
    Pipeline pipeline =
        Fixtures.literal(Pipeline.of(X, Y))
            .hidden()
            .with("training.trainer", counting)
            .with("training.average", 5)
            .epochs(300);
    assertThat(Fixtures.train(pipeline).layers().get(0).thresholds().get(0))
        .isCloseTo(296, within(1e-9));
  }
}
