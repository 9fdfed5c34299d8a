package dev.backprop.core.internal.inference;

import dev.backprop.api.Column;
import dev.backprop.core.internal.data.ColumnFacts;
import dev.backprop.core.internal.data.ColumnStatistics;
import dev.backprop.core.internal.data.LabelCounts;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.runtime.internal.table.Rows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Tells the columns that name rows, or remark on them, from those that a network can learn from.
 */
public final class Identifiers {
  private static final int LEAST_VALUES = 10;
  private static final int SAMPLED_ROWS = 20_000;
  private static final int HEAD_ROWS = 1000;
  private static final int MOST_SERIALS = 2;

  /** An identifier may come a few times, as when one subject is measured again. */
  private static final double MOST_REPEATS = 3;

  private static final Pattern IDENTIFIER =
      Pattern.compile(
          "(?i:(.*[ _.-])?id|id[ _.-].*|(row|record|serial|sample|case)["
              + " _.-]*(no|nr|num|number)\\.?)|.*[a-z]I[dD]");

  /** Names of counters, which a measurement may also have. */
  private static final Pattern COUNTER =
      Pattern.compile("(?i)index|idx|key|#|unnamed.*|row|record|obs|(no|nr|num|number)\\.?");

  private static final Pattern REMARK =
      Pattern.compile("(?i)(.*[ _.-])?(comment|note|remark|description)s?");

  private Identifiers() {}

  /**
   * Some of a table's inputs.
   *
   * @param telling those that say what a row is, and not which it is
   * @param counters the names of those that count the rows
   */
  public record Inputs(List<Column> telling, List<String> counters) {}

  /**
   * Sorts the inputs, which start the rows' tables. A counter is one only beside a telling input.
   */
  public static Inputs sort(
      List<Column> inputs, Rows rows, ColumnFacts facts, boolean seeksCounters) {
    List<Column> telling = new ArrayList<>();
    List<Column> counters = new ArrayList<>();
    Rows head = rows.atPositions(row -> row < LEAST_VALUES);
    for (int index = 0; index < inputs.size(); index++) {
      int position = index;
      Column input = inputs.get(index);
      if (facts.used().contains(input.name())) {
        telling.add(input);
      } else if (input.isText()) {
        List<LabelCounts.Label> labels =
            new LabelCounts(rows.texts(index), facts.declared(input)).commonestFirst();
        if (labels.size() > 1 && !areText(input.name(), labels)) {
          telling.add(input);
        }
      } else {
        double[] first =
            head.parts().stream()
                .filter(part -> part.size() > 0)
                .flatMapToDouble(part -> DoubleStream.of(part.numbers(position)))
                .toArray();
        // The first rows settle most columns, without a pass over them all.
        boolean whole =
            DoubleStream.of(first)
                .allMatch(value -> Double.isNaN(value) || value == Math.rint(value));
        long distinct = DoubleStream.of(first).distinct().count();
        boolean named = IDENTIFIER.matcher(input.name()).matches();
        if (whole
            && named
            && inputs.size() > 1
            && areNumbers(
                input.name(),
                NumberSummary.of(rows, index),
                () -> rows.sample(SAMPLED_ROWS).numbers(position))) {
          continue;
        }
        if (whole
            && distinct == LEAST_VALUES
            && seeksCounters
            && input.type() == Column.Type.NUMBER
            && countRows(input.name(), rows.numbers(index).toArray())) {
          counters.add(input);
        } else if (distinct > 1
            || rows.numbers(index).anyMatch(value -> Double.compare(value, first[0]) != 0)) {
          telling.add(input);
        }
      }
    }
    return telling.isEmpty()
        ? new Inputs(counters, List.of())
        : new Inputs(telling, counters.stream().map(Column::name).toList());
  }

