package dev.backprop.spark;

import dev.backprop.api.TrainingListener;
import dev.backprop.core.Pipeline;
import dev.backprop.core.TrainingResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.Transformer;
import org.apache.spark.ml.classification.MultilayerPerceptronClassificationModel;
import org.apache.spark.ml.classification.MultilayerPerceptronClassifier;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Times training and scoring against Spark's own network. Its argument is the number of rows. */
public final class Race {
  private static final int COLUMNS = 50;
  private static final int HIDDEN = 64;
  private static final int CLASSES = 3;
  private static final int ITERATIONS = 50;

  private Race() {}

  public static void main(String[] args) {
    int count = Integer.parseInt(args[0]);
    Dataset<Row> rows = data(count);
    System.out.println(
        "BLAS: " + dev.ludovic.netlib.blas.NativeBLAS.getInstance().getClass().getSimpleName());
    MultilayerPerceptronClassifier theirs =
        new MultilayerPerceptronClassifier()
            .setLayers(new int[] {COLUMNS, HIDDEN, CLASSES})
            .setTol(0)
            .setSeed(1);
    theirs.setMaxIter(3).fit(rows);
    long began = System.nanoTime();
    MultilayerPerceptronClassificationModel rival = theirs.setMaxIter(ITERATIONS).fit(rows);
    double goal = report("MultilayerPerceptronClassifier", ITERATIONS, began, rival, rows);
    for (String precision : List.of("float32", "float64")) {
      String yaml =
          "{target: label, task: classification, split: {validation: 0, test: 0}, precision: "
              + precision
              + ", network: {hidden: "
              + HIDDEN
              + ", activation: sigmoid}}";
      // A first run finds how many epochs reach the goal, and warms the JVM as Spark's did.
      List<TrainingListener.Epoch> curve = new ArrayList<>();
      TrainingResult scout =
          Local.BACKPROP.train(
              Pipeline.parse(yaml)
                  .epochs(2 * ITERATIONS)
                  .with("listeners", (TrainingListener) curve::add),
              new SparkCluster(rows));
      int epochs =
          curve.stream()
              .filter(epoch -> epoch.trainingLoss() <= goal)
              .findFirst()
              .orElseThrow()
              .number();
      began = System.nanoTime();
      BackpropModel ours =
          new BackpropEstimator()
              .setPipeline(yaml)
              .setSettings("training.stop.epochs=" + epochs)
              .fit(rows);
      report("Backprop in " + precision, epochs, began, ours, rows);
      System.out.printf(
          Locale.ROOT,
          "  %.0f ms an epoch in the first run%n",
          1000 * scout.seconds() / scout.epochs());
    }
    rounds(rows);
    rounds(data(1000));
    Local.SPARK.stop();
  }

  private static Dataset<Row> data(int count) {
    JavaRDD<Row> rows =
        Local.SPARK
            .range(0, count, 1, 2)
            .javaRDD()
            .map(number -> {
              SplittableRandom random = new SplittableRandom(number);
              double[] x = DoubleStream.generate(random::nextGaussian).limit(COLUMNS).toArray();
              double score =
                  x[0] * x[1]
                      + Math.sin(2 * x[2])
                      + Arrays.stream(x, 3, 13).sum() / 3
                      + 0.3 * random.nextGaussian();
              return RowFactory.create(
                  Vectors.dense(x), score < -0.7 ? 0.0 : score < 0.7 ? 1.0 : 2.0);
            });
    Dataset<Row> frame =
        Local.SPARK
            .createDataFrame(
                rows,
                new StructType()
                    .add("features", SQLDataTypes.VectorType())
                    .add("label", DataTypes.DoubleType))
            .cache();
    frame.count();
    return frame;
  }

  /**
   * Prints a fit's time, and its best time of five to score. Returns its loss, as Spark finds it.
   */
  private static double report(
      String name, int epochs, long began, Transformer model, Dataset<Row> rows) {
    double fitted = (System.nanoTime() - began) / 1e9;
    double scored = Double.POSITIVE_INFINITY;
    for (int round = 0; round < 5; round++) {
      long start = System.nanoTime();
      model
          .transform(rows)
          .select("prediction", "probability")
          .write()
          .format("noop")
          .mode("overwrite")
          .save();
      scored = Math.min(scored, (System.nanoTime() - start) / 1e9);
    }
    double loss =
        model
            .transform(rows)
            .select("probability", "label")
            .javaRDD()
            .mapToDouble(row -> -Math.log(row.<Vector>getAs(0).apply((int) row.getDouble(1))))
            .mean();
    System.out.printf(
        Locale.ROOT,
        "%s: loss %.4f after %d epochs in %.1f s; scores in %.2f s%n",
        name,
        loss,
        epochs,
        fitted,
        scored);
    return loss;
  }

  /** Times rounds alone, with a trainer that takes one for each epoch, and counts their bytes. */
  private static void rounds(Dataset<Row> rows) {
    List<Long> ends = new ArrayList<>();
    AtomicLong resultBytes = new AtomicLong();
    org.apache.spark.scheduler.SparkListener counter =
        new org.apache.spark.scheduler.SparkListener() {
          @Override
          public void onTaskEnd(org.apache.spark.scheduler.SparkListenerTaskEnd task) {
            if (ends.size() == 30) {
              resultBytes.set(task.taskMetrics().resultSize());
            }
          }
        };
    Local.SPARK.sparkContext().addSparkListener(counter);
    Local.BACKPROP.train(
        Pipeline.parse(
                "{target: label, task: classification, training: {trainer: rprop, keep: last}}")
            .hidden(HIDDEN)
            .activation("sigmoid")
            .split(0, 0)
            .epochs(41)
            .with("listeners", (TrainingListener) epoch -> ends.add(System.nanoTime())),
        new SparkCluster(rows));
    Local.SPARK.sparkContext().removeSparkListener(counter);
    System.out.printf(
        Locale.ROOT,
        "A round on %d rows: %.1f ms, and %d bytes from each partition%n",
        rows.count(),
        (ends.get(40) - ends.get(10)) / 30e6,
        resultBytes.get());
  }
}
