package dev.backprop.bench;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures how far default forecasts of chaotic systems hold, and the exponents of their models.
 *
 * <p>Takes any number of {@code DATA:ROWS:EXPONENT}. The data is a dataset as a pipeline gives it,
 * with a column t and enough rows after the first ROWS, which are trained on, to test on. The
 * exponent is the system's own, for each unit of t.
 */
public final class Horizons {
  private static final int STARTS = 20;

  /** A forecast is valid until its RMS error passes this many standard deviations. */
  private static final double VALID = 0.4;

  private static final int LYAPUNOV_TIMES = 45;

  private static final List<String> SYSTEMS =
      List.of(
          "{type: lorenz, rows: 15000}:5000:0.906",
          "{type: rossler, rows: 20000}:5000:0.0714",
          "{type: henon, rows: 3000}:1000:0.419",
          "{type: logistic, rows: 3000}:1000:0.494",
          "{type: ikeda, rows: 5000}:3000:0.507",
          "{type: mackey-glass, rows: 20000}:3000:0.0052");

  private Horizons() {}

  public static void main(String[] args) {
    System.out.println(
        "| Data | Seconds | Valid steps | Lyapunov times | Learnt exponent | True |\n"
            + "|---|--:|--:|--:|--:|--:|");
    try (Backprop backprop = Backprop.create()) {
      for (String system : args.length == 0 ? SYSTEMS : List.of(args)) {
        Matcher parts = Pattern.compile("(.*):(\\d+):([\\d.]+)").matcher(system);
        if (!parts.matches()) {
          throw new IllegalArgumentException("give DATA:ROWS:EXPONENT, not " + system);
        }
        measure(
            backprop,
            parts.group(1),
            Integer.parseInt(parts.group(2)),
            Double.parseDouble(parts.group(3)));
      }
    }
  }

  private static void measure(Backprop backprop, String data, int rows, double exponent) {
    Map<String, double[]> columns = read(backprop.dataset(Pipeline.parse("data: " + data)));
    long began = System.nanoTime();
    Model model = backprop.train(Pipeline.of(first(columns, rows)).with("series", true)).model();
    double seconds = (System.nanoTime() - began) / 1e9;
    double step = model.forecast().timeStep().orElse(1);
    int most = (int) (LYAPUNOV_TIMES / (exponent * step));
    int spare = columns.values().iterator().next().length - rows - most;
    int[] valid =
        IntStream.range(0, STARTS)
            .map(start -> validSteps(model, columns, rows + start * spare / STARTS, most))
            .sorted()
            .toArray();
    double median = (valid[STARTS / 2 - 1] + valid[STARTS / 2]) / 2.0;
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.0f | %.1f | %.4g | %s |%n",
        data,
        seconds,
        median,
        median * step * exponent,
        model.forecast().lyapunovExponent() / step,
        exponent);
  }

  private static int validSteps(Model model, Map<String, double[]> columns, int start, int most) {
    Table forecast = model.forecast().history(first(columns, start)).steps(most);
    double[] errors = new double[most];
    for (String target : model.targets()) {
      double[] truth = requireNonNull(columns.get(target));
      double mean = DoubleStream.of(truth).average().orElseThrow();
      double variance =
          DoubleStream.of(truth)
              .map(value -> (value - mean) * (value - mean))
              .average()
              .orElseThrow();
      int column = forecast.columns().indexOf(new Column(target, Column.Type.NUMBER));
      Arrays.setAll(
          errors,
          step ->
              errors[step]
                  + Math.pow(forecast.number(column, step) - truth[start + step], 2)
                      / variance
                      / model.targets().size());
    }
    return IntStream.range(0, most)
        .filter(step -> errors[step] > VALID * VALID)
        .findFirst()
        .orElse(most);
  }

  private static Map<String, double[]> read(Dataset data) {
    List<Column> wanted = data.schema().columns();
    List<Table> tables;
    try (Stream<Table> batches = data.read(wanted)) {
      tables = batches.toList();
    }
    Map<String, double[]> columns = new LinkedHashMap<>();
    for (Column column : wanted) {
      columns.put(
          column.name(),
          tables.stream()
              .flatMapToDouble(table ->
                  IntStream.range(0, table.rows())
                      .mapToDouble(row -> table.number(wanted.indexOf(column), row)))
              .toArray());
    }
    return columns;
  }

  private static Table first(Map<String, double[]> columns, int rows) {
    Table.Builder table = Table.builder();
    columns.forEach((name, values) -> table.numbers(name, Arrays.copyOf(values, rows)));
    return table.build();
  }
}
