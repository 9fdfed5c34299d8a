package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Column;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.FormulaLoss;
import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Heads, and the metric that a run is judged by. */
class HeadsTest {
  private static final int ROWS = 3000;
  private static final double[] X = new Random(1).doubles(ROWS).toArray();

  /** The 0.9 quantile of a standard normal distribution. */
  private static final double Z = 1.2816;

  /** Noise around 100, whose deviation grows from 1 to 11. */
  private static final Pipeline WIDENING =
      of((x, random) -> 100 + (1 + 10 * x) * random.nextGaussian());

  private static Pipeline of(ToDoubleBiFunction<Double, Random> target) {
    Random random = new Random(2);
    return Pipeline.of(
            Table.builder()
                .numbers("x", X)
                .numbers(
                    "y", DoubleStream.of(X).map(x -> target.applyAsDouble(x, random)).toArray())
                .build())
        .target("y");
  }

  private static Pipeline small(Pipeline pipeline, String head) {
    return pipeline
        .hidden(8)
        .set("network.head=" + head)
        .set("training.trainer.schedule=cosine")
        .epochs(30);
  }

  @Test
  void quantilesAreRightAndNeverCross() {
    Model model =
        Fixtures.train(
            WIDENING
                .set("network.head={type: quantiles, levels: [0.9, 0.1, 0.11]}")
                .set("effort=quick"));
    assertThat(model.predict(Table.builder().numbers("x", 0.5).build()).columns())
        .extracting(Column::name)
        .containsExactly("y", "y_q0.1", "y_q0.11", "y_q0.9");
    assertThat(model.predict(Map.of("x", 0.8)).extraOutputs().get("y_q0.9"))
        .isCloseTo(100 + 9 * Z, within(1.5));
    assertThat(model.predict(new double[] {0.1})[1]).isCloseTo(100 - 2 * Z, within(0.7));
    for (double x = -50; x < 50; x += 0.37) {
      double[] answers = model.predict(new double[] {x});
      assertThat(new double[] {answers[1], answers[2], answers[0], answers[3]}).isSorted();
    }
  }

