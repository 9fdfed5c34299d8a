package dev.backprop.core;

import dev.backprop.api.InputException;

/** Training ended because the loss grew without bound. No model comes of such a run. */
public final class DivergenceException extends InputException {
  private final int epoch;

  public DivergenceException(int epoch, String symptom) {
    super(
        "training diverged in epoch "
            + epoch
            + ": "
            + symptom
            + ". Lower the trainer's learning-rate (try a tenth of it), and leave scale on");
    this.epoch = epoch;
  }

  public int epoch() {
    return epoch;
  }
}
