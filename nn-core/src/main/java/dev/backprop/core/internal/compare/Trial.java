package dev.backprop.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.Evaluation;
import dev.backprop.core.internal.options.OptionsWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run as it ended, before the metric to compare is known.
 *
 * @param reason null if it diverged
 */
record Trial(
    long seed,
    @Nullable StopReason reason,
    double seconds,
    Map<String, Evaluation> parts,
    List<TrainingListener.Epoch> curve,
    boolean redrawsSplit,
    Map<String, Object> pipeline) {

  Trial {
    pipeline = OptionsWriter.frozen(pipeline);
  }

  Optional<StopReason> stop() {
    return Optional.ofNullable(reason);
  }

  /** Those that did not diverge. */
  static List<Trial> sound(Collection<List<Trial>> trials) {
    return trials.stream().flatMap(List::stream).filter(trial -> trial.stop().isPresent()).toList();
  }

  Evaluation on(String part) {
    return requireNonNull(parts.get(part));
  }
}
