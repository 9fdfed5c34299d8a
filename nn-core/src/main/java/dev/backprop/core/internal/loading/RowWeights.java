package dev.backprop.core.internal.loading;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** How much each row counts in training. */
final class RowWeights {
  private RowWeights() {}

  /** The weights, scaled to a mean of 1; none if all rows count alike. */
  static double[] of(Plan plan, Roles roles, List<Labels> classes, Rows rows) {
    Settings.Weights stated =
        plan.settings()
            .weights()
            .or(() ->
                roles
                    .weight()
                    .map(column -> new Settings.Weights(Optional.empty(), Map.of(), false)))
            .orElse(null);
    if (stated == null) {
      return new double[0];
    }
    double[] weights =
        roles.weight().isPresent()
            ? column(roles, rows)
            : DoubleStream.generate(() -> 1).limit(rows.size()).toArray();
    if (stated.balance() || !stated.classes().isEmpty()) {
      if (classes.size() != 1) {
        throw plan.fault(
            "weights",
            "classes and balance need one target that is a class; give a column of weights"
                + " instead");
      }
      int[] labels = rows.texts(roles.firstTarget()).mapToInt(classes.get(0)::indexOf).toArray();
      double[] factors = factors(plan, stated, classes.get(0), labels, weights);
      Arrays.setAll(weights, row -> weights[row] * factors[labels[row]]);
    }
    double mean = DoubleStream.of(weights).average().orElse(0);
    if (!(mean > 0 && mean < Double.POSITIVE_INFINITY)) {
      throw plan.fault(
          "weights",
          "the weights add up to "
              + Cells.spell(mean)
              + "; some must be above 0, and their sum finite");
    }
    return DoubleStream.of(weights).map(weight -> weight / mean).toArray();
  }

  private static double[] column(Roles roles, Rows rows) {
    int column = roles.firstTarget() - 1;
    for (Rows.Part part : rows.parts()) {
      Rows.Part wrong = part.where(row -> !(part.table().number(column, row) >= 0));
      if (wrong.size() > 0) {
        throw new InputException(
            part.table().place(wrong.row(0))
                + ", column "
                + Cells.quote(roles.all().get(column).name())
                + ": the weight is missing or negative; give a number of at least 0");
      }
    }
    return rows.numbers(column).toArray();
  }

  private static double[] factors(
      Plan plan, Settings.Weights stated, Labels classes, int[] labels, double[] weights) {
    double[] totals = new double[classes.size()];
    IntStream.range(0, labels.length).forEach(row -> totals[labels[row]] += weights[row]);
    double[] factors =
        DoubleStream.of(totals)
            .map(total -> stated.balance() && total > 0 ? 1 / total : 1)
            .toArray();
    stated
        .classes()
        .forEach((label, weight) -> {
          int index = classes.indexOf(label);
          if (index == Labels.UNKNOWN) {
            throw plan.fault(
                "weights.classes",
                "there is no class "
                    + Cells.quote(label)
                    + "; "
                    + Suggestions.offer(label, classes.list()));
          }
          factors[index] *= weight;
        });
    return factors;
  }
}