  @Test
  void aVarianceIsInTheTargetsUnitsAndAnEnsembleAddsItsDisagreement() {
    assertThat(Fixtures.train(small(WIDENING, "gaussian")).predict(new double[] {0.7})[1])
        .isCloseTo(64, within(12.0));
    IntFunction<String> member =
        seed ->
            "{seed: "
                + seed
                + ", weight: "
                + seed
                + ", network: {hidden: 3, head: gaussian}, training: {stop: {epochs: 0}}}";
    Function<String, double[]> answer =
        blend -> Fixtures.train(WIDENING.set("blend=[" + blend + "]")).predict(new double[] {0.9});
    double[] a = answer.apply(member.apply(1));
    double[] b = answer.apply(member.apply(3));
    double mean = (a[0] + 3 * b[0]) / 4;
    double square = (a[1] + a[0] * a[0] + 3 * (b[1] + b[0] * b[0])) / 4;
    assertThat(answer.apply(member.apply(1) + ", " + member.apply(3)))
        .containsExactly(new double[] {mean, square - mean * mean}, within(1e-8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"poisson", "gamma"})
  void aLogLinkGivesTheMeanAndStaysPositive(String head) {
    Model model =
        Fixtures.train(
            small(of((x, random) -> -Math.exp(4 * x) * Math.log(random.nextDouble())), head));
    assertThat(model.predict(new double[] {0.5})[0]).isCloseTo(Math.exp(2), within(1.0));
    assertThat(model.predict(new double[] {-3})[0]).isPositive();
    assertThatThrownBy(() -> Fixtures.train(small(of((x, random) -> x - 0.5), head)))
        .hasMessageContainingAll("'y' runs from -0.4", head + " needs values");
  }

  @ParameterizedTest
  @ValueSource(strings = {"softmax", "sigmoid"})
  void aHeadOfClassesIsItsOutputFunctionWithCrossEntropy(String name) {
    double[][] rows = Fixtures.random(1, 50, 3);
    Pipeline classes = Pipeline.of(rows, Fixtures.labels(rows, 2)).hidden(4).epochs(5);
    assertThat(Fixtures.train(classes.with("network.head", name)).predict(rows))
        .isDeepEqualTo(
            Fixtures.train(
                    classes.with("network.output", name).with("training.loss", "cross-entropy"))
                .predict(rows));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "training.loss=huber|only the prediction",
        "training.trainer=levenberg-marquardt|squared error only",
        "network.output=tanh|give one of them",
        "series={window: 2}|forecast feeds only one back"
      })
  void whatAHeadCannotDoIsRefused(String key, String cause) {
    assertThatThrownBy(
            () -> Fixtures.train(WIDENING.hidden(3).set("network.head=gaussian").set(key)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aStatedLossChoosesAndIsReportedAgainstItsOwnBestConstant() {
    TrainingResult result =
        Fixtures.BACKPROP.train(
            WIDENING.set("training.loss={type: pinball, level: 0.9}").set("effort=quick"));
    Evaluation test = result.test().orElseThrow();
    // For normal noise the least loss is the density at the quantile, times the deviation.
    assertThat(test.metric("pinball")).isCloseTo(0.1755 * 6, within(0.15));
    assertThat(test.baseline().get("pinball")).isBetween(test.metric("pinball"), 1.4);
    assertThat(result.notes()).noneMatch(note -> note.contains("no better"));
  }

  /** By squared error, the candidate that has learnt least would win. */
  @Test
  @Tag("slow")
  void anEnsembleIsChosenByTheStatedLoss() {
    Random random = new Random(3);
    double[] x = random.doubles(150).toArray();
    Pipeline few =
        Pipeline.of(
                Table.builder()
                    .numbers("x", x)
                    .numbers(
                        "y", DoubleStream.of(x).map(each -> each * random.nextGaussian()).toArray())
                    .build())
            .target("y")
            .set("training.loss={type: pinball, level: 0.9}");
    List<Candidate> byLoss = Fixtures.BACKPROP.train(few).candidates();
    List<Candidate> byMetric =
        Fixtures.BACKPROP
            .train(few.set("training.monitor={type: pinball, level: 0.9}"))
            .candidates();
    assertThat(byLoss)
        .hasSizeGreaterThan(2)
        .zipSatisfy(
            byMetric,
            (a, b) -> assertThat(a.relativeError()).isCloseTo(b.relativeError(), within(1e-6)));
  }

  @Test
  void theMonitoredMetricDecidesPatienceAndTheKeptEpoch() {
    double[][] rows = Fixtures.random(1, 400, 6);
    Random random = new Random(2);
    String[] labels =
        Stream.of(rows)
            .map(row -> row[0] + random.nextGaussian() > 0 ? "yes" : "no")
            .toArray(String[]::new);
    List<Double> figures = new ArrayList<>();
    TrainingResult result =
        Fixtures.BACKPROP
            .prepare(
                Pipeline.of(rows, labels)
                    .split(0.4, 0)
                    .set("training={monitor: auc, stop: {patience: 7}}"))
            .listen(epoch -> figures.add(epoch.validationError().orElseThrow()))
            .run();
    assertThat(figures.get(result.keptEpoch() - 1))
        .isEqualTo(Collections.max(figures))
        .isCloseTo(result.validation().orElseThrow().metric("auc"), within(1e-3));
    assertThat(result.epochs()).isEqualTo(result.keptEpoch() + 7);
  }

  @Test
  void theSummaryTellsHowWellFurtherOutputsHold() {
    assertThat(Fixtures.BACKPROP.train(small(WIDENING, "quantiles")).notes())
        .anyMatch(note -> note.matches(".*test rows.*at most y_q0.9 in (8[6-9]|9[0-4])%.*"));
    assertThat(Fixtures.BACKPROP.train(small(WIDENING, "gaussian")).notes())
        .anyMatch(note -> note.matches(".*errors are (0\\.9|1\\.0)\\d times.*y_variance.*"));
  }

  @Test
  void theNameOfAStatedLossMeansItsOptionsToo() {
    Pipeline quantile =
        WIDENING.hidden(4).epochs(10).set("training.loss={type: pinball, level: 0.9}");
    assertThat(Fixtures.BACKPROP.train(quantile.set("training.monitor=pinball")).train().metrics())
        .containsOnlyKeys("rms", "mae", "r2", "pinball");
    Map<String, Pipeline> both =
        new TreeMap<>(Map.of("mean", quantile.set("training.loss=squared"), "quantile", quantile));
    assertThat(
            Fixtures.BACKPROP
                .compare(both)
                .seeds(1)
                .metric("pinball")
                .tune()
                .entries()
                .get(0)
                .name())
        .isEqualTo("quantile");
    assertThat(
            Fixtures.BACKPROP
                .compare(Map.of("small", quantile, "large", quantile.hidden(8)))
                .seeds(1)
                .tune()
                .metric())
        .isEqualTo("pinball");
  }

  @Test
  void runsAreComparedByOneMetricWithOneSetOfOptions() {
    Pipeline plain = WIDENING.hidden(4).epochs(5);
    Pipeline upper = plain.set("metrics=[{type: pinball, level: 0.9}]");
    Pipeline lower = plain.set("metrics=[{type: pinball, level: 0.01}]");
    var same =
        Fixtures.BACKPROP
            .compare(Map.of("upper", upper, "lower", lower))
            .seeds(1)
            .metric("pinball")
            .tune()
            .entries();
    assertThat(same.get(0).mean()).isEqualTo(same.get(1).mean());

    Pipeline quantile = plain.set("training.loss={type: pinball, level: 0.9}");
    var listed =
        Fixtures.BACKPROP
            .compare(Map.of("alone", quantile, "listed", quantile.set("metrics=[pinball]")))
            .seeds(1)
            .tune()
            .entries();
    assertThat(listed.get(0).mean()).isEqualTo(listed.get(1).mean());
  }

  @Test
  void aMonitorFollowsTheLossInABlendAndInFurtherTraining(@TempDir Path folder) throws IOException {
    Path model = folder.resolve("model");
    TrainingResult upper =
        Fixtures.BACKPROP.train(
            WIDENING.set(
                "blend=[{network: {hidden: 4}, training: {stop: {epochs: 30}, monitor: pinball,"
                    + " loss: {type: pinball, level: 0.9}}}]"));
    assertThat(upper.train().metrics()).containsOnlyKeys("rms", "mae", "r2", "pinball");
    upper.model().save(model);
    Evaluation lower =
        Fixtures.BACKPROP
            .train(WIDENING.with("from", model).set("training.loss={type: pinball, level: 0.2}"))
            .train();
    assertThat(lower.metrics()).containsOnlyKeys("rms", "mae", "r2", "pinball");
    assertThat(lower.metric("rms")).isNotEqualTo(upper.train().metric("rms"));
  }

  @Test
  @Tag("slow")
  void aSeriesIsSearchedUnderAStatedLoss() {
    assertThat(
            Fixtures.BACKPROP
                .train(
                    Pipeline.parse(
                        "{data: {type: logistic, rows: 120}, effort: quick, training: {loss:"
                            + " huber}}"))
                .train()
                .metrics())
        .containsKey("huber");
  }

  @Test
  void aucKeepsTargetsApart() {
    Table.Builder table = Table.builder().numbers("x", X);
    Random random = new Random(4);
    Map.of("common", 0.9, "rare", 0.1)
        .forEach((name, share) ->
            table.text(
                name,
                IntStream.range(0, ROWS)
                    .mapToObj(row -> random.nextDouble() < share ? "yes" : "no")
                    .toArray(String[]::new)));
    Evaluation test =
        Fixtures.BACKPROP
            .train(
                Pipeline.of(table.build())
                    .target("common", "rare")
                    .with("metrics", "auc")
                    .hidden()
                    .epochs(3))
            .test()
            .orElseThrow();
    assertThat(test.baseline().get("auc")).isEqualTo(0.5);
    assertThat(test.metric("auc")).isCloseTo(0.5, within(0.12));
  }

  @Test
  void aMonitorSeesTheTargetsAsTheyWereGiven() {
    List<Double> figures = new ArrayList<>();
    Loss zeros = new FormulaLoss("zeros", "if(abs(target) <= 0, 1, 0)");
    TrainingResult result =
        Fixtures.BACKPROP
            .prepare(
                of((x, random) -> random.nextInt(3))
                    .hidden()
                    .with("training.monitor", zeros)
                    .epochs(1))
            .listen(epoch -> figures.add(epoch.validationError().orElseThrow()))
            .run();
    assertThat(figures)
        .containsExactly(result.validation().orElseThrow().metric("zeros"))
        .allMatch(share -> share > 0.3);
  }

  @Test
  void furtherTrainingChecksTheRangeAndReportsItsOwnLoss(@TempDir Path folder) throws IOException {
    Path model = folder.resolve("model");
    Fixtures.train(
            small(WIDENING, "poisson").set("training.loss={type: pinball, level: 0.9}").epochs(1))
        .save(model);
    assertThatThrownBy(() -> Fixtures.train(of((x, random) -> x - 0.5).with("from", model)))
        .hasMessageContaining("poisson needs values from 0");
    assertThat(
            Fixtures.BACKPROP
                .train(
                    WIDENING.with("from", model).set("training.loss={type: pinball, level: 0.1}"))
                .train()
                .metrics())
        .containsOnlyKeys("rms", "mae", "r2", "pinball");
  }

  @Test
  void aucCountsPairs() {
    Random random = new Random(1);
    double[] scores = random.ints(200, 0, 10).mapToDouble(tenths -> tenths / 10.0).toArray();
    double[] truth =
        DoubleStream.of(scores).map(score -> random.nextDouble() < score ? 1 : 0).toArray();
    ErrorMetric.Tally tally = Fixtures.BACKPROP.plugin(ErrorMetric.class, "auc").tally();
    DoubleSummaryStatistics pairs = new DoubleSummaryStatistics();
    for (int a = 0; a < scores.length; a++) {
      tally.add(new double[] {1 - scores[a], scores[a]}, new double[] {1 - truth[a], truth[a]});
      for (int b = 0; b < scores.length; b++) {
        if (truth[a] > truth[b]) {
          pairs.accept((1 + Math.signum(scores[a] - scores[b])) / 2);
        }
      }
    }
    assertThat(tally.value()).isCloseTo(pairs.getAverage(), within(1e-12));
  }
}
