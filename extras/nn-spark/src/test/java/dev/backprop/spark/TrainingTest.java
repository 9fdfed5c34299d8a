package dev.backprop.spark;

import static dev.backprop.spark.Local.BACKPROP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.backprop.api.InputException;
import dev.backprop.api.Objective;
import dev.backprop.api.Trainer;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Pipeline;
import dev.backprop.core.TrainingResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainingTest {
  private static Pipeline allRows(String target) {
    return Pipeline.parse(Local.yaml(target)).split(0, 0).with("precision", "float64");
  }

  /** The loss and the gradient that a trainer is first given. */
  private static double[] firstGradient(
      Pipeline pipeline, Function<Pipeline, TrainingResult> train) {
    List<double[]> seen = new ArrayList<>();
    Trainer spy =
        new Trainer() {
          @Override
          public String name() {
            return "spy";
          }

          @Override
          public Stepper start(Objective objective) {
            seen.add(new double[] {objective.rows(), objective.computeGradient()});
            seen.add(objective.gradient().read());
            return epoch -> 0;
          }
        };
    assertThat(train.apply(pipeline.with("training.trainer", spy).epochs(0)).epochs()).isZero();
    return seen.stream().flatMapToDouble(DoubleStream::of).toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "1, y, float64",
    "2, y, float64",
    "7, y, float64",
    "7, pet, float64",
    "2, label, float32",
    "7, y, float32",
    "40, pet, float64"
  })
  void theGradientIsThatOfOneMachine(int partitions, String target, String precision) {
    Pipeline pipeline = allRows(target).with("precision", precision);
    Dataset<Row> rows = Local.frame(partitions);
    assertThat(rows.javaRDD().glom().collect().stream().filter(List::isEmpty))
        .hasSize(partitions > 1 ? 1 : 0);
    double[] alone = firstGradient(pipeline.with("data", Local.table()), BACKPROP::train);
    // Scaling takes 1e6 off a column, which costs six digits of float64.
    assertThat(firstGradient(pipeline, each -> BACKPROP.train(each, new SparkCluster(rows))))
        .hasSizeGreaterThan(40)
        .containsExactly(alone, within(precision.equals("float64") ? 1e-9 : 1e-6));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{layers: [dense, residual, layer-norm, gated], head: quantiles}",
        "{layers: [{type: formula, expression: 'max(dense(x, 5), dense(x, 5))'}], head: gaussian}",
        "{hidden: 6, activation: tanh, embedding: {waves: 2}}"
      })
  void anyLayersAndHeadHaveTheGradientOfOneMachine(String network) {
    Pipeline pipeline = allRows("y").set("network=" + network);
    double[] alone = firstGradient(pipeline.with("data", Local.table()), BACKPROP::train);
    assertThat(
            firstGradient(pipeline, each -> BACKPROP.train(each, new SparkCluster(Local.frame(3)))))
        .hasSizeGreaterThan(40)
        .containsExactly(alone, within(1e-7));
  }

  @ParameterizedTest
  @CsvSource({"lbfgs, pet, robust", "rprop, label, standard", "levenberg-marquardt, y, standard"})
  void fullBatchTrainersTakeTheStepsOfOneMachine(String trainer, String target, String scaling) {
    Pipeline pipeline =
        allRows(target).trainer(trainer, Map.of()).with("network.scaling", scaling).epochs(8);
    TrainingResult alone = BACKPROP.train(pipeline.with("data", Local.table()));
    TrainingResult spread = BACKPROP.train(pipeline, new SparkCluster(Local.frame(3)));
    assertThat(spread.model().task()).isEqualTo(alone.model().task());
    assertThat(spread.train().rows()).isEqualTo(Local.ROWS);
    spread
        .train()
        .metrics()
        .forEach((name, value) ->
            assertThat(value).isCloseTo(alone.train().metric(name), withinPercentage(1e-3)));
    spread
        .train()
        .baseline()
        .forEach((name, value) ->
            assertThat(value)
                .isCloseTo(alone.train().baseline().get(name), withinPercentage(1e-6)));
    assertThat(spread.model().layers().get(1).thresholds().get(0))
        .isCloseTo(alone.model().layers().get(1).thresholds().get(0), within(1e-5));
  }

  @Test
  void rowsAreHeldOutAndAGroupStaysOnOneSide() {
    TrainingResult result =
        BACKPROP.train(Pipeline.parse(Local.yaml("y")), new SparkCluster(Local.frame(3)));
    assertThat(result.parts().values().stream().mapToLong(Evaluation::rows).sum())
        .isEqualTo(Local.ROWS);
    assertThat(result.test().orElseThrow().rows()).isBetween(60L, 120L);
    assertThat(result.test().orElseThrow().metric("rms"))
        .isLessThan(result.test().orElseThrow().baseline().get("rms") / 2);

    Dataset<Row> grouped =
        Local.frame(3).withColumn("batch", functions.monotonically_increasing_id().mod(20));
    assertThat(
            BACKPROP
                .train(
                    Pipeline.parse(Local.yaml("y")).epochs(1).with("split.group", "batch"),
                    new SparkCluster(grouped))
                .parts()
                .values())
        .hasSizeGreaterThan(1)
        .allMatch(part -> part.rows() % 30 == 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "training.trainer=adam | train with lbfgs",
        "split={folds: 3} | split.folds is not available on a cluster",
        "target=price | has no column 'price'",
        "task=regression | is not a number"
      })
  void whatCannotBeDoneIsRefusedPlainly(String setting, String message) {
    assertThatThrownBy(() ->
            BACKPROP.train(
                Pipeline.parse(Local.yaml("pet")).set(setting), new SparkCluster(Local.frame(2))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
