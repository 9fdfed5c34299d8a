package dev.backprop.core.internal.evaluation;

import dev.backprop.api.Column;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Table;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Permutation importance: how much a metric worsens when one input's values are shuffled. */
public final class Importance {
  static final int MAX_ROWS = 2000;

  /** From fewer rows than this the figures would be mostly chance. */
  private static final int LEAST_ROWS = 30;

  /** Multiply-adds that any run can spare. */
  private static final double FREE_WORK = 5e7;

  /** What reading an input costs, in multiply-adds. */
  private static final int WORK_OF_AN_INPUT = 100;

  private Importance() {}

  /** A figure for each input, on as many rows as some work allows; none if that is too few. */
  public static List<Double> of(List<HeldOut> folds, Choice<ErrorMetric> metric, double work) {
    if (folds.isEmpty()) {
      return List.of();
    }
    Trained model = folds.get(0).model();
    int inputs = model.needed().size();
    double aRow =
        (inputs + 1.0)
            * ((double) WORK_OF_AN_INPUT * inputs
                + model.networks().stream().mapToLong(network -> network.layout().work()).sum());
    int rows = (int) Math.min(MAX_ROWS, (work + FREE_WORK) / aRow);
    return rows < LEAST_ROWS ? List.of() : onRows(folds, metric, rows);
  }

  static List<Double> onRows(List<HeldOut> folds, Choice<ErrorMetric> metric, int rows) {
    IntUnaryOperator positions = folds.get(0).positions();
    Trained model = folds.get(0).model();
    List<Rows.Part> tables =
        folds.stream()
            .map(fold -> withShuffledCopy(fold.rows().sample(Math.max(2, rows / folds.size()))))
            .toList();
    int width = tables.get(0).table().columns().size() / 2;
    IntToDoubleFunction figure =
        shuffled -> {
          Scorer scorer = new Scorer(model, List.of(metric));
          for (int fold = 0; fold < folds.size(); fold++) {
            scorer.add(
                folds.get(fold).runner(),
                tables.get(fold),
                input -> positions.applyAsInt(input) + (input == shuffled ? 0 : width));
          }
          return scorer.evaluation(note -> {}).metric(metric.name());
        };
    double intact = figure.applyAsDouble(-1);
    return IntStream.range(0, model.inputs().size())
        .mapToObj(
            input -> model.inputs().get(input).used() ? figure.applyAsDouble(input) - intact : 0.0)
        .toList();
  }

  /** A table of every column shuffled, and then every column as it was. */
  private static Rows.Part withShuffledCopy(Rows rows) {
    List<Column> columns = rows.parts().get(0).table().columns();
    int[] order = new int[rows.size()];
    Seeds.IMPORTANCE.shuffle(0, 0, order);
    Table.Builder table = Table.builder();
    for (int[] picks : List.of(order, IntStream.range(0, order.length).toArray())) {
      for (int column = 0; column < columns.size(); column++) {
        String name = columns.get(column).name();
        if (columns.get(column).isText()) {
          List<String> cells = rows.texts(column).toList();
          table.text(name, IntStream.of(picks).mapToObj(cells::get).toArray(String[]::new));
        } else {
          double[] cells = rows.numbers(column).toArray();
          table.numbers(name, IntStream.of(picks).mapToDouble(row -> cells[row]).toArray());
        }
      }
    }
    return Rows.Part.of(table.build());
  }
}
