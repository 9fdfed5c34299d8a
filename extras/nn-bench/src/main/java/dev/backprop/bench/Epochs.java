package dev.backprop.bench;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Objective;
import dev.backprop.api.Trainer;
import dev.backprop.core.Backprop;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Lends a workload's stepper to a benchmark, which then takes epochs as the training loop would.
 */
final class Epochs {
  private final Trainer.Stepper stepper;
  private int epoch;

  /** The pipeline's run is over when this returns, so the epochs use the calling thread alone. */
  Epochs(Backprop.Builder settings, Workload workload) {
    AtomicReference<Trainer.Stepper> started = new AtomicReference<>();
    try (Backprop backprop = settings.threads(1).build()) {
      Trainer trainer = backprop.plugin(Trainer.class, workload.trainerOptions());
      backprop.train(
          workload
              .pipeline()
              .epochs(0)
              .with(
                  "training.trainer",
                  new Trainer() {
                    @Override
                    public String name() {
                      return "lender";
                    }

                    @Override
                    public Stepper start(Objective objective) {
                      started.set(trainer.start(objective));
                      return requireNonNull(started.get());
                    }
                  }));
    }
    stepper = requireNonNull(started.get());
  }

  double next() {
    return stepper.epoch(++epoch);
  }
}
