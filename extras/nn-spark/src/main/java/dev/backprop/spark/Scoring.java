package dev.backprop.spark;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.backprop.api.Table;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.StructType;

/** Applies a model to the rows of a DataFrame. */
final class Scoring {
  private static final String POSITION = "(position)";

  private Scoring() {}

  /** The schema is the DataFrame's, with the model's {@link Outputs}. */
  static Dataset<Row> apply(byte[] saved, Model model, Dataset<?> rows, StructType schema) {
    boolean ordered = readsWindows(model);
    List<Field> all = Field.allOf(rows);
    Tables tables =
        new Tables(ordered ? all : Field.giving(all, model.neededInputs()), rows.schema());
    if (!ordered) {
      // A missing column is then refused now, and not in every task.
      model.predict(tables.builder(List.of()).build());
    }
    JavaRDD<InternalRow> scored =
        Tables.rowsOf(ordered ? rows.coalesce(1) : rows)
            .mapPartitions(
                partition -> {
                  Model own = Framework.get().load(new ByteArrayInputStream(saved));
                  return ordered
                      ? inOrder(own, tables, partition)
                      : inBatches(own, tables, partition);
                });
    return ((org.apache.spark.sql.classic.SparkSession) rows.sparkSession())
        .internalCreateDataFrame(scored.rdd(), schema, false);
  }

  private static boolean readsWindows(Model model) {
    return model.isSeries()
        || (model.pipeline().get("signals") instanceof Map<?, ?> signals
            && signals.containsKey("window"));
  }

  private static Iterator<InternalRow> inBatches(
      Model model, Tables tables, Iterator<InternalRow> rows) {
    Outputs outputs = new Outputs(model);
    return Iterators.concat(
        Iterators.transform(
            tables.batches(rows),
            batch -> {
              Table predictions = model.predict(tables.builder(batch).build());
              InternalRow[] joined = new InternalRow[batch.size()];
              Arrays.setAll(
                  joined, row -> new JoinedRow(batch.get(row), outputs.of(predictions, row)));
              return Iterators.forArray(joined);
            }));
  }

  /** An answer goes to the row that it predicts, or that ends its window. */
  private static Iterator<InternalRow> inOrder(
      Model model, Tables tables, Iterator<InternalRow> partition) {
    List<InternalRow> rows = Lists.newArrayList(Iterators.transform(partition, InternalRow::copy));
    // A bare number could be one of the model's markers of a missing value.
    Table table =
        tables
            .builder(rows)
            .text(
                POSITION,
                IntStream.range(0, rows.size()).mapToObj(row -> "#" + row).toArray(String[]::new))
            .build();
    Outputs outputs = new Outputs(model);
    Map<Integer, InternalRow> answers = new HashMap<>();
    model.predict(
        Framework.get().dataset(Pipeline.of(table), model),
        List.of(POSITION),
        predictions -> {
          for (int row = 0; row < predictions.rows(); row++) {
            String position = predictions.text(predictions.columns().size() - 1, row);
            answers.put(Integer.parseInt(position.substring(1)), outputs.of(predictions, row));
          }
        });
    return IntStream.range(0, rows.size())
        .<InternalRow>mapToObj(
            row -> new JoinedRow(rows.get(row), answers.getOrDefault(row, outputs.none())))
        .iterator();
  }
}
