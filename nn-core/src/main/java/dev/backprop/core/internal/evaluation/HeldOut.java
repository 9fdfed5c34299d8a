package dev.backprop.core.internal.evaluation;

import dev.backprop.api.Table;
import dev.backprop.runtime.internal.model.Calibration;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.predict.TableRunner;
import dev.backprop.runtime.internal.table.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * A model, and rows to judge it on. Their tables end with its targets.
 *
 * @param positions where each of its inputs lies in them
 */
public record HeldOut(Trained model, TableRunner runner, Rows rows, IntUnaryOperator positions) {
  /** Receives a row's results, which start at {@code at}, and the scores that would be right. */
  public interface Judge {
    void accept(double[] scores, double[] answers, int at, double[] truth);
  }

  public void eachRow(Judge judge) {
    double[] truth = new double[model.width()];
    for (Rows.Part part : rows.parts()) {
      Table table = part.table();
      runner.run(
          part,
          positions,
          (row, scores, answers, at) -> {
            model.readTruth(table, row, truth);
            judge.accept(scores, answers, at, truth);
          });
    }
  }

  /** One for each target; none if there are no rows. A row of weight 0 does not count. */
  public static List<Calibration> calibration(
      List<HeldOut> folds, Optional<java.util.PrimitiveIterator.OfDouble> weights) {
    if (folds.isEmpty()) {
      return List.of();
    }
    Trained model = folds.get(0).model();
    List<Integer> sizes = model.sizes();
    List<DoubleStream.Builder> all =
        Stream.generate(DoubleStream::builder).limit(sizes.size()).toList();
    for (HeldOut fold : folds) {
      fold.eachRow((scores, answers, at, truth) -> {
        if (weights.isPresent() && weights.get().nextDouble() == 0) {
          return;
        }
        for (int target = 0, first = 0; target < sizes.size(); first += sizes.get(target++)) {
          double right = 0;
          for (int index = first; index < first + sizes.get(target); index++) {
            right += truth[index] * answers[at + index];
          }
          all.get(target)
              .add(
                  model.classes().isEmpty()
                      ? Math.abs(answers[at + first] - truth[first])
                      : 1 - right);
        }
      });
    }
    return all.stream()
        .map(scores -> scores.build().sorted().toArray())
        .filter(sorted -> sorted.length > 0)
        .map(Calibration::of)
        .toList();
  }
}
