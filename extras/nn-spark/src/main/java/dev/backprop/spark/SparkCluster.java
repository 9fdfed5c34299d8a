package dev.backprop.spark;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.core.Backprop;
import dev.backprop.core.Cluster;
import dev.backprop.core.ClusterWorker;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** A DataFrame's partitions as the rows that {@link Backprop#train(Pipeline, Cluster)} takes. */
public final class SparkCluster implements Cluster {
  /** Answers are combined on executors, this many at a time, until no more are left than this. */
  private static final int FAN_IN = 16;

  private final Dataset<?> rows;
  private final List<Field> fields;

  private interface Work<T> extends Serializable {
    T on(ClusterWorker worker, Iterator<Table> batches);
  }

  private interface Combiner<T> extends BinaryOperator<T>, Serializable {}

  /** The rows must come out the same, in the same partitions, each time that they are computed. */
  public SparkCluster(Dataset<?> rows) {
    this(rows, Field.allOf(rows));
  }

  /** Just some of its fields. */
  SparkCluster(Dataset<?> rows, List<Field> fields) {
    this.rows = rows;
    this.fields = fields;
  }

  @Override
  public String label() {
    return "the DataFrame";
  }

  @Override
  public Schema schema() {
    return Schema.of(fields.stream().flatMap(field -> field.columns().stream()).toList());
  }

  @Override
  public byte[] survey(List<Column> columns, String brief) {
    return combined(
        onEach(columns, (worker, batches) -> worker.survey(brief, batches)), ClusterWorker::merge);
  }

  @Override
  public Session load(List<Column> columns, String brief) {
    // Spark computes a share again, from its rows, if it is lost or there is no room to keep it.
    JavaRDD<UnaryOperator<double[]>> shares =
        onEach(columns, (worker, batches) -> worker.load(brief, batches))
            .persist(StorageLevel.MEMORY_ONLY());
    return new Session() {
      @Override
      public double[] ask(double[] request) {
        return answers(shares, request);
      }

      @Override
      public void close() {
        shares.unpersist(false);
      }
    };
  }

  private static double[] answers(JavaRDD<UnaryOperator<double[]>> shares, double[] request) {
    return combined(shares.map(share -> share.apply(request)), ClusterWorker::add);
  }

  private <T> JavaRDD<T> onEach(List<Column> columns, Work<T> work) {
    List<Field> read = Field.giving(fields, columns);
    Dataset<Row> selected = Tables.select(rows, read);
    Tables tables = new Tables(read, selected.schema());
    return Tables.rowsOf(selected)
        .mapPartitionsWithIndex(
            (index, partition) ->
                List.of(work.on(Framework.get().worker(index), tables.of(partition))).iterator(),
            false);
  }

  /**
   * Combines one value from each partition, in their order. Spark's own tree takes them as they
   * come, and the rounding of a sum would then depend on which task ended first.
   */
  private static <T> T combined(JavaRDD<T> values, Combiner<T> combiner) {
    int count = values.getNumPartitions();
    if (count <= FAN_IN) {
      return Framework.unwrapping(values::collect).stream()
          .reduce(combiner)
          .orElseThrow(() -> new InputException("the DataFrame has no rows"));
    }
    // The hash of a small whole number is itself, so group n lands in partition n.
    JavaRDD<T> fewer =
        JavaPairRDD.fromJavaRDD(
                values.mapPartitionsWithIndex(
                    (index, one) ->
                        List.of(new Tuple2<>(index / FAN_IN, new Tuple2<>(index, one.next())))
                            .iterator(),
                    false))
            .groupByKey((count - 1) / FAN_IN + 1)
            .map(group ->
                StreamSupport.stream(group._2().spliterator(), false)
                    .sorted(Comparator.comparing(Tuple2::_1))
                    .map(Tuple2::_2)
                    .reduce(combiner)
                    .orElseThrow());
    return combined(fewer, combiner);
  }
}
