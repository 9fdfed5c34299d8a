package dev.backprop.core.internal.model;

import dev.backprop.api.Cells;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Table;
import dev.backprop.core.Evaluation;
import dev.backprop.core.internal.data.Labels;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.plugin.Choice;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;

/** Measures a model, and its trivial baseline, on rows that have targets. */
public final class Scorer {
  private final Trained model;
  private final TableRunner runner;
  private final List<Choice<ErrorMetric>> metrics;
  private final List<ErrorMetric.Tally> tallies;
  private final List<ErrorMetric.Tally> baselineTallies;

  // One array for each example that a row makes: one in all for regression, else one for each
  // target.
  private final double[][] outputs;
  private final double[][] baselines;
  private final double[][] targets;
  private final long[] unknownClasses;
  private long rows;

  public Scorer(Trained model, TableRunner runner, List<Choice<ErrorMetric>> metrics) {
    this.model = model;
    this.runner = runner;
    this.metrics = metrics;
    tallies = metrics.stream().map(metric -> metric.plugin().tally()).toList();
    baselineTallies = metrics.stream().map(metric -> metric.plugin().tally()).toList();
    List<Integer> sizes =
        model.classes().isEmpty()
            ? List.of(model.width())
            : model.classes().stream().map(Labels::size).toList();
    outputs = sizes.stream().map(double[]::new).toArray(double[][]::new);
    targets = sizes.stream().map(double[]::new).toArray(double[][]::new);
    Iterator<Double> baseline = model.baseline().iterator();
    baselines =
        sizes.stream()
            .map(size -> DoubleStream.generate(baseline::next).limit(size).toArray())
            .toArray(double[][]::new);
    unknownClasses = new long[sizes.size()];
  }

  /** Counts the rows of a part, whose table ends with the targets. */
  public void add(Rows.Part part, IntUnaryOperator positions) {
    Table table = part.table();
    int first = table.columns().size() - model.targets().size();
    runner.run(
        part,
        positions,
        (row, scores, answers, at) -> {
          int from = at;
          for (int example = 0; example < outputs.length; example++) {
            System.arraycopy(scores, from, outputs[example], 0, outputs[example].length);
            from += outputs[example].length;
            readTargets(table, first, row, example);
            for (int metric = 0; metric < tallies.size(); metric++) {
              tallies.get(metric).add(outputs[example], targets[example]);
              baselineTallies.get(metric).add(baselines[example], targets[example]);
            }
          }
        });
    rows += part.size();
  }

  private void readTargets(Table table, int first, int row, int example) {
    double[] into = targets[example];
    if (model.classes().isEmpty()) {
      Arrays.setAll(into, target -> table.number(first + target, row));
      return;
    }
    Arrays.fill(into, 0);
    int label = model.classes().get(example).indexOf(table.text(first + example, row));
    if (label == Labels.UNKNOWN) {
      unknownClasses[example]++;
    } else {
      into[label] = 1;
    }
  }

  public long rows() {
    return rows;
  }

  /** The figures so far. Tells {@code notes} of any true classes that the model does not know. */
  public Evaluation evaluation(Consumer<String> notes) {
    for (int target = 0; target < unknownClasses.length; target++) {
      if (unknownClasses[target] > 0) {
        notes.accept(
            "column "
                + Cells.quote(model.targets().get(target))
                + " has a class unseen in training in "
                + unknownClasses[target]
                + " of "
                + rows
                + " rows, which count as errors");
      }
    }
    return new Evaluation(rows, values(tallies), values(baselineTallies));
  }

  private Map<String, Double> values(List<ErrorMetric.Tally> from) {
    Map<String, Double> values = new LinkedHashMap<>();
    for (int metric = 0; metric < metrics.size(); metric++) {
      // One metric may be asked for twice, with different options.
      String name = metrics.get(metric).name();
      values.put(
          values.containsKey(name) ? name + "#" + (metric + 1) : name, from.get(metric).value());
    }
    return values;
  }
}
