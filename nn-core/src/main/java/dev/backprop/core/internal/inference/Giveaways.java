package dev.backprop.core.internal.inference;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Finds an input that alone gives a target away, as a recoded copy of it does. */
public final class Giveaways {
  private static final int LEAST_ROWS = 20;
  private static final int SAMPLED_ROWS = 1000;

  private Giveaways() {}

  /** A note for each target that has such inputs, among some that a model uses. */
  public static List<String> notes(SplitData problem, List<Column> used) {
    Rows rows = problem.training().sample(SAMPLED_ROWS);
    Roles roles = problem.roles();
    List<String> notes = new ArrayList<>();
    for (int index = 0;
        used.size() > 1 && rows.size() >= LEAST_ROWS && index < roles.targets().size();
        index++) {
      Column target = roles.targets().get(index);
      double[] truth = codes(rows, roles.firstTarget() + index, target);
      List<String> found =
          IntStream.range(0, roles.inputs().size())
              .filter(input -> used.contains(roles.inputs().get(input)))
              .filter(input ->
                  fixes(
                      codes(rows, input, roles.inputs().get(input)),
                      roles.inputs().get(input).isText(),
                      truth,
                      target.isText()))
              .mapToObj(input -> roles.inputs().get(input).name())
              .toList();
      if (!found.isEmpty()) {
        notes.add(
            Suggestions.listed(found)
                + (found.size() == 1 ? " alone gives" : " each alone give")
                + " the target "
                + Cells.quote(target.name())
                + " away; if that is not known when you predict, leave it out with --ignore");
      }
    }
    return notes;
  }

  /** A column's numbers, or a number for each of its labels. */
  public static double[] codes(Rows rows, int position, Column column) {
    Map<String, Integer> codes = new HashMap<>();
    return column.isText()
        ? rows.texts(position)
            .mapToDouble(cell -> codes.computeIfAbsent(Cells.strip(cell), _ -> codes.size()))
            .toArray()
        : rows.numbers(position).toArray();
  }

  private static int[] order(double[] values) {
    return IntStream.range(0, values.length)
        .boxed()
        .sorted(Comparator.comparingDouble(row -> values[row]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /** In the order of the input, the target changes only where it must, or only in one direction. */
  private static boolean fixes(double[] input, boolean labels, double[] truth, boolean classes) {
    int[] order = order(input);
    long ties =
        IntStream.range(1, order.length)
            .filter(at -> Double.compare(input[order[at]], input[order[at - 1]]) == 0)
            .count();
    double[] steps =
        IntStream.range(1, order.length)
            .filter(at ->
                !(labels || (classes && 2 * ties >= order.length))
                    || Double.compare(input[order[at]], input[order[at - 1]]) == 0)
            .mapToDouble(at -> truth[order[at]] - truth[order[at - 1]])
            .toArray();
    long byChance =
        IntStream.range(0, truth.length)
            .filter(row -> truth[row] != truth[(int) ((row + 1L) * 7919 % truth.length)])
            .count();
    long rises = DoubleStream.of(steps).filter(step -> step > 0).count();
    long falls = DoubleStream.of(steps).filter(step -> step < 0).count();
    if (byChance < LEAST_ROWS / 2 || 2 * steps.length < truth.length) {
      return false;
    }
    if (steps.length < order.length - 1) {
      return rises + falls <= byChance / 50;
    }
    boolean varies =
        ties < order.length - 1
            && IntStream.range(1, order.length)
                    .filter(at ->
                        Double.compare(input[order[at]], input[order[at - 1]]) == 0
                            && truth[order[at]] != truth[order[at - 1]])
                    .count()
                <= byChance / 50;
    return varies
        && (classes
            ? rises + falls < DoubleStream.of(truth).distinct().count() + byChance / 50
            : Math.min(rises, falls) <= byChance / 50);
  }

  /**
   * Whether a counter gives a target away because the rows were sorted by that before they were
   * numbered. The gaps between sorted quantities differ by as much as their size, where a function
   * of the counter, or a running total, rises more evenly.
   */
  public static boolean isSortedBy(double[] counter, double[] truth, boolean classes) {
    if (!fixes(counter, false, truth, classes)) {
      return false;
    }
    int[] order = order(counter);
    double[] slopes =
        IntStream.range(1, order.length)
            .mapToDouble(at ->
                (truth[order[at]] - truth[order[at - 1]])
                    / (counter[order[at]] - counter[order[at - 1]]))
            .toArray();
    return classes
        || 1.4
                * IntStream.range(1, slopes.length)
                    .mapToDouble(at -> Math.abs(slopes[at] - slopes[at - 1]))
                    .sum()
            > DoubleStream.of(slopes).map(Math::abs).sum();
  }
}
