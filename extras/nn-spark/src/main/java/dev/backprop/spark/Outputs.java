package dev.backprop.spark;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.core.Model;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The columns that a model adds to a DataFrame: for each target its prediction, and any
 * probabilities.
 */
final class Outputs {
  @SuppressWarnings("unchecked") // Spark hides the type's class, but this is what it is.
  private static final UserDefinedType<org.apache.spark.ml.linalg.Vector> VECTOR =
      (UserDefinedType<org.apache.spark.ml.linalg.Vector>) SQLDataTypes.VectorType();

  private final List<String> targets;
  private final List<List<String>> classes;

  /** For each target, the number that each label spells; none unless all of them spell one. */
  private final List<Map<String, Double>> numbers;

  Outputs(Model model) {
    targets = model.targets();
    classes = targets.stream().map(model::classes).toList();
    numbers = classes.stream().map(Outputs::numbers).toList();
  }

  /** Spark's evaluators take classes only as numbers. A code such as 007 must stay text. */
  private static Map<String, Double> numbers(List<String> labels) {
    return labels.stream().allMatch(label -> label.matches("-?(0|[1-9]\\d{0,14})(\\.\\d+)?"))
        ? labels.stream().collect(Collectors.toMap(label -> label, Double::valueOf))
        : Map.of();
  }

  StructType addedTo(StructType schema, String prediction, String probability) {
    StructType all = schema;
    for (int target = 0; target < targets.size(); target++) {
      String suffix = target == 0 ? "" : "_" + targets.get(target);
      boolean classifies = !classes.get(target).isEmpty();
      boolean text = classifies && numbers.get(target).isEmpty();
      all = with(all, prediction + suffix, text ? DataTypes.StringType : DataTypes.DoubleType);
      all = classifies ? with(all, probability + suffix, VECTOR) : all;
    }
    return all;
  }

  private static StructType with(StructType schema, String name, DataType type) {
    if (Stream.of(schema.fieldNames()).anyMatch(name::equalsIgnoreCase)) {
      throw new InputException(
          "the DataFrame has a column "
              + Cells.quote(name)
              + " already; rename it, or set predictionCol or probabilityCol");
    }
    return schema.add(name, type);
  }

  /** Nulls, for a row that has no prediction. */
  InternalRow none() {
    return new GenericInternalRow(targets.size() * (classes.get(0).isEmpty() ? 1 : 2));
  }

  /** From a table that {@link Model#predict(Table)} gave. */
  InternalRow of(Table predictions, int row) {
    InternalRow values = none();
    for (int target = 0, next = 0, column = targets.size(); target < targets.size(); target++) {
      if (classes.get(target).isEmpty()) {
        double quantity = predictions.number(target, row);
        values.update(next++, Double.isNaN(quantity) ? null : quantity);
        continue;
      }
      String label = predictions.text(target, row);
      Object number = numbers.get(target).get(label);
      values.update(next++, number == null ? UTF8String.fromString(label) : number);
      double[] chances = new double[classes.get(target).size()];
      for (int index = 0; index < chances.length; index++) {
        chances[index] = predictions.number(column++, row);
      }
      values.update(next++, VECTOR.serialize(Vectors.dense(chances)));
    }
    return values;
  }
}