  /**
   * The inputs that may differ between copies of a row, as a serial number, a source or the date of
   * an export does. Where measurements are enough to know a row by, those are all the others.
   *
   * @param all the columns of the rows' tables
   */
  public static List<Column> bookkeeping(
      List<Column> inputs, List<Column> targets, List<Column> all, Rows rows) {
    if (inputs.size() > HEAD_ROWS) {
      return List.of();
    }
    List<Rows.Part> head =
        rows.atPositions(row -> row < HEAD_ROWS).parts().stream()
            .filter(part -> part.size() > 0)
            .toList();
    double size = new Rows(head).size();
    Function<Column, double[]> values =
        column ->
            column.isText()
                ? new double[0]
                : new Rows(head).numbers(all.indexOf(column)).distinct().toArray();
    List<Column> others =
        inputs.stream()
            .filter(input ->
                input.type() != Column.Type.NUMBER
                    || DoubleStream.of(values.apply(input))
                            .filter(value -> value != Math.rint(value))
                            .count()
                        < LEAST_VALUES)
            .toList();
    int measured = inputs.size() - others.size();
    if ((measured > 1
            && targets.stream().anyMatch(target -> values.apply(target).length > size / 10))
        || measured >= Math.max(4, 2 * others.size())) {
      return others;
    }
    List<Column> serials =
        others.stream().filter(input -> values.apply(input).length >= 0.95 * size).toList();
    return serials.size() > MOST_SERIALS || serials.size() == inputs.size() ? List.of() : serials;
  }

  /**
   * Whole numbers, all different, that leave almost no gap. They may leave more if they run one way
   * or have a telling name, since rows are often deleted.
   */
  private static boolean countRows(String name, double[] values) {
    DoubleSummaryStatistics all = DoubleStream.of(values).summaryStatistics();
    double span = all.getMax() - all.getMin() + 1;
    if (!(span < MOST_REPEATS * values.length)
        || !DoubleStream.of(values).allMatch(value -> value == Math.rint(value))) {
      return false;
    }
    BitSet seen = new BitSet();
    DoubleStream.of(values).forEach(value -> seen.set((int) (value - all.getMin())));
    long ones =
        IntStream.range(1, values.length)
            .filter(row -> Math.abs(values[row] - values[row - 1]) == 1)
            .count();
    return seen.cardinality() == values.length
        && (span <= 1.1 * values.length
            || 3 * ones > values.length
            || COUNTER.matcher(name).matches());
  }

  /** Whole numbers under a telling name, from a sample of which {@code values} gives a stream. */
  public static boolean areNumbers(
      String name, NumberSummary summary, Supplier<DoubleStream> values) {
    boolean named = IDENTIFIER.matcher(name).matches();
    if (summary.count() < LEAST_VALUES || !(named || COUNTER.matcher(name).matches())) {
      return false;
    }
    double[] filled = values.get().filter(value -> !Double.isNaN(value)).toArray();
    long distinct = DoubleStream.of(filled).distinct().count();
    return DoubleStream.of(filled).allMatch(value -> value == Math.rint(value))
        && (distinct == filled.length
            ? named || summary.max() - summary.min() < MOST_REPEATS * (double) summary.count()
            : named
                && distinct > LabelCounts.FEW_LABELS
                && MOST_REPEATS * (double) distinct > filled.length);
  }

  /** Labels that mostly occur once; or, under a telling name, seldom repeat or are sentences. */
  public static boolean areText(String name, List<LabelCounts.Label> all) {
    List<LabelCounts.Label> labels = all.stream().filter(label -> !label.text().isEmpty()).toList();
    long filled = labels.stream().mapToLong(LabelCounts.Label::count).sum();
    long once = labels.stream().filter(label -> label.count() == 1).count();
    if (REMARK.matcher(name).matches()
        && 2 * labels.stream().filter(label -> label.text().split(" ", 4).length > 3).count()
            > labels.size()) {
      return true;
    }
    if (all.size() <= LabelCounts.FEW_LABELS) {
      return once == filled && filled >= LEAST_VALUES;
    }
    return 2 * once > filled
        || (IDENTIFIER.matcher(name).matches() && MOST_REPEATS * labels.size() > (double) filled);
  }

  /**
   * From summaries alone, whether the column at a position is named as an identifier or counts the
   * rows.
   */
  public static boolean is(Column column, int position, ColumnStatistics statistics) {
    if (column.isText()) {
      return areText(column.name(), statistics.labels(position).commonestFirst());
    }
    NumberSummary summary = statistics.numbers(position);
    double[] sample = statistics.sample(position).toArray();
    return areNumbers(column.name(), summary, () -> DoubleStream.of(sample))
        || (summary.max() - summary.min() < MOST_REPEATS * (double) summary.count()
            && DoubleStream.of(sample).filter(value -> value == Math.rint(value)).distinct().count()
                == sample.length);
  }
}
