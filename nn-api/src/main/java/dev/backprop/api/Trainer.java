package dev.backprop.api;

/**
 * A way to improve a network's parameters. The framework owns the loop (epochs, stopping, listeners
 * and the best weights), and asks the trainer for one epoch at a time.
 *
 * <p>A trainer is thread-safe and holds nothing that belongs to a run. What a run must remember
 * between epochs lives in the {@linkplain Objective#state state} of its objective, and its random
 * numbers come from {@link Objective#random}, so that one seed gives one result.
 */
public interface Trainer extends Plugin {
  /** Starts a run. The stepper is then called by one thread. */
  Stepper start(Objective objective);

  /** One run of a trainer. */
  @FunctionalInterface
  interface Stepper {
    /**
     * Trains for one epoch.
     *
     * @param epoch counts from 1
     * @return the mean loss of the examples, as met during the epoch
     */
    double epoch(int epoch);
  }
}
