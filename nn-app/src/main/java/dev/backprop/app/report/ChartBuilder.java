package dev.backprop.app.report;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.core.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The charts that fit a model's problem. Every value in them comes from the model itself. */
public final class ChartBuilder {
  private static final int GRID = 56;
  private static final int CURVE_POINTS = 200;
  private static final int ORBIT_POINTS = 1500;
  private static final int MAX_CLASSES = 12;
  private static final int LEAST_SAMPLES = 8;
  private static final int SIGNALS_A_CLASS = 3;

  private final Model model;
  private final RowSample sample;
  private final Table rows;
  private final int inputs;

  private ChartBuilder(Model model, RowSample sample) {
    this.model = model;
    this.sample = sample;
    rows = sample.spread();
    inputs = sample.columns().size() - model.targets().size();
  }

  public static List<Map<String, Object>> of(Model model, RowSample sample) {
    if (!sample.suits(model)) {
      return List.of();
    }
    ChartBuilder views = new ChartBuilder(model, sample);
    return model.isSeries()
        ? views.ofSeries()
        : model.task() == Task.REGRESSION ? views.ofQuantities() : views.ofClasses();
  }

  private boolean isNumeric() {
    return sample.columns().stream()
        .limit(inputs)
        .allMatch(column -> column.type() == Column.Type.NUMBER);
  }

  private String name(int column) {
    return sample.columns().get(column).name();
  }

  private static double[] numbers(Table table, int column) {
    return IntStream.range(0, table.rows()).mapToDouble(row -> table.number(column, row)).toArray();
  }

  /** Even steps over a column's range, widened by a share of it on each side. */
  private double[] across(int column, int count, double margin) {
    DoubleSummaryStatistics range =
        DoubleStream.of(numbers(rows, column)).filter(Double::isFinite).summaryStatistics();
    double width = range.getMax() - range.getMin();
    return IntStream.range(0, count)
        .mapToDouble(
            step -> range.getMin() + width * ((1 + 2 * margin) * step / (count - 1) - margin))
        .toArray();
  }

  private List<Map<String, Object>> ofQuantities() {
    List<Map<String, Object>> views = new ArrayList<>();
    double[] actual = numbers(rows, inputs);
    if (inputs == 1 && isNumeric()) {
      double[] across = across(0, CURVE_POINTS, 0);
      return List.of(
          Charts.plot(
              "Fitted curve",
              name(0),
              name(1),
              List.of(
                  Charts.layer("points", "data", 0, numbers(rows, 0), actual),
                  Charts.layer(
                      "line",
                      "network",
                      1,
                      across,
                      numbers(
                          model.predict(Table.builder().numbers(name(0), across).build()), 0)))));
    }
    if (isMap()) {
      views.add(attractors(orbit(), 0));
    }
    double[] ends = across(inputs, 2, 0);
    views.add(
        Charts.plot(
            "Predicted against actual",
            "actual " + name(inputs),
            "predicted",
            List.of(
                Charts.layer("faint", "exact", 0, ends, ends),
                Charts.layer("points", "rows", 0, actual, numbers(model.predict(rows), 0)))));
    return List.copyOf(views);
  }

  /** Whether each row's targets are the next row's inputs, as in the steps of a map. */
  private boolean isMap() {
    Table ending = sample.ending();
    return inputs > 1
        && inputs == model.targets().size()
        && isNumeric()
        && ending.rows() > 2
        && IntStream.range(0, inputs)
            .allMatch(column ->
                ending.number(inputs + column, 0) == ending.number(column, 1)
                    && ending.number(inputs + column, 1) == ending.number(column, 2));
  }

  /** The model fed its own answers, as [column][step], for as long as it stays near the data. */
  private double[][] orbit() {
    double[][] reach =
        IntStream.range(0, inputs)
            .mapToObj(column -> across(column, 2, 0.4))
            .toArray(double[][]::new);
    List<double[]> points = new ArrayList<>();
    double[] point =
        IntStream.range(0, inputs).mapToDouble(column -> rows.number(column, 0)).toArray();
    while (points.size() < ORBIT_POINTS && model.inputs().size() == inputs) {
      double[] next = model.predict(point);
      if (IntStream.range(0, inputs)
          .anyMatch(column -> next[column] < reach[column][0] || next[column] > reach[column][1])) {
        break;
      }
      points.add(next);
      point = next;
    }
    return IntStream.range(0, 2)
        .mapToObj(column -> points.stream().mapToDouble(each -> each[column]).toArray())
        .toArray(double[][]::new);
  }

  private Map<String, Object> attractors(double[][] learnt, int first) {
    return Charts.plot(
        "True and learnt attractors",
        name(first),
        name(first + 1),
        List.of(
            Charts.layer("points", "true", 0, numbers(rows, first), numbers(rows, first + 1)),
            Charts.layer("dots", "learnt", 1, learnt[0], learnt[1])));
  }

