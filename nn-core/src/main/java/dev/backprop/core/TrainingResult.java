package dev.backprop.core;

import dev.backprop.api.StopReason;
import java.util.List;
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

  public double rowsPerSecond() {
    return seconds > 0 ? (double) train.rows() * epochs / seconds : 0;
  }
}
