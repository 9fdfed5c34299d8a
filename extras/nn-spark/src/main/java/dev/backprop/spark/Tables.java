package dev.backprop.spark;

import com.google.common.collect.Iterators;
import dev.backprop.api.Table;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * Turns some fields of a DataFrame's rows into tables. It reads Spark's internal rows, which unlike
 * the public ones need no object for each number.
 */
record Tables(List<Field> fields, StructType schema) implements Serializable {
  /** The rows of a batch, with its table, stay in the processor's cache. */
  private static final int BATCH_CELLS = 1 << 15;

  static JavaRDD<InternalRow> rowsOf(Dataset<?> rows) {
    return rows.queryExecution().toRdd().toJavaRDD();
  }

  /** Just some fields of a DataFrame, so that Spark need read no others. */
  static Dataset<Row> select(Dataset<?> rows, List<Field> fields) {
    return rows.select(
        fields.stream()
            .map(field -> Field.named(field.field().name()))
            .toArray(org.apache.spark.sql.Column[]::new));
  }

  /** Rows that are copied, since Spark reuses the one that it hands out. */
  Iterator<List<InternalRow>> batches(Iterator<InternalRow> rows) {
    int width = fields.stream().mapToInt(field -> Math.max(1, field.size())).sum();
    return Iterators.partition(
        Iterators.transform(rows, InternalRow::copy),
        Math.max(256, BATCH_CELLS / Math.max(1, width)));
  }

  Iterator<Table> of(Iterator<InternalRow> rows) {
    return Iterators.transform(batches(rows), batch -> builder(batch).build());
  }

  Table.Builder builder(List<InternalRow> rows) {
    Table.Builder table = Table.builder().places(row -> "a row of the DataFrame");
    fields.forEach(field -> field.addTo(table, rows, schema.fieldIndex(field.field().name())));
    return table;
  }
}