  private List<Map<String, Object>> ofSeries() {
    Table forecast;
    try {
      forecast = model.forecast().steps(ORBIT_POINTS);
    } catch (InputException needsFutureInputs) {
      return List.of();
    }
    IntFunction<double[]> ahead =
        target ->
            numbers(
                forecast, forecast.columns().indexOf(new Column(name(target), Column.Type.NUMBER)));
    double[] past = numbers(sample.ending(), 0);
    int shown = Math.min(past.length, CURVE_POINTS / 2);
    double[] steps = IntStream.rangeClosed(1, shown).asDoubleStream().toArray();
    List<Map<String, Object>> layers = new ArrayList<>();
    int lower = forecast.columns().indexOf(new Column(name(0) + "_lower", Column.Type.NUMBER));
    if (lower >= 0) {
      int[] round =
          IntStream.range(0, 2 * shown)
              .map(index -> index < shown ? index : 2 * shown - 1 - index)
              .toArray();
      layers.add(
          Charts.layer(
              "band",
              "90% interval",
              1,
              IntStream.of(round).mapToDouble(step -> step + 1).toArray(),
              IntStream.range(0, round.length)
                  .mapToDouble(index -> forecast.number(lower + index / shown, round[index]))
                  .toArray()));
    }
    layers.add(
        Charts.layer(
            "line",
            "data",
            0,
            DoubleStream.of(steps).map(step -> step - shown).toArray(),
            Arrays.copyOfRange(past, past.length - shown, past.length)));
    layers.add(Charts.layer("line", "forecast", 1, steps, Arrays.copyOf(ahead.apply(0), shown)));
    Map<String, Object> plot =
        Charts.plot("Forecast", "steps from the end of the data", name(0), layers);
    return model.targets().size() < 2
        ? List.of(plot)
        : List.of(plot, attractors(new double[][] {ahead.apply(0), ahead.apply(1)}, 0));
  }

  private List<Map<String, Object>> ofClasses() {
    List<String> labels = model.classes(model.targets().get(0));
    if (labels.size() > MAX_CLASSES) {
      return List.of();
    }
    Map<String, Integer> numbers = new HashMap<>();
    IntStream.range(0, labels.size())
        .forEach(label -> numbers.putIfAbsent(Cells.nameKey(labels.get(label)), label));
    IntStream.range(0, labels.size()).forEach(label -> numbers.put(labels.get(label), label));
    int[] actual =
        IntStream.range(0, rows.rows())
            .map(row ->
                numbers.getOrDefault(
                    rows.text(inputs, row),
                    numbers.getOrDefault(Cells.nameKey(rows.text(inputs, row)), -1)))
            .toArray();
    Table predicted = model.predict(rows);
    long[][] counts = new long[labels.size()][labels.size()];
    IntStream.range(0, actual.length)
        .filter(row -> actual[row] >= 0)
        .forEach(row -> counts[actual[row]][labels.indexOf(predicted.text(0, row))]++);
    Map<String, Object> confusion = Charts.confusion(labels, counts);
    if (inputs == 2 && isNumeric()) {
      return List.of(surface(labels, actual), confusion);
    }
    boolean numbered =
        sample.columns().stream()
                    .limit(inputs)
                    .map(column -> column.name().replaceAll("\\d", ""))
                    .distinct()
                    .count()
                * LEAST_SAMPLES
            <= inputs;
    return isNumeric() && numbered
        ? List.of(signals(labels, actual), confusion)
        : List.of(confusion);
  }

  private Map<String, Object> surface(List<String> labels, int[] actual) {
    double[] across = across(0, GRID, 0.15);
    double[] up = across(1, GRID, 0.15);
    Table answers =
        model.predict(
            Table.builder()
                .numbers(
                    name(0),
                    IntStream.range(0, GRID * GRID)
                        .mapToDouble(cell -> across[cell % GRID])
                        .toArray())
                .numbers(
                    name(1),
                    IntStream.range(0, GRID * GRID).mapToDouble(cell -> up[cell / GRID]).toArray())
                .build());
    List<Integer> classes =
        IntStream.range(0, answers.rows())
            .mapToObj(cell -> labels.indexOf(answers.text(0, cell)))
            .toList();
    List<Map<String, Object>> points = new ArrayList<>();
    for (int index = 0; index < labels.size(); index++) {
      int label = index;
      IntFunction<double[]> own =
          column ->
              IntStream.range(0, actual.length)
                  .filter(row -> actual[row] == label)
                  .mapToDouble(row -> rows.number(column, row))
                  .toArray();
      points.add(Charts.layer("points", labels.get(label), label, own.apply(0), own.apply(1)));
    }
    Map<String, Object> plot = Charts.plot("Decision surface", name(0), name(1), points);
    plot.put(
        "surface",
        Json.object(
            "x", List.of(across[0], across[GRID - 1]),
            "y", List.of(up[0], up[GRID - 1]),
            "size", GRID,
            "classes", classes,
            "percent",
                IntStream.range(0, answers.rows())
                    .mapToObj(cell ->
                        Math.round(
                            100 * answers.number(model.targets().size() + classes.get(cell), cell)))
                    .toList()));
    return plot;
  }

  private Map<String, Object> signals(List<String> labels, int[] actual) {
    double[] places = IntStream.rangeClosed(1, inputs).asDoubleStream().toArray();
    return Charts.plot(
        "Signals by class",
        "sample",
        "value",
        IntStream.range(0, labels.size())
            .boxed()
            .flatMap(label ->
                IntStream.range(0, actual.length)
                    .filter(row -> actual[row] == label)
                    .limit(inputs > CURVE_POINTS ? 1 : SIGNALS_A_CLASS)
                    .mapToObj(row ->
                        Charts.layer(
                            "line",
                            labels.get(label),
                            label,
                            places,
                            IntStream.range(0, inputs)
                                .mapToDouble(column -> rows.number(column, row))
                                .toArray())))
            .toList());
  }
}
