package dev.backprop.core.internal.model;

import dev.backprop.api.Cells;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Table;
import dev.backprop.core.Confusion;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Residuals;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.plugin.Choice;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Measures a model, and its trivial baseline, on rows that have targets. */
public final class Scorer {
  private final Trained model;
  private final List<Choice<ErrorMetric>> metrics;
  private final List<ErrorMetric.Tally> tallies;
  private final List<ErrorMetric.Tally> baselineTallies;
  private final double[] truth;

  // One array for each example that a row makes: one in all for regression, else one a target.
  private final double[][] outputs;
  private final double[][] baselines;
  private final double[][] targets;

  /** For each target, as [true class][predicted class], with a last row for unknown classes. */
  private final long[][][] confusions;

  private final List<ResidualTally> residuals;
  private long rows;

  public Scorer(Trained model, List<Choice<ErrorMetric>> metrics) {
    this.model = model;
    this.metrics = metrics;
    tallies = metrics.stream().map(metric -> metric.plugin().tally()).toList();
    baselineTallies = metrics.stream().map(metric -> metric.plugin().tally()).toList();
    boolean quantities = model.classes().isEmpty();
    List<Integer> sizes = quantities ? List.of(model.width()) : model.sizes();
    truth = new double[model.width()];
    outputs = sizes.stream().map(double[]::new).toArray(double[][]::new);
    targets = sizes.stream().map(double[]::new).toArray(double[][]::new);
    Iterator<Double> baseline = model.baseline().iterator();
    baselines =
        sizes.stream()
            .map(size -> DoubleStream.generate(baseline::next).limit(size).toArray())
            .toArray(double[][]::new);
    confusions =
        model.classes().stream()
            .map(labels -> new long[labels.size() + 1][labels.size()])
            .toArray(long[][][]::new);
    residuals = Stream.generate(ResidualTally::new).limit(quantities ? model.width() : 0).toList();
  }

  /** Counts the rows of a part, whose table ends with the targets, as a runner answers them. */
  public void add(TableRunner runner, Rows.Part part, IntUnaryOperator positions) {
    Table table = part.table();
    runner.run(
        part,
        positions,
        (row, scores, answers, at) -> {
          model.readTruth(table, row, truth);
          for (int example = 0, from = 0;
              example < outputs.length;
              from += outputs[example++].length) {
            System.arraycopy(scores, at + from, outputs[example], 0, outputs[example].length);
            System.arraycopy(truth, from, targets[example], 0, targets[example].length);
            count(example);
          }
        });
    rows += part.size();
  }

  private void count(int example) {
    double[] output = outputs[example];
    double[] target = targets[example];
    for (int index = 0; index < residuals.size(); index++) {
      residuals.get(index).add(target[index] - output[index]);
    }
    if (residuals.isEmpty()) {
      int actual = Predictions.largest(target, 0, target.length);
      confusions[example][target[actual] == 0 ? target.length : actual][
          Predictions.largest(output, 0, output.length)]++;
    }
    for (int metric = 0; metric < tallies.size(); metric++) {
      tallies.get(metric).add(output, target);
      baselineTallies.get(metric).add(baselines[example], target);
    }
  }

  public long rows() {
    return rows;
  }

  /** The figures so far. Tells {@code notes} of any true classes that the model does not know. */
  public Evaluation evaluation(Consumer<String> notes) {
    Map<String, Confusion> tables = new LinkedHashMap<>();
    Map<String, Residuals> summaries = new LinkedHashMap<>();
    for (int target = 0; target < model.targets().size(); target++) {
      String name = model.targets().get(target);
      if (!residuals.isEmpty()) {
        summaries.put(name, residuals.get(target).summary());
        continue;
      }
      List<List<Long>> counts =
          Stream.of(confusions[target]).map(row -> LongStream.of(row).boxed().toList()).toList();
      int known = counts.size() - 1;
      tables.put(
          name,
          new Confusion(
              model.classes().get(target).list(), counts.subList(0, known), counts.get(known)));
      long unknown = LongStream.of(confusions[target][known]).sum();
      if (unknown > 0) {
        notes.accept(
            "column "
                + Cells.quote(name)
                + " has a class unseen in training in "
                + unknown
                + " of "
                + rows
                + " rows, which count as errors");
      }
    }
    return new Evaluation(rows, values(tallies), values(baselineTallies), tables, summaries);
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
