package dev.backprop.spark;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import dev.backprop.core.Backprop;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** One embedded Spark for all tests, and data for them. */
final class Local {
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .getOrCreate();

  static final Backprop BACKPROP = Backprop.create();
  static final int ROWS = 600;

  private static final StructType SCHEMA =
      StructType.fromDDL("a double, `b.c` int, town string, y double, pet string, label double");

  /** With gaps, a large offset, and a category. */
  private static final List<Row> DATA =
      IntStream.range(0, ROWS)
          .mapToObj(number -> {
            SplittableRandom random = new SplittableRandom(number);
            double a = random.nextDouble(-2, 2);
            int b = random.nextInt(40);
            int town = random.nextInt(3);
            double y = Math.sin(2 * a) + b / 20.0 + town;
            return RowFactory.create(
                1e6 + a,
                number % 50 == 0 ? null : b,
                "town" + town,
                100 * y,
                y < 1 ? "=cat" : y < 2.5 ? "007" : "dog",
                y > 2 ? 1.0 : 0.0);
          })
          .toList();

  private Local() {}

  /** Of several partitions, the second is empty. */
  static Dataset<Row> frame(int partitions) {
    int filled = Math.max(1, partitions - 1);
    List<List<Row>> slices = new ArrayList<>();
    for (int slice = 0; slice < filled; slice++) {
      slices.add(new ArrayList<>(DATA.subList(slice * ROWS / filled, (slice + 1) * ROWS / filled)));
    }
    if (partitions > 1) {
      slices.add(1, new ArrayList<>());
    }
    return SPARK.createDataFrame(
        JavaSparkContext.fromSparkContext(SPARK.sparkContext())
            .parallelize(slices, partitions)
            .flatMap(List::iterator),
        SCHEMA);
  }

  /** The same rows, for one machine. */
  static Table table() {
    Table.Builder table = Table.builder();
    for (StructField field : SCHEMA.fields()) {
      Stream<Object> cells = DATA.stream().map(row -> row.get(SCHEMA.fieldIndex(field.name())));
      if (field.dataType() instanceof StringType) {
        table.text(field.name(), cells.toArray(String[]::new));
      } else {
        table.numbers(
            field.name(),
            cells
                .mapToDouble(cell -> cell == null ? Double.NaN : ((Number) cell).doubleValue())
                .toArray());
      }
    }
    return table.build();
  }

  static List<String> inputs(BackpropModel stage) {
    return stage.model().inputs().stream().map(Column::name).toList();
  }

  /** The name and type of each. */
  static List<String> columns(StructType schema) {
    return Stream.of(schema.fields())
        .map(field -> field.name() + " " + field.dataType().simpleString())
        .toList();
  }

  static String yaml(String target) {
    return "target: "
        + target
        + "\nignore: "
        + Stream.of("y", "pet", "label").filter(name -> !name.equals(target)).toList()
        + "\nnetwork: {hidden: 6, activation: tanh}\ntraining: {stop: {epochs: 25}}\n";
  }
}
