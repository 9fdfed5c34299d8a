package dev.backprop.core;

import dev.backprop.api.StopReason;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a run gave. The figures are those of the model's own weights.
 *
 * @param keptEpoch the epoch whose weights the model has
 * @param seconds the time spent in the epochs
 * @param notes what the run decided about the data or left out of it
 * @param vectorShare the share of the arithmetic in training that vector code did; see {@link
 *     Kernels}
 */
public record TrainingResult(
    Model model,
    StopReason stop,
    int epochs,
    int keptEpoch,
    double seconds,
    Evaluation train,
    Optional<Evaluation> validation,
    Optional<Evaluation> test,
    List<String> notes,
    double vectorShare) {
  public TrainingResult {
    notes = List.copyOf(notes);
  }

  /** The evaluations that there are, under the names train, validation and test. */
  public Map<String, Evaluation> parts() {
    Map<String, Evaluation> parts = new LinkedHashMap<>();
    parts.put("train", train);
    validation.ifPresent(part -> parts.put("validation", part));
    test.ifPresent(part -> parts.put("test", part));
    return Collections.unmodifiableMap(parts);
  }

  public double rowsPerSecond() {
    return seconds > 0 ? (double) train.rows() * epochs / seconds : 0;
  }
}
