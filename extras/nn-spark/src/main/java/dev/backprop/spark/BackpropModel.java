package dev.backprop.spark;

import dev.backprop.core.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Applies a model to a DataFrame, whose columns are matched by name. It adds a prediction and, for
 * classes, a vector of probabilities in the order of {@link Model#classes}. The columns of a later
 * target x have _x after their names.
 */
public final class BackpropModel extends org.apache.spark.ml.Model<BackpropModel>
    implements MLWritable {
  private static final String FILE = "backprop.model";

  private final String uid;
  private final Param<String> predictionCol;
  private final Param<String> probabilityCol;
  private byte[] saved = {};

  /** For Spark's own use: this has no model yet. */
  public BackpropModel(String uid) {
    this.uid = uid;
    predictionCol = TextParams.prediction(uid);
    probabilityCol = TextParams.probability(uid);
    setDefault(predictionCol, TextParams.PREDICTION);
    setDefault(probabilityCol, TextParams.PROBABILITY);
  }

  /** The stage for any model, however it was trained. */
  public static BackpropModel of(Model model) {
    return new BackpropModel(Identifiable.randomUID("backprop")).holding(model);
  }

  BackpropModel holding(Model model) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      model.save(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    saved = out.toByteArray();
    return this;
  }

  /** The ordinary model, which can be saved for {@code nn predict} or exported. */
  public Model model() {
    return Framework.get().load(new ByteArrayInputStream(saved));
  }

  @Override
  public String uid() {
    return uid;
  }

  public Param<String> predictionCol() {
    return predictionCol;
  }

  public Param<String> probabilityCol() {
    return probabilityCol;
  }

  public BackpropModel setPredictionCol(String name) {
    set(predictionCol, name);
    return this;
  }

  public BackpropModel setProbabilityCol(String name) {
    set(probabilityCol, name);
    return this;
  }

  @Override
  public Dataset<Row> transform(Dataset<?> rows) {
    return Scoring.apply(saved, model(), rows, transformSchema(rows.schema()));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new Outputs(model())
        .addedTo(schema, getOrDefault(predictionCol), getOrDefault(probabilityCol));
  }

  @Override
  public BackpropModel copy(ParamMap extra) {
    BackpropModel copy = copyValues(new BackpropModel(uid), extra);
    copy.saved = saved;
    return copy.setParent(parent());
  }

  /** The folder holds the parameters, and the model as an ordinary file. */
  @Override
  public MLWriter write() {
    return new DefaultParamsWriter(this) {
      @Override
      public void saveImpl(String path) {
        super.saveImpl(path);
        new SharedFile(sparkSession(), path + "/" + FILE).write(model());
      }
    };
  }

  public static MLReader<BackpropModel> read() {
    return new DefaultParamsReader<BackpropModel>() {
      @Override
      public BackpropModel load(String path) {
        return super.load(path).holding(new SharedFile(sparkSession(), path + "/" + FILE).model());
      }
    };
  }

  public static BackpropModel load(String path) {
    return read().load(path);
  }
}
