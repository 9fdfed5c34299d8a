package dev.backprop.spark;

import static dev.backprop.spark.Local.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.evaluation.BinaryClassificationEvaluator;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.IndexToString;
import org.apache.spark.ml.feature.OneHotEncoder;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stages among Spark ML's own. */
class ConventionsTest {
  @TempDir Path folder;

  /** The angle of x and y tells the class. */
  private static Dataset<Row> flowers(int classes) {
    return SPARK
        .range(0, 600, 1, 2)
        .selectExpr("id % " + classes + " as kind", "id")
        .selectExpr(
            "kind",
            "concat('s', kind) as species",
            "cos(kind * 2 * pi() / " + classes + ") + rand(1) / 20 as x",
            "sin(kind * 2 * pi() / " + classes + ") + rand(2) / 20 as y");
  }

  private static StringIndexer indexer() {
    return new StringIndexer().setInputCol("species").setOutputCol("label");
  }

  private static VectorAssembler assembler(String... columns) {
    return new VectorAssembler().setInputCols(columns).setOutputCol("features");
  }

  private static BackpropEstimator estimator() {
    return new BackpropEstimator().setSettings("network.hidden=8", "training.stop.epochs=25");
  }

  private static Pipeline pipeline(PipelineStage... stages) {
    return new Pipeline().setStages(stages);
  }

  private static Dataset<Row> prepared(Dataset<Row> rows) {
    return pipeline(indexer(), assembler("x", "y")).fit(rows).transform(rows);
  }

  private static double metric(String name, Dataset<Row> scored) {
    return new MulticlassClassificationEvaluator().setMetricName(name).evaluate(scored);
  }

  @Test
  void aSavedPipelineNamesTwelveSpeciesFromTheFeaturesAlone() throws IOException {
    Dataset<Row> rows = flowers(12);
    Pipeline pipeline =
        pipeline(
            indexer(),
            assembler("x", "y"),
            estimator(),
            new IndexToString().setInputCol("prediction").setOutputCol("guess"));
    PipelineModel fitted = pipeline.fit(rows);
    fitted.save(folder + "/fitted");
    PipelineModel loaded = PipelineModel.load(folder + "/fitted");
    Dataset<Row> scored = loaded.transform(rows);

    assertThat(scored.schema()).isEqualTo(fitted.transform(rows).schema());
    assertThat(Local.columns(scored.schema()))
        .isEqualTo(Local.columns(pipeline.transformSchema(rows.schema())));
    assertThat(metric("logLoss", scored)).isLessThan(0.2);
    for (Row row : scored.collectAsList()) {
      Vector probability = row.getAs("probability");
      assertThat(row.<String>getAs("guess")).isEqualTo(row.getAs("species"));
      assertThat((double) probability.argmax()).isEqualTo(row.getAs("label"));
      assertThat(
              DoubleStream.of(row.<Vector>getAs("rawPrediction").toArray())
                  .map(Math::exp)
                  .toArray())
          .containsExactly(probability.toArray(), within(1e-12));
    }
    assertThat(loaded.transform(rows.select("x", "y")).select("guess").collectAsList())
        .isEqualTo(scored.select("guess").collectAsList());
  }

  @Test
  void aClassThatTrainingLackedKeepsItsPlace() {
    Dataset<Row> rows = prepared(flowers(5));
    Dataset<Row> seen = rows.where("label not in (1, 4)");
    BackpropModel model = estimator().fit(seen);
    Dataset<Row> scored = model.transform(rows);
    assertThat(scored.schema())
        .isEqualTo(model.transformSchema(rows.schema()))
        .isEqualTo(estimator().transformSchema(rows.schema()));
    assertThat(metric("logLoss", model.transform(seen))).isLessThan(0.1);
    assertThat(metric("accuracy", scored)).isEqualTo(0.6);
    assertThat(metric("logLoss", scored)).isFinite();
    Row row = scored.first();
    assertThat(row.<Vector>getAs("probability").toArray()).hasSize(5).endsWith(0);
    assertThat(row.<Vector>getAs("probability").apply(1)).isZero();
    assertThat(row.<Vector>getAs("rawPrediction").apply(1)).isFinite();
  }

  @ParameterizedTest
  @CsvSource({"'2 * kind + 1', 6, '1 3 5'", "'kind - 1', 3, '0 1 2'", "'2020 + kind', 3, '0 1 2'"})
  void plainNumbersArePositionsIfTheyCanBe(String label, int size, String positions) {
    Dataset<Row> rows = flowers(3).selectExpr("x", "y", label + " as label");
    BackpropModel fitted = estimator().setPipeline("task: classification").fit(rows);
    for (BackpropModel model : List.of(fitted, BackpropModel.of(fitted.model()))) {
      Dataset<Row> scored = model.transform(rows);
      assertThat(scored.where("prediction != label").count()).isZero();
      assertThat(scored.takeAsList(3))
          .map(row -> row.<Vector>getAs("probability"))
          .allMatch(vector -> vector.size() == size)
          .map(vector -> Integer.toString(vector.argmax()))
          .containsExactly(positions.split(" ", -1));
    }
  }

