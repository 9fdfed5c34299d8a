package dev.backprop.spark;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.UserDefinedType;
import org.slf4j.LoggerFactory;

/**
 * One column of a DataFrame as Backprop's columns. A vector or an array x gives x[1], x[2] and so
 * on.
 *
 * @param size the items of a vector or an array; 0 for a single value
 */
record Field(StructField field, int size) implements Serializable {
  /** Metadata of a column of text, which names the {@link Column.Type} that its cells spell. */
  static final String SPELT_TYPE = "backprop.type";

  private static final double MICROSECONDS_A_DAY = 86_400e6;

  /** Those of a type that a network can read. */
  static List<Field> allOf(Dataset<?> rows) {
    List<Field> fields = new ArrayList<>();
    for (StructField field : rows.schema().fields()) {
      DataType type = field.dataType();
      if (isVector(type)
          || (type instanceof ArrayType array && array.elementType() instanceof NumericType)) {
        fields.add(new Field(field, size(rows, field)));
      } else if (type instanceof NumericType || isText(type) || isDate(type)) {
        fields.add(new Field(field, 0));
      } else {
        LoggerFactory.getLogger(Field.class)
            .warn(
                "Left out {}, which is of type {}", Cells.quote(field.name()), type.simpleString());
      }
    }
    return fields;
  }

  /** Those of some fields that give any of these columns. */
  static List<Field> giving(List<Field> fields, Collection<Column> columns) {
    Set<String> wanted =
        columns.stream().map(column -> Cells.nameKey(column.name())).collect(Collectors.toSet());
    return fields.stream()
        .filter(
            field ->
                field.columns().stream()
                    .anyMatch(own -> wanted.contains(Cells.nameKey(own.name()))))
        .toList();
  }

  /** The column of this very name, even if that has dots. */
  static org.apache.spark.sql.Column named(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  private static int size(Dataset<?> rows, StructField field) {
    int declared = isVector(field.dataType()) ? AttributeGroup.fromStructField(field).size() : -1;
    if (declared > 0) {
      return declared;
    }
    return rows.select(named(field.name())).na().drop().takeAsList(1).stream()
        .mapToInt(
            row -> row.get(0) instanceof Vector vector ? vector.size() : row.getList(0).size())
        .reduce(1, Math::max);
  }

  private static boolean isVector(DataType type) {
    return type.equals(SQLDataTypes.VectorType());
  }

  private static boolean isText(DataType type) {
    return type instanceof StringType || type.equals(DataTypes.BooleanType);
  }

  private static boolean isDate(DataType type) {
    return List.of(DataTypes.DateType, DataTypes.TimestampType, DataTypes.TimestampNTZType)
        .contains(type);
  }

  List<Column> columns() {
    if (size > 0) {
      return IntStream.rangeClosed(1, size)
          .mapToObj(number -> new Column(field.name() + "[" + number + "]", Column.Type.NUMBER))
          .toList();
    }
    Column.Type type =
        field.metadata().contains(SPELT_TYPE)
            ? Column.Type.valueOf(field.metadata().getString(SPELT_TYPE))
            : isText(field.dataType())
                ? Column.Type.TEXT
                : isDate(field.dataType()) ? Column.Type.DATE : Column.Type.NUMBER;
    return List.of(new Column(field.name(), type));
  }

  /** Adds its columns of some rows, in which it lies at a position. */
  void addTo(Table.Builder table, List<InternalRow> rows, int position) {
    DataType type = field.dataType();
    if (size > 0) {
      addItems(table, rows, position);
    } else if (isText(type)) {
      table.text(
          field.name(),
          rows.stream()
              .map(row -> row.isNullAt(position) ? "" : row.get(position, type).toString())
              .toArray(String[]::new));
    } else {
      double[] cells = new double[rows.size()];
      for (int index = 0; index < cells.length; index++) {
        cells[index] = number(rows.get(index), position, type);
      }
      if (isDate(type)) {
        double units = type.equals(DataTypes.DateType) ? 1 : MICROSECONDS_A_DAY;
        table.dates(field.name(), DoubleStream.of(cells).map(time -> time / units).toArray());
      } else {
        table.numbers(field.name(), cells);
      }
    }
  }

  private void addItems(Table.Builder table, List<InternalRow> rows, int position) {
    double[][] cells = new double[size][rows.size()];
    for (int index = 0; index < rows.size(); index++) {
      double[] items = items(rows.get(index), position);
      if (items.length != size) {
        throw new InputException(
            "column "
                + Cells.quote(field.name())
                + " has "
                + size
                + " items in one row and "
                + items.length
                + " in another; give every row as many");
      }
      for (int item = 0; item < size; item++) {
        cells[item][index] = items[item];
      }
    }
    List<Column> columns = columns();
    IntStream.range(0, size).forEach(item -> table.numbers(columns.get(item).name(), cells[item]));
  }

  private double[] items(InternalRow row, int position) {
    if (row.isNullAt(position)) {
      return DoubleStream.generate(() -> Double.NaN).limit(size).toArray();
    }
    if (field.dataType() instanceof UserDefinedType<?> vector) {
      return ((Vector) vector.deserialize(row.get(position, vector.sqlType()))).toArray();
    }
    ArrayData array = row.getArray(position);
    DataType type = ((ArrayType) field.dataType()).elementType();
    return IntStream.range(0, array.numElements())
        .mapToDouble(item -> number(array, item, type))
        .toArray();
  }

  private static double number(
      org.apache.spark.sql.catalyst.expressions.SpecializedGetters values,
      int position,
      DataType type) {
    if (values.isNullAt(position)) {
      return Double.NaN;
    }
    if (type instanceof org.apache.spark.sql.types.DoubleType) {
      return values.getDouble(position);
    }
    Object value = values.get(position, type);
    return value instanceof org.apache.spark.sql.types.Decimal decimal
        ? decimal.toDouble()
        : ((Number) value).doubleValue();
  }
}
