package dev.backprop.core.internal.evaluation;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.graph.Head;
import dev.backprop.runtime.internal.model.Trained;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Says how well a head's further outputs hold on rows that were not trained on, since no metric
 * sees them.
 */
public final class HeadNotes {
  private static final int MAX_LISTED = 9;

  private HeadNotes() {}

  /** The units are those of the outputs after the prediction, and the part names the rows. */
  public static Optional<String> of(List<HeldOut> parts, String part, List<Head.Unit> units) {
    long rows = parts.stream().mapToLong(each -> each.rows().size()).sum();
    if (rows == 0 || units.stream().allMatch(Head.Unit.NONE::equals)) {
      return Optional.empty();
    }
    Trained model = parts.get(0).model();
    int targets = model.width();
    double[] means = new double[model.answers()];
    parts.forEach(each ->
        each.eachRow((scores, answers, at, truth) -> {
          for (int column = targets; column < means.length; column++) {
            double target = truth[column % targets];
            means[column] +=
                term(
                        units.get(column / targets - 1),
                        answers[at + column],
                        target,
                        target - answers[at + column % targets])
                    / (double) rows;
          }
        }));
    List<String> names = model.answerNames();
    return Optional.of(
        IntStream.range(targets, means.length)
            .filter(column -> units.get(column / targets - 1) != Head.Unit.NONE)
            .limit(MAX_LISTED)
            .mapToObj(column ->
                units.get(column / targets - 1) == Head.Unit.TARGET
                    ? String.format(
                        Locale.ROOT,
                        "%s is at most %s in %.0f%%",
                        names.get(column % targets),
                        names.get(column),
                        100 * means[column])
                    : String.format(
                        Locale.ROOT,
                        "the errors are %.2f times as large as %s says",
                        Math.sqrt(means[column]),
                        names.get(column)))
            .collect(joining("; ", "among the " + part + " rows, ", "")));
  }

  private static double term(Head.Unit unit, double output, double target, double error) {
    return switch (unit) {
      case TARGET -> target <= output ? 1 : 0;
      case VARIANCE -> error * error / output;
      case DEVIATION -> error * error / output / output;
      case NONE -> 0;
    };
  }
}
