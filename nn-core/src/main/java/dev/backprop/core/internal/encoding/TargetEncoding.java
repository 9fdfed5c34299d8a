package dev.backprop.core.internal.encoding;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Range;
import dev.backprop.api.Table;
import dev.backprop.api.graph.Head;
import dev.backprop.core.internal.data.ColumnStatistics;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The way between a model's targets and its network's outputs.
 *
 * <p>A "score" is a target in the user's terms: a quantity, or for each class 1 if it is the true
 * one. An output unit stands for one score, times a factor plus an offset, which puts it inside the
 * head's range. Two classes may share one unit, the second's. Further outputs follow those units.
 */
public final class TargetEncoding {
  /** The share of a bounded range left free at each end, where its function has saturated. */
  private static final double MARGIN = 0.1;

  private final List<Labels> classes;
  private final boolean everyClass;
  private final List<Head.Unit> extras;
  private final List<Double> factors = new ArrayList<>();
  private final List<Double> offsets = new ArrayList<>();
  private final List<Double> baseline = new ArrayList<>();

  /** The units are those of the head's prediction. */
  public TargetEncoding(
      SplitData problem,
      ColumnStatistics training,
      Head head,
      int units,
      List<Head.Unit> extras,
      Settings settings) {
    this.classes = problem.classes();
    this.extras = extras;
    everyClass = units == classes.stream().mapToInt(Labels::size).sum();
    Range range = head.range();
    List<Column> targets = problem.roles().targets();
    for (int target = 0; target < targets.size(); target++) {
      int column = problem.roles().firstTarget() + target;
      if (classes.isEmpty() && head.scaling() != Head.Scaling.SHIFT_AND_DIVIDE) {
        double mean = training.numbers(column).mean();
        baseline.add(mean);
        addUnit(
            settings.scale() && head.scaling() == Head.Scaling.DIVIDE && mean != 0
                ? 1 / Math.abs(mean)
                : 1,
            0,
            0);
      } else if (classes.isEmpty()) {
        fitQuantity(targets.get(target).name(), training.numbers(column), range, settings);
      } else {
        fitClasses(classes.get(target), training, column, range);
      }
    }
  }

  /** The encoding of a prediction's units that a model's scaling undoes. It has no baseline. */
  private TargetEncoding(List<Labels> classes, int units, Op.Scale decoding) {
    this.classes = classes;
    // The model's own operations go on decoding these.
    extras = Collections.nCopies(decoding.factors().size() / units - 1, Head.Unit.NONE);
    everyClass = units == classes.stream().mapToInt(Labels::size).sum();
    for (int unit = 0; unit < units; unit++) {
      addUnit(1 / decoding.factors().get(unit), decoding.offsets().get(unit), 0);
    }
  }

  private void fitQuantity(String name, NumberSummary summary, Range range, Settings settings) {
    baseline.add(summary.mean());
    if (settings.series().isPresent() && !summary.varies()) {
      // The target here is the change in a series, which is constant along a straight line.
      addUnit(
          1 / Math.max(1e-100, 1e-9 * Math.abs(summary.mean())),
          summary.mean(),
          range.isBounded() ? (range.low() + range.high()) / 2 : 0);
    } else if (!settings.scale()) {
      if (summary.min() < range.low() || summary.max() > range.high()) {
        throw new InputException(
            "the target "
                + Cells.quote(name)
                + " runs from "
                + Cells.spell(summary.min())
                + " to "
                + Cells.spell(summary.max())
                + ", but the output function only gives "
                + Cells.spell(range.low())
                + " to "
                + Cells.spell(range.high())
                + "; turn scale on, or choose a linear output");
      }
      addUnit(1, 0, 0);
    } else if (!summary.varies()) {
      throw new InputException(
          "the target "
              + Cells.quote(name)
              + " has a single value, "
              + Cells.spell(summary.min())
              + ", in the training rows, so there is nothing to learn; it needs at least two values"
              + " or classes");
    } else if (range.isBounded()) {
      double span = range.high() - range.low();
      addUnit(
          (0.5 - MARGIN) * span / (summary.max() / 2 - summary.min() / 2),
          summary.min(),
          range.low() + MARGIN * span);
    } else if (Double.isFinite(range.low())) {
      addUnit(1 / summary.deviation(), summary.min(), Math.max(0, range.low()) + MARGIN);
    } else if (Double.isFinite(range.high())) {
      addUnit(1 / summary.deviation(), summary.max(), Math.min(0, range.high()) - MARGIN);
    } else {
      addUnit(1 / summary.deviation(), summary.mean(), 0);
    }
  }

  private void fitClasses(Labels labels, ColumnStatistics training, int column, Range range) {
    double[] counts = new double[labels.size()];
    training
        .labels(column)
        .labels()
        .forEach(label -> counts[labels.indexOf(label.text())] += (double) label.count());
    double rows = (double) training.rows();
    DoubleStream.of(counts).forEach(count -> baseline.add(count / rows));
    double no =
        range.isBounded() ? range.low() : Math.min(Math.max(0, range.low()), range.high() - 1);
    for (int unit = 0; unit < unitsOf(labels); unit++) {
      addUnit(range.isBounded() ? range.high() - range.low() : 1, 0, no);
    }
  }

  /** Adds a unit that scales by a factor, and maps the given score to the given output. */
  private void addUnit(double factor, double score, double output) {
    factors.add(factor);
    offsets.add(output - score * factor);
  }

