package dev.backprop.core;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Range;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Labels;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A model's answer for one row. Immutable. */
public final class Prediction {
  private final Trained model;
  private final Table row;

  Prediction(Trained model, Table row) {
    this.model = model;
    this.row = row;
  }

  /** The quantity predicted for the first target. */
  public double value() {
    return value(model.targets().get(0));
  }

  public double value(String target) {
    return row.number(indexOf(target, Task.REGRESSION), 0);
  }

  /**
   * The value of each of the model's {@link Model#extraOutputs}, such as {@code price_q0.9}, in
   * order.
   */
  public Map<String, Double> extraOutputs() {
    Map<String, Double> values = new LinkedHashMap<>();
    List<String> names = model.answerNames();
    for (int column = model.targets().size(); column < names.size(); column++) {
      values.put(names.get(column), row.number(column, 0));
    }
    return Collections.unmodifiableMap(values);
  }

  /** The conformal interval of the first target's quantity. See {@link Model#withInterval}. */
  public Range interval(double level) {
    return interval(model.targets().get(0), level);
  }

  public Range interval(String target, double level) {
    double bound = model.bounds(level).get(indexOf(target, Task.REGRESSION));
    return new Range(value(target) - bound, value(target) + bound);
  }

  /** The label predicted for the first target, as it was written in the training data. */
  public String label() {
    return label(model.targets().get(0));
  }

  public String label(String target) {
    return row.text(indexOf(target, Task.CLASSIFICATION), 0);
  }

  /** The probability of each class of the first target, in the model's order. */
  public Map<String, Double> probabilities() {
    return probabilities(model.targets().get(0));
  }

  public Map<String, Double> probabilities(String target) {
    int index = indexOf(target, Task.CLASSIFICATION);
    int column =
        model.targets().size() + model.classes().stream().limit(index).mapToInt(Labels::size).sum();
    Map<String, Double> probabilities = new LinkedHashMap<>();
    for (String label : model.classes().get(index).list()) {
      probabilities.put(label, row.number(column++, 0));
    }
    return Collections.unmodifiableMap(probabilities);
  }

  private int indexOf(String target, Task task) {
    if (model.task() != task) {
      throw new IllegalStateException(
          task == Task.REGRESSION
              ? "this model predicts labels; call label or probabilities"
              : "this model predicts quantities; call value");
    }
    return Model.targetIndex(model, target);
  }

  @Override
  public String toString() {
    return model.targets().stream()
        .map(target ->
            target
                + "="
                + (model.task() == Task.REGRESSION ? String.valueOf(value(target)) : label(target)))
        .collect(joining(", "));
  }
}
