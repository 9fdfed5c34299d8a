package dev.backprop.spark;

import dev.backprop.core.Comparing;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Variations;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Comparisons and searches whose runs are Spark tasks. Each run holds all the rows, as on one
 * machine, and gives the same result as there.
 */
public final class Experiments {
  private Experiments() {}

  /** Makes a pipeline anew on each executor. */
  public interface Recipe extends Serializable {
    Pipeline pipeline();
  }

  /**
   * Call {@link Comparing#run} or {@link Comparing#tune} on the result.
   *
   * @param variations each as KEY=A,B
   * @param metric the one to compare by; empty for the task's own
   */
  public static Comparing of(
      SparkSession spark, Recipe recipe, List<String> variations, String metric) {
    List<String> varied = new ArrayList<>(variations);
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return comparing(recipe, varied, metric)
        .dispatch(requests ->
            Framework.unwrapping(
                context
                        .parallelize(requests, requests.size())
                        .map(request -> comparing(recipe, varied, metric).answer(request))
                    ::collect));
  }

  /**
   * As {@link #of(SparkSession, Recipe, List, String)}, with a DataFrame for the pipeline's data.
   */
  public static Comparing of(
      Dataset<?> rows, Recipe recipe, List<String> variations, String metric) {
    return of(rows.sparkSession(), with(recipe, "data", rows), variations, metric);
  }

  /** With a DataFrame's rows under a key. They come through the driver, once. */
  static Recipe with(Recipe recipe, String key, Dataset<?> rows) {
    Tables tables = new Tables(Field.allOf(rows), rows.schema());
    Broadcast<List<InternalRow>> all =
        JavaSparkContext.fromSparkContext(rows.sparkSession().sparkContext())
            .broadcast(new ArrayList<>(Tables.rowsOf(rows).map(InternalRow::copy).collect()));
    return () -> recipe.pipeline().with(key, tables.builder(all.value()).build());
  }

  private static Comparing comparing(Recipe recipe, List<String> variations, String metric) {
    Comparing comparing = Framework.get().compare(Variations.of(recipe.pipeline(), variations));
    return metric.isEmpty() ? comparing : comparing.metric(metric);
  }
}