  @Test
  void theBinaryEvaluatorChoosesInACrossValidator() {
    Dataset<Row> rows =
        assembler("x", "y").transform(flowers(4)).selectExpr("features", "int(kind % 2) as label");
    BackpropEstimator estimator = estimator();
    ParamMap[] grid =
        Stream.of("[]", "8")
            .map(hidden ->
                ParamMap.empty()
                    .put(
                        estimator.settings(),
                        new String[] {"network.hidden=" + hidden, "training.stop.epochs=20"}))
            .toArray(ParamMap[]::new);
    double[] areas =
        new CrossValidator()
            .setEstimator(estimator)
            .setEvaluator(new BinaryClassificationEvaluator())
            .setEstimatorParamMaps(grid)
            .setNumFolds(2)
            .setParallelism(2)
            .setSeed(1)
            .fit(rows)
            .avgMetrics();
    assertThat(areas[0]).as("no line parts opposite corners").isLessThan(0.8);
    assertThat(areas[1]).isGreaterThan(0.99);
  }

  @Test
  void columnsOfOtherNamesServeARegression() throws IOException {
    Dataset<Row> rows =
        assembler("x", "y")
            .setOutputCol("in")
            .transform(flowers(12))
            .selectExpr("`in`", "3 * x - y as price", "x as label", "array(3 * x - y) as features");
    estimator().setFeaturesCol("in").setLabelCol("price").save(folder + "/estimator");
    BackpropEstimator estimator = BackpropEstimator.load(folder + "/estimator");
    BackpropModel model = estimator.fit(rows);
    Dataset<Row> scored = model.transform(rows);
    assertThat(Local.inputs(model)).containsExactly("in[1]", "in[2]");
    assertThat(scored.schema()).isEqualTo(estimator.transformSchema(rows.schema()));
    assertThat(new RegressionEvaluator().setLabelCol(model.getLabelCol()).evaluate(scored))
        .isLessThan(0.2);

    Dataset<Row> moved = rows.selectExpr("`in` as other", "array(0d, 0d) as `in`");
    assertThat(model.setFeaturesCol("other").transform(moved).select("prediction").collectAsList())
        .isEqualTo(scored.select("prediction").collectAsList());
  }

  @Test
  void sparseVectorsGiveWhatDenseOnesGive() {
    Dataset<Row> rows = flowers(12).selectExpr("kind", "kind % 3 = 0 as label");
    Dataset<Row> sparse =
        new OneHotEncoder().setInputCol("kind").setOutputCol("features").fit(rows).transform(rows);
    Dataset<Row> dense =
        sparse.withColumn(
            "features",
            org.apache.spark.ml.functions.vector_to_array(functions.col("features"), "float64"));
    assertThat(sparse.first().<Vector>getAs("features")).isInstanceOf(SparseVector.class);
    Dataset<Row> scored = estimator().fit(sparse).transform(sparse);
    assertThat(scored.where("prediction != string(label)").count()).isZero();
    assertThat(scored.select("probability").collectAsList())
        .isEqualTo(estimator().fit(dense).transform(dense).select("probability").collectAsList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "species | {} | x double, prediction string, probability, rawPrediction",
        "string(kind) | {} | x double, prediction string, probability, rawPrediction",
        "string(kind) | {task: regression} | x double, prediction double",
        "date_from_unix_date(int(kind)) | {task: classification} | x double, prediction string,"
            + " probability, rawPrediction",
        "kind | {categories: label} | x double, prediction double, probability, rawPrediction",
        "kind * 1e-9 | {task: classification} | x double, prediction double, probability,"
            + " rawPrediction",
      })
  void theEstimatorForeseesTheColumns(String label, String yaml, String expected) {
    Dataset<Row> rows = flowers(3).selectExpr(label + " as label", "x");
    BackpropEstimator estimator =
        estimator().setPipeline(yaml).setSettings("training.stop.epochs=1");
    List<String> columns = Local.columns(estimator.fit(rows).transform(rows).schema());
    assertThat(Local.columns(estimator.transformSchema(rows.schema()))).isEqualTo(columns);
    assertThat(String.join(", ", columns).replace(" vector", "")).endsWith(expected);
  }

