package dev.backprop.spark;

import static dev.backprop.spark.Local.BACKPROP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagesTest {
  @TempDir Path folder;

  private static Model trained(Pipeline pipeline) {
    return BACKPROP.train(pipeline.with("data", Local.table())).model();
  }

  @Test
  void anyModelScoresAsOnOneMachine() {
    Model model =
        trained(
            Pipeline.parse(Local.yaml("pet"))
                .target("pet", "label")
                .with("ignore", "y")
                .with("split.folds", 2));
    Table expected = model.predict(Local.table());
    List<Row> rows = BackpropModel.of(model).transform(Local.frame(7)).collectAsList();
    assertThat(rows).hasSize(Local.ROWS);
    for (int index = 0; index < rows.size(); index++) {
      Row row = rows.get(index);
      assertThat(row.<String>getAs("prediction")).isEqualTo(expected.text(0, index));
      assertThat(row.<Double>getAs("prediction_label"))
          .isEqualTo(Double.parseDouble(expected.text(1, index)));
      assertThat(row.<Vector>getAs("probability").apply(2)).isEqualTo(expected.number(4, index));
      assertThat(row.<Vector>getAs("probability_label").apply(1))
          .isEqualTo(expected.number(6, index));
    }
    assertThatThrownBy(() -> BackpropModel.of(model).transform(Local.frame(2).drop("town")))
        .hasMessageContaining("no column 'town'");
  }

  @Test
  void theFurtherOutputsOfAHeadAreColumns() {
    Model model =
        trained(
            Pipeline.parse(Local.yaml("y"))
                .set("network.head={type: quantiles, levels: [0.1, 0.9]}"));
    Table expected = model.predict(Local.table());
    int upper = expected.columns().stream().map(Column::name).toList().indexOf("y_q0.9");
    assertThat(BackpropModel.of(model).transform(Local.frame(3)).collectAsList())
        .extracting(row -> row.<Double>getAs("prediction_q0.9"))
        .isEqualTo(
            IntStream.range(0, Local.ROWS).mapToObj(row -> expected.number(upper, row)).toList());
  }

  @Test
  void aSeriesIsScoredInOrderAcrossPartitions() {
    Model model =
        trained(
            Pipeline.parse(
                "{target: y, series: {window: 3, time: []}, network: {hidden: 3}, training: {stop:"
                    + " {epochs: 3}}}"));
    Table expected = model.predict(Local.table());
    assertThat(BackpropModel.of(model).transform(Local.frame(7)).collectAsList())
        .extracting(row -> row.<Double>getAs("prediction"))
        .isEqualTo(
            IntStream.range(0, Local.ROWS)
                .mapToObj(row -> row < 3 ? null : expected.number(0, row))
                .toList());
  }

  @Test
  void datesArraysAndDecimalsAreRead() {
    Dataset<Row> rows =
        Local.SPARK
            .range(40)
            .selectExpr(
                "date_add(date'2026-01-01', cast(id as int)) as day",
                "array(float(id), float(id % 3)) as x",
                "cast(id / 4 as decimal(9, 2)) as money",
                "id % 2 = 0 as flag",
                "sin(id) as label");
    Model model = new BackpropEstimator().setSettings("training.stop.epochs=2").fit(rows).model();
    assertThat(
            BackpropModel.of(model)
                .transform(rows)
                .collectAsList()
                .get(5)
                .<Double>getAs("prediction"))
        .isEqualTo(
            model
                .predict(
                    Map.of(
                        "day",
                        LocalDate.of(2026, 1, 6),
                        "x[1]",
                        5,
                        "x[2]",
                        2,
                        "money",
                        1.25,
                        "flag",
                        false))
                .value());
  }

  @Test
  void bothStagesWorkInACrossValidatedPipelineAndSurviveSaving() throws IOException {
    Dataset<Row> rows =
        Local.frame(2)
            .withColumn("b", Field.named("b.c"))
            .na()
            .fill(20)
            .select("a", "b", "town", "label");
    BackpropEstimator estimator =
        new BackpropEstimator()
            .setPipeline("{target: label, ignore: [a, b], network: {hidden: 6}}")
            .setProbabilityCol("chance");
    org.apache.spark.ml.Pipeline pipeline =
        new org.apache.spark.ml.Pipeline()
            .setStages(
                new PipelineStage[] {
                  new VectorAssembler()
                      .setInputCols(new String[] {"a", "b"})
                      .setOutputCol("features"),
                  estimator
                });
    pipeline.save(folder + "/pipeline");
    ParamMap[] grid =
        Stream.of(0, 30)
            .map(epochs ->
                ParamMap.empty()
                    .put(estimator.settings(), new String[] {"training.stop.epochs=" + epochs}))
            .toArray(ParamMap[]::new);
    CrossValidatorModel found =
        new CrossValidator()
            .setEstimator(org.apache.spark.ml.Pipeline.load(folder + "/pipeline"))
            .setEvaluator(new MulticlassClassificationEvaluator().setMetricName("accuracy"))
            .setEstimatorParamMaps(grid)
            .setNumFolds(2)
            .fit(rows);
    assertThat(found.avgMetrics()[1]).isGreaterThan(0.85).isGreaterThan(found.avgMetrics()[0]);

    found.save(folder + "/found");
    CrossValidatorModel loaded = CrossValidatorModel.load(folder + "/found");
    assertThat(loaded.transform(rows).select("prediction", "chance").collectAsList())
        .isEqualTo(found.transform(rows).select("prediction", "chance").collectAsList());
    ((BackpropModel) ((PipelineModel) loaded.bestModel()).stages()[1]).save(folder + "/stage");
    assertThat(Model.load(folder.resolve("stage/backprop.model")).neededInputs())
        .extracting(Column::name)
        .containsExactly("town", "features[1]", "features[2]");
  }

  @Test
  void labelsThatSparkIndexedAreClasses() {
    Dataset<Row> indexed =
        new StringIndexer()
            .setInputCol("pet")
            .setOutputCol("label")
            .fit(Local.frame(2).drop("label"))
            .transform(Local.frame(2).drop("label"))
            .drop("pet");
    BackpropEstimator estimator =
        new BackpropEstimator().setSettings("network.hidden=4", "training.stop.epochs=20");
    Dataset<Row> scored = estimator.fit(indexed).transform(indexed);
    assertThat(scored.columns())
        .containsExactly(estimator.transformSchema(indexed.schema()).fieldNames());
    assertThat(new MulticlassClassificationEvaluator().setMetricName("logLoss").evaluate(scored))
        .isLessThan(0.2);
  }
}
