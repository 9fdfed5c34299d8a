package dev.backprop.runtime.internal.predict;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.ReadAhead;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.table.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes tables of a model's predictions. Used by one thread at a time. */
public final class Predictions {
  private final Trained model;
  private final TableRunner runner;
  private final IntUnaryOperator positions;
  private final int needed;
  private final List<Double> bounds;

  private long unanswered;
  private int lastRow;

  /** With each target's {@code Calibration.bound}, the tables also hold intervals. */
  public Predictions(Trained model, Runner runner, List<Double> bounds) {
    this.bounds = bounds;
    this.model = model;
    this.runner = new TableRunner(model, runner);
    positions = model.positionsAmongNeeded();
    needed = model.needed().size();
  }

  /**
   * Hands on at least one batch of predictions, and returns the warnings by column.
   *
   * @param keep columns to copy after the predictions
   */
  public Map<String, String> stream(
      Dataset data, List<String> keep, int threads, Consumer<Table> batches) {
    Dataset view = model.view(data, true);
    Columns columns = Columns.of(view);
    // A row of a table can be answered by averages, but a signal or a window with no samples
    // cannot.
    boolean needsSamples = model.readsSignals() || model.series().isPresent();
    List<Column> wanted = new ArrayList<>(model.needed());
    columns.expand(keep).forEach(name -> wanted.add(new Column(name, Column.Type.TEXT)));
    // The first rows of a series get no answer, and wait until it is sure that some row does.
    List<Table> waiting = new ArrayList<>();
    AtomicBoolean answered = new AtomicBoolean();
    ReadAhead.forEach(
        columns,
        wanted,
        ReadAhead.pays(data, threads),
        table -> {
          Rows.Part rows =
              Rows.Part.of(table)
                  .where(row ->
                      !table.isBlank(row) && !(needsSamples && Tables.isEmpty(table, row, needed)));
          unanswered += table.rows() - rows.size();
          if (rows.size() == 0 && model.series().isPresent() && !answered.get()) {
            waiting.add(of(rows));
          } else if (table.rows() > 0) {
            answered.set(true);
            waiting.forEach(batches);
            waiting.clear();
            answer(rows, batches);
          }
        });
    if (!answered.get()) {
      batches.accept(of(Rows.Part.of(withoutRows(columns.match(wanted)))));
    }
    Map<String, String> warnings = new LinkedHashMap<>(runner.warnings());
    view.notes().forEach(note -> warnings.put(note, note));
    if (unanswered > 0 && model.series().isEmpty()) {
      warnings.put(
          "\0",
          unanswered
              + (unanswered == 1 ? " row has" : " rows have")
              + " nothing to predict from, and so an empty answer");
    }
    return warnings;
  }

  /** If a row cannot be answered, those before it still are. */
  private void answer(Rows.Part rows, Consumer<Table> batches) {
    lastRow = -1;
    Table answers;
    try {
      answers = of(rows);
    } catch (InputException e) {
      int sound = lastRow + 1;
      Set<Integer> wanted =
          IntStream.range(0, rows.size()).mapToObj(rows::row).collect(Collectors.toSet());
      if (sound > 0) {
        batches.accept(
            of(
                Rows.Part.of(Tables.rows(rows.table(), IntStream.range(0, sound).toArray()))
                    .where(wanted::contains)));
      }
      throw e;
    }
    batches.accept(answers);
  }

  private static Table withoutRows(List<Column> columns) {
    Table.Builder table = Table.builder();
    columns.forEach(column -> table.text(column.name()));
    return table.build().select(columns);
  }

  /** Rows of the table that are not in the part get missing numbers. */
  private Table of(Rows.Part part) {
    Table table = part.table();
    int rows = table.rows();
    double[][] answers = new double[model.answers()][rows];
    if (part.size() < rows) {
      Stream.of(answers).forEach(column -> Arrays.fill(column, Double.NaN));
    }
    String[][] labels = new String[model.classes().size()][rows];
    runner.run(
        part,
        positions,
        (row, scores, values, at) -> {
          lastRow = row;
          for (int index = 0; index < answers.length; index++) {
            answers[index][row] = values[at + index];
          }
          int first = at;
          for (int target = 0; target < labels.length; target++) {
            Labels classes = model.classes().get(target);
            labels[target][row] = classes.list().get(largest(scores, first, classes.size()));
            first += classes.size();
          }
        });
    Set<String> names = new HashSet<>();
    Table.Builder result = Table.builder().places(table::place);
    List<String> columns = model.answerNames();
    for (int target = 0; target < columns.size(); target++) {
      String name = unique(names, columns.get(target));
      if (labels.length == 0) {
        result.numbers(name, answers[target]);
      } else {
        result.text(name, labels[target]);
      }
    }
    int index = 0;
    for (int target = 0; target < labels.length; target++) {
      String prefix = labels.length == 1 ? "" : model.targets().get(target) + "=";
      for (String label : model.classes().get(target).list()) {
        result.numbers(unique(names, "p(" + prefix + label + ")"), answers[index++]);
      }
    }
    addIntervals(result, names, answers, labels);
    for (int kept = needed; kept < table.columns().size(); kept++) {
      result.text(unique(names, table.columns().get(kept).name()), Tables.texts(table, kept));
    }
    return result.build();
  }

  private void addIntervals(
      Table.Builder result, Set<String> names, double[][] answers, String[][] labels) {
    for (int target = 0, first = 0; target < bounds.size(); first += model.sizes().get(target++)) {
      String name = model.targets().get(target);
      double bound = bounds.get(target);
      if (labels.length == 0) {
        result.numbers(
            unique(names, name + "_lower"),
            DoubleStream.of(answers[target]).map(value -> value - bound).toArray());
        result.numbers(
            unique(names, name + "_upper"),
            DoubleStream.of(answers[target]).map(value -> value + bound).toArray());
        continue;
      }
      List<String> classes = model.classes().get(target).list();
      String[] sets = new String[labels[target].length];
      for (int row = 0; row < sets.length; row++) {
        StringJoiner set = new StringJoiner("|");
        for (int label = 0; label < classes.size(); label++) {
          if (1 - answers[first + label][row] <= bound
              || classes.get(label).equals(labels[target][row])) {
            set.add(classes.get(label));
          }
        }
        sets[row] = set.toString();
      }
      result.text(unique(names, name + "_set"), sets);
    }
  }

  private static String unique(Set<String> taken, String name) {
    return taken.add(name) ? name : unique(taken, name + " (input)");
  }

  /** The position, counted from {@code first}, of the earliest of the largest values. */
  public static int largest(double[] values, int first, int count) {
    int best = 0;
    for (int index = 1; index < count; index++) {
      best = values[first + index] > values[first + best] ? index : best;
    }
    return best;
  }
}
