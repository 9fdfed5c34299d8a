package dev.backprop.core.internal.model;

import dev.backprop.api.Table;
import dev.backprop.core.internal.data.Rows;
import java.util.function.IntUnaryOperator;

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
}
