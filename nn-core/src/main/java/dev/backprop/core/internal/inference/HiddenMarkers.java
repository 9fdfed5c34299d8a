package dev.backprop.core.internal.inference;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.inference.Samples;
import dev.backprop.runtime.internal.table.Markers;
import dev.backprop.runtime.internal.table.Rows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * Looks for a number that stands for a missing value without having been declared: one that is
 * round, repeated, and far outside the rest of its column.
 */
public final class HiddenMarkers {
  /** Such as 999, -99.9 or 9998: these are rarely anything else. */
  private static final Pattern NINES = Pattern.compile("9+[789]0*");

  /** One digit, once or repeated: such as -200, 1000 or 8888. */
  private static final Pattern ROUND = Pattern.compile("(\\d)\\1*");

  /** With fewer other values than this, a column may be a ladder such as 1, 10, 100, 1000. */
  private static final int LEAST_OTHERS = 12;

  private static final int LEAST_OTHERS_OF_TELLING = 3;

  /** A column may have several markers, such as −999 and −998, which must not hide each other. */
  private static final int MOST_MARKERS = 3;

  private HiddenMarkers() {}

  /**
   * Checks each numeric input and target. The samples of a signal's channel count as one column.
   *
   * @throws InputException naming the first that has such a value
   */
  public static void refuse(Settings settings, Dataset dataset, Roles roles, Rows rows) {
    List<Column> columns = roles.all();
    Map<String, List<Integer>> groups = new LinkedHashMap<>();
    for (int index = 0; index < columns.size(); index++) {
      boolean input = index < roles.inputs().size();
      Column column = columns.get(index);
      if ((input || index >= roles.firstTarget()) && column.type() == Column.Type.NUMBER) {
        String key =
            input && settings.signals().isPresent()
                ? Samples.channelName(column.name())
                : "\0" + index;
        groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(index);
      }
    }
    for (List<Integer> group : groups.values()) {
      NumberSummary all =
          group.stream()
              .map(column -> NumberSummary.of(rows, column))
              .reduce(NumberSummary::and)
              .orElseThrow();
      if (isRound(all.min()) || isRound(all.max())) {
        String first = Cells.quote(columns.get(group.getFirst()).name());
        refuse(
            settings,
            dataset.label() + (group.size() == 1 ? ", column " : ", the channel of ") + first,
            () ->
                group.stream()
                    .flatMapToDouble(rows::numbers)
                    .filter(value -> !Double.isNaN(value)));
      }
    }
  }

  /** Checks one column, whose values are given without the missing ones. */
  public static void refuse(Settings settings, String place, Supplier<DoubleStream> values) {
    if (settings.missing().equals(Optional.of(List.of()))) {
      return;
    }
    DoubleSummaryStatistics all = values.get().summaryStatistics();
    for (boolean low : List.of(true, false)) {
      List<Double> peeled = new ArrayList<>();
      DoubleSummaryStatistics rest = all;
      while (peeled.size() < MOST_MARKERS && isRound(low ? rest.getMin() : rest.getMax())) {
        double value = low ? rest.getMin() : rest.getMax();
        long before = rest.getCount();
        rest =
            values.get().filter(other -> low ? other > value : other < value).summaryStatistics();
        if (before - rest.getCount() > 1
            && !new Markers(settings.notMissing()).numbers().contains(value)) {
          peeled.add(value);
          if (liesFar(
              value,
              rest,
              () -> values.get().filter(other -> low ? other > value : other < value))) {
            throw fault(place, peeled, all.getCount() - rest.getCount(), rest);
          }
        } else {
          break;
        }
      }
    }
  }

  private static String digits(double value) {
    return BigDecimal.valueOf(Math.abs(value)).stripTrailingZeros().unscaledValue().toString();
  }

  private static boolean isRound(double value) {
    return Math.abs(value) >= 1
        && Double.isFinite(value)
        && (NINES.matcher(digits(value)).matches() || ROUND.matcher(digits(value)).matches());
  }

  private static boolean liesFar(
      double value, DoubleSummaryStatistics rest, Supplier<DoubleStream> others) {
    double gap = Math.max(rest.getMin() - value, value - rest.getMax());
    boolean telling = NINES.matcher(digits(value)).matches() || (value < 0 && rest.getMin() >= 0);
    int least = telling ? LEAST_OTHERS_OF_TELLING : LEAST_OTHERS;
    return rest.getMax() > rest.getMin()
        && gap > (telling ? 1 : 3) * (rest.getMax() - rest.getMin())
        && others.get().distinct().limit(least).count() == least;
  }

  private static InputException fault(
      String place, List<Double> markers, long rows, DoubleSummaryStatistics rest) {
    List<String> spelt = markers.stream().map(Cells::spell).toList();
    return new InputException(
        place
            + ": "
            + String.join(" or ", spelt)
            + " is in "
            + rows
            + " rows, while the other values run from "
            + Cells.spell(rest.getMin())
            + " to "
            + Cells.spell(rest.getMax())
            + ". If it marks a missing value, declare it with missing: "
            + spelt
            + " (--missing="
            + String.join(",", spelt)
            + "); if it is real, with not-missing: "
            + spelt);
  }
}
