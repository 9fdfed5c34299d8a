package dev.backprop.runtime.internal.model;

import dev.backprop.api.Notation;
import dev.backprop.runtime.internal.table.RowHistory;
import java.util.Map;

/**
 * What a model remembers of the data that it was trained on.
 *
 * @param notations by name, how each column that it reads was written
 */
public record TrainingData(Map<String, Notation> notations, RowHistory rows) {
  public static final TrainingData UNKNOWN = new TrainingData(Map.of(), RowHistory.UNKNOWN);
}