  @Test
  void aStatedTaskLetsALaterStageReadTheProbabilitiesOfPlainNumbers() {
    Dataset<Row> rows = flowers(2).selectExpr("x", "y", "kind");
    PipelineModel fitted =
        pipeline(
                estimator().setPipeline("{target: kind, task: classification}"),
                assembler("probability", "rawPrediction"))
            .fit(rows);
    assertThat(fitted.transform(rows).first().<Vector>getAs("features").size()).isEqualTo(4);
    assertThat(((BackpropModel) fitted.stages()[0]).getLabelCol()).isEqualTo("kind");
  }

  @Test
  void laterTargetsHaveColumnsAndAnEmptyNameHasNone() {
    Dataset<Row> rows = flowers(3).selectExpr("x", "y", "species", "kind > 0 as big");
    BackpropEstimator estimator =
        estimator().setPipeline("target: [species, big]").setProbabilityCol("");
    Dataset<Row> scored = estimator.fit(rows).transform(rows);
    assertThat(Local.columns(scored.schema()))
        .isEqualTo(Local.columns(estimator.transformSchema(rows.schema())))
        .endsWith(
            "big boolean",
            "prediction string",
            "rawPrediction vector",
            "prediction_big string",
            "rawPrediction_big vector");
    AttributeGroup items = AttributeGroup.fromStructField(scored.schema().apply("rawPrediction"));
    assertThat(IntStream.range(0, items.size()).mapToObj(item -> items.getAttr(item).name().get()))
        .containsExactly("s0", "s1", "s2");
    assertThat(scored.first().<Vector>getAs("rawPrediction_big").argmax()).isZero();
  }

  @Test
  void aVectorOfAnotherSizeIsRefused() {
    Dataset<Row> rows =
        assembler("x", "y", "kind").transform(flowers(3)).withColumnRenamed("x", "label");
    BackpropModel model = estimator().setPipeline("ignore: 'features[3]'").fit(rows);
    assertThat(Local.inputs(model)).containsExactly("features[1]", "features[2]");
    assertThat(model.transform(rows).where("prediction is not null").count()).isEqualTo(600);
    assertThatThrownBy(() -> model.transform(prepared(flowers(3))))
        .hasMessageContaining("'features' has a row of 2 items, and the network takes 3");
    assertThatThrownBy(() -> model.transform(rows.selectExpr("array(y, y, y, y) features")).first())
        .hasStackTraceContaining("'features' has a row of 4 items, and the network takes 3");
    assertThatThrownBy(() -> model.transformSchema(flowers(3).schema()))
        .hasMessageContaining("no column 'features'; set featuresCol");
  }

  @Test
  void faultsInTheColumnsAreNamed() {
    Dataset<Row> rows = prepared(flowers(3));
    refused(estimator().setFeaturesCol("inputs"), rows, "no column 'inputs'; set featuresCol");
    refused(estimator().setFeaturesCol("species"), rows, "'species' is of type string");
    refused(estimator().setLabelCol("price"), rows, "Its columns are 'kind', 'species'");
    refused(estimator().setLabelCol("features"), rows, "the label 'features' is of type vector");
    refused(estimator().setLabelCol("x").setPipeline("target: y"), rows, "state only one");
    refused(estimator().setRawPredictionCol("x"), rows, "or set rawPredictionCol");
    Attribute two = NominalAttribute.defaultAttr().withValues("a", "b");
    refused(
        estimator(),
        rows.withMetadata("label", two.toMetadata()),
        "holds 2, but its metadata gives the classes 0 to 1");
    BackpropModel byName = estimator().fit(rows.select("x", "y", "label"));
    assertThatThrownBy(() -> byName.setFeaturesCol("features").transform(rows))
        .hasMessageContaining("the model reads columns by name");
  }

  private static void refused(BackpropEstimator estimator, Dataset<Row> rows, String message) {
    assertThatThrownBy(() -> estimator.fit(rows))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void stagesThatTheFirstReleaseSavedStillWork() throws IOException {
    String released = "src/test/resources/released/";
    Dataset<Row> rows = SPARK.range(60).selectExpr("double(id) as x", "if(id < 30, 0d, 1d) as y");
    Dataset<Row> scored = BackpropModel.load(released + "model").transform(rows);
    assertThat(scored.collectAsList().get(28).<Vector>getAs("probability").apply(1))
        .isCloseTo(3.5783966675584947E-4, within(1e-8));
    assertThat(new BinaryClassificationEvaluator().setLabelCol("y").evaluate(scored)).isEqualTo(1);

    BackpropModel.load(released + "renamed").save(folder + "/again");
    assertThat(BackpropModel.load(folder + "/again").transform(scored).columns())
        .endsWith("rawPrediction", "guess", "chance");

    BackpropEstimator estimator = BackpropEstimator.load(released + "estimator");
    assertThat(estimator.fit(rows.withColumnRenamed("y", "label")).model().targets())
        .containsExactly("label");
    assertThat(estimator.setLabelCol("y").fit(rows).model().targets()).containsExactly("y");
  }
}
