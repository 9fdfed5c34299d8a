package dev.backprop.spark;

import dev.backprop.api.Cells;
import dev.backprop.core.Pipeline;
import dev.backprop.core.TrainingResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/**
 * Trains a network on a DataFrame, whose rows stay on the executors. Every column that the pipeline
 * does not name as a target, or ignore, is an input.
 */
public final class BackpropEstimator extends org.apache.spark.ml.Estimator<BackpropModel>
    implements DefaultParamsWritable {
  private final String uid;
  private final Param<String> pipeline;
  private final StringArrayParam settings;
  private final Param<String> predictionCol;
  private final Param<String> probabilityCol;

  public BackpropEstimator() {
    this(Identifiable.randomUID("backprop"));
  }

  public BackpropEstimator(String uid) {
    this.uid = uid;
    pipeline = TextParams.of(uid, "pipeline", "a pipeline as YAML, in which data is passed over");
    settings = new StringArrayParam(this, "settings", "pipeline keys to set, each as KEY=VALUE");
    predictionCol = TextParams.prediction(uid);
    probabilityCol = TextParams.probability(uid);
    setDefault(pipeline, "target: label");
    setDefault(settings, new String[0]);
    setDefault(predictionCol, TextParams.PREDICTION);
    setDefault(probabilityCol, TextParams.PROBABILITY);
  }

  public static MLReader<BackpropEstimator> read() {
    return new DefaultParamsReader<>();
  }

  public static BackpropEstimator load(String path) {
    return read().load(path);
  }

  @Override
  public String uid() {
    return uid;
  }

  public Param<String> pipeline() {
    return pipeline;
  }

  /** Such as {@code network.hidden=[8]}; these are what a grid of parameters varies. */
  public StringArrayParam settings() {
    return settings;
  }

  public Param<String> predictionCol() {
    return predictionCol;
  }

  public Param<String> probabilityCol() {
    return probabilityCol;
  }

  public BackpropEstimator setPipeline(String yaml) {
    set(pipeline, yaml);
    return this;
  }

  public BackpropEstimator setSettings(String... assignments) {
    set(settings, assignments);
    return this;
  }

  public BackpropEstimator setPredictionCol(String name) {
    set(predictionCol, name);
    return this;
  }

  public BackpropEstimator setProbabilityCol(String name) {
    set(probabilityCol, name);
    return this;
  }

  private Pipeline stated(StructType schema) {
    Pipeline stated = Pipeline.parse(getOrDefault(pipeline));
    for (String assignment : getOrDefault(settings)) {
      stated = stated.set(assignment);
    }
    // Numbers that Spark marks as labels, as its StringIndexer does, are classes.
    if (stated.get("task").isEmpty()
        && firstTarget(stated, schema)
            .filter(
                field ->
                    field.dataType() instanceof NumericType
                        && Attribute.fromStructField(field).isNominal())
            .isPresent()) {
      stated = stated.with("task", "classification");
    }
    // Spark's users hold out their own test rows.
    return stated.get("split.test").isPresent() ? stated : stated.with("split.test", 0);
  }

  private static Optional<StructField> firstTarget(Pipeline stated, StructType schema) {
    Object named = stated.keys().get("target");
    Object first = named instanceof List<?> names && !names.isEmpty() ? names.get(0) : named;
    return Stream.of(schema.fields())
        .filter(field -> Cells.nameKey(field.name()).equals(Cells.nameKey(String.valueOf(first))))
        .findFirst();
  }

  @Override
  public BackpropModel fit(Dataset<?> rows) {
    TrainingResult result = Framework.get().train(stated(rows.schema()), new SparkCluster(rows));
    result.notes().forEach(LoggerFactory.getLogger(BackpropEstimator.class)::warn);
    BackpropModel model = new BackpropModel(uid).holding(result.model());
    return copyValues(model, ParamMap.empty()).setParent(this);
  }

  /** Only the rows can settle the task, so this goes by the type of the first target. */
  @Override
  public StructType transformSchema(StructType schema) {
    Pipeline stated = stated(schema);
    boolean text =
        firstTarget(stated, schema)
            .filter(field -> !(field.dataType() instanceof NumericType))
            .isPresent();
    StructType predicted =
        schema.add(getOrDefault(predictionCol), text ? DataTypes.StringType : DataTypes.DoubleType);
    return text || "classification".equals(stated.keys().get("task"))
        ? predicted.add(getOrDefault(probabilityCol), SQLDataTypes.VectorType())
        : predicted;
  }

  @Override
  public BackpropEstimator copy(ParamMap extra) {
    return defaultCopy(extra);
  }
}
