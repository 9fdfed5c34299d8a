package dev.backprop.spark;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.slf4j.LoggerFactory;

/**
 * One column of a DataFrame as Backprop's columns. A vector or an array x gives x[1], x[2] and so
 * on.
 *
 * @param name what Backprop calls it
 * @param size the items of a vector or an array; 0 for a single value
 */
record Field(StructField field, String name, int size) implements Serializable {
  /** Metadata of a column of text, which names the {@link Column.Type} that its cells spell. */
  static final String SPELT_TYPE = "backprop.type";

  private static final double MICROSECONDS_A_DAY = 86_400e6;
  private static final int LISTED = 20;

  /** The name of an item of a vector, such as x[1]. */
  record Item(String vector, int number) {
    private static final Pattern NAME = Pattern.compile("(.*)\\[([1-9]\\d{0,8})]");

    static Optional<Item> parse(String name) {
      return Optional.of(NAME.matcher(name))
          .filter(Matcher::matches)
          .map(parts -> new Item(parts.group(1), Integer.parseInt(parts.group(2))));
    }
  }

  /** Those of a type that a network can read. */
  static List<Field> allOf(Dataset<?> rows) {
    return allOf(rows, field -> true);
  }

  static List<Field> allOf(Dataset<?> rows, Predicate<StructField> wanted) {
    List<Field> fields = new ArrayList<>();
    for (StructField field : Stream.of(rows.schema().fields()).filter(wanted).toList()) {
      DataType type = field.dataType();
      if (hasItems(type)) {
        fields.add(new Field(field, field.name(), size(rows, field)));
      } else if (isSingle(type)) {
        fields.add(new Field(field, field.name(), 0));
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
        .filter(field ->
            field.columns().stream().anyMatch(own -> wanted.contains(Cells.nameKey(own.name()))))
        .toList();
  }

  /** The column of this very name, even if that has dots. */
  static org.apache.spark.sql.Column named(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  /** The column that has this name as Backprop matches names, or best of all exactly. */
  static Optional<StructField> find(StructType schema, String name) {
    return Stream.of(schema.fields())
        .filter(field -> Cells.nameKey(field.name()).equals(Cells.nameKey(name)))
        .min(Comparator.comparing(field -> !field.name().equals(name)));
  }

  static InputException absent(StructType schema, String name, String remedy) {
    return new InputException(
        "the DataFrame has no column "
            + Cells.quote(name)
            + "; "
            + remedy
            + ". Its columns are "
            + Stream.of(schema.fieldNames())
                .limit(LISTED)
                .map(Cells::quote)
                .collect(Collectors.joining(", "))
            + (schema.size() > LISTED ? " and " + (schema.size() - LISTED) + " more" : ""));
  }

  /** The vector or array that featuresCol names. */
  static StructField features(StructType schema, String name) {
    String remedy =
        "set featuresCol to a vector, as from a VectorAssembler, or an array of numbers";
    StructField field = find(schema, name).orElseThrow(() -> absent(schema, name, remedy));
    if (!hasItems(field.dataType())) {
      throw new InputException(
          "column "
              + Cells.quote(name)
              + " is of type "
              + field.dataType().simpleString()
              + "; "
              + remedy);
    }
    return field;
  }

  /** Negative unless the metadata gives it. */
  private static int declaredSize(StructField field) {
    return isVector(field.dataType()) ? AttributeGroup.fromStructField(field).size() : -1;
  }

  private static int size(Dataset<?> rows, StructField field) {
    int declared = declaredSize(field);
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

  static boolean hasItems(DataType type) {
    return isVector(type)
        || (type instanceof ArrayType array && array.elementType() instanceof NumericType);
  }

  static boolean isSingle(DataType type) {
    return type instanceof NumericType || isText(type) || isDate(type);
  }

  static boolean isText(DataType type) {
    return type instanceof StringType || type.equals(DataTypes.BooleanType);
  }

  private static boolean isDate(DataType type) {
    return List.of(DataTypes.DateType, DataTypes.TimestampType, DataTypes.TimestampNTZType)
        .contains(type);
  }

  List<Column> columns() {
    if (size > 0) {
      return IntStream.rangeClosed(1, size)
          .mapToObj(number -> new Column(name + "[" + number + "]", Column.Type.NUMBER))
          .toList();
    }
    Column.Type type =
        field.metadata().contains(SPELT_TYPE)
            ? Column.Type.valueOf(field.metadata().getString(SPELT_TYPE))
            : isText(field.dataType())
                ? Column.Type.TEXT
                : isDate(field.dataType()) ? Column.Type.DATE : Column.Type.NUMBER;
    return List.of(new Column(name, type));
  }

  /** Adds its columns of some rows, in which it lies at a position. */
  void addTo(Table.Builder table, List<InternalRow> rows, int position) {
    DataType type = field.dataType();
    if (size > 0) {
      addItems(table, rows, position);
    } else if (isText(type)) {
      table.text(
          name,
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
        table.dates(name, DoubleStream.of(cells).map(time -> time / units).toArray());
      } else {
        table.numbers(name, cells);
      }
    }
  }

  private void addItems(Table.Builder table, List<InternalRow> rows, int position) {
    double[][] cells = new double[size][rows.size()];
    for (int index = 0; index < rows.size(); index++) {
      double[] items = items(rows.get(index), position);
      checkSize(items.length);
      for (int item = 0; item < size; item++) {
        cells[item][index] = items[item];
      }
    }
    List<Column> columns = columns();
    IntStream.range(0, size).forEach(item -> table.numbers(columns.get(item).name(), cells[item]));
  }

  void checkDeclaredSize() {
    int declared = declaredSize(field);
    if (declared > 0) {
      checkSize(declared);
    }
  }

  private void checkSize(int items) {
    if (items != size) {
      throw new InputException(
          "column "
              + Cells.quote(field.name())
              + " has a row of "
              + items
              + " items, and the network takes "
              + size
              + "; give every row that many");
    }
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