  private int unitsOf(Labels labels) {
    return labels.size() == 2 && !everyClass ? 1 : labels.size();
  }

  /** How each output after the prediction is measured. */
  public List<Head.Unit> extras() {
    return extras;
  }

  /** The number of the prediction's units. */
  public int units() {
    return factors.size();
  }

  /** What a unit multiplies its score by. */
  public double factor(int unit) {
    return factors.get(unit);
  }

  /** The number of classes of each target. */
  public List<Integer> groups() {
    return classes.stream().map(Labels::size).toList();
  }

  /** The scores of the trivial model: the mean, or how common each class is. */
  public List<Double> baseline() {
    return List.copyOf(baseline);
  }

  /** Writes the network's targets for a row, whose target columns start at {@code first}. */
  public void encode(Table table, int first, int row, double[] into) {
    if (classes.isEmpty()) {
      Arrays.setAll(
          into, unit -> table.number(first + unit, row) * factors.get(unit) + offsets.get(unit));
      return;
    }
    int unit = 0;
    for (int target = 0; target < classes.size(); target++) {
      Labels labels = classes.get(target);
      int label = labels.indexOf(table.text(first + target, row));
      for (int each = labels.size() - unitsOf(labels); each < labels.size(); each++, unit++) {
        into[unit] = offsets.get(unit) + (each == label ? factors.get(unit) : 0);
      }
    }
  }

  /** Writes the first {@code count} outputs that stand for some scores and further outputs. */
  public void encodeScores(double[] scores, int from, double[] into, int at, int count) {
    int score = from;
    int end = 0;
    Iterator<Labels> targets = classes.iterator();
    for (int unit = 0; unit < count; unit++, score++) {
      if (unit == end && targets.hasNext()) {
        Labels labels = targets.next();
        end += unitsOf(labels);
        score += labels.size() - unitsOf(labels);
      }
      into[at + unit] = scores[score] * factorOf(unit) + offsetOf(unit);
    }
  }

  private Head.Unit kindOf(int output) {
    return output < units() ? Head.Unit.TARGET : extras.get(output / units() - 1);
  }

  private double factorOf(int output) {
    double factor = factors.get(output % units());
    return switch (kindOf(output)) {
      case TARGET, DEVIATION -> factor;
      case VARIANCE -> factor * factor;
      case NONE -> 1;
    };
  }

  private double offsetOf(int output) {
    return kindOf(output) == Head.Unit.TARGET ? offsets.get(output % units()) : 0;
  }

  /** The RMS error of the scores, from each unit's mean squared error. */
  public double rms(double[] meanSquares) {
    // In a unit near the largest target's, no square overflows.
    double unitSize = Math.scalb(1.0, -Math.getExponent(Collections.min(factors)));
    double sum = 0;
    for (int unit = 0; unit < meanSquares.length; unit++) {
      double factor = factors.get(unit) * unitSize;
      sum += meanSquares[unit] / factor / factor * shareOf(unit);
    }
    return Math.sqrt(sum) * unitSize;
  }

  /** A unit's weight in the mean: targets count alike, and so do the classes of each. */
  private double shareOf(int unit) {
    int end = 0;
    for (Labels labels : classes) {
      end += unitsOf(labels);
      if (unit < end) {
        return 1.0 / unitsOf(labels) / classes.size();
      }
    }
    return 1.0 / units();
  }

  /** Adds the operations from the network's outputs to scores, and returns the last. */
  public int decode(Graph.Builder graph, int network) {
    int outputs = graph.width(network);
    int scores =
        graph.scale(
            network,
            IntStream.range(0, outputs).mapToObj(unit -> 1 / factorOf(unit)).toList(),
            IntStream.range(0, outputs)
                .mapToObj(unit -> 0 - offsetOf(unit) / factorOf(unit))
                .toList());
    if (classes.isEmpty() || everyClass) {
      return scores;
    }
    List<Integer> picks = new ArrayList<>();
    List<Double> signs = new ArrayList<>();
    int unit = 0;
    for (Labels labels : classes) {
      if (unitsOf(labels) == 1) {
        picks.add(unit);
        signs.add(-1.0);
      }
      for (int each = 0; each < unitsOf(labels); each++) {
        picks.add(unit++);
        signs.add(1.0);
      }
    }
    int doubled =
        graph.add(
            new Op.Select(
                scores, List.copyOf(picks), Collections.nCopies(picks.size(), Double.NaN)));
    return graph.scale(
        doubled, List.copyOf(signs), signs.stream().map(sign -> sign < 0 ? 1.0 : 0.0).toList());
  }

  /** The way from targets to one network's outputs: the inverse of the scaling that follows it. */
  public static TargetEncoding of(Trained model, Op.Network network) {

    int outputs = network.layout().outputs();
    Op.Scale decoding =
        model.graph().ops().stream()
            .filter(op ->
                op instanceof Op.Scale scale
                    && model.graph().ops().get(scale.source()).equals(network))
            .map(Op.Scale.class::cast)
            .findFirst()
            .orElseGet(() ->
                new Op.Scale(
                    0, Collections.nCopies(outputs, 1.0), Collections.nCopies(outputs, 0.0)));
    return new TargetEncoding(model.classes(), outputs / (1 + model.extras().size()), decoding);
  }
}
