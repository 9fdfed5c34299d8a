package dev.backprop.core.internal.training;

import dev.backprop.api.StopReason;
import dev.backprop.api.Trainer;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.DivergenceException;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.pipeline.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Steps g and h: runs epochs until a rule says stop, and leaves the best weights in the objective.
 */
final class Loop {
  /** A loss this many times that of the untrained network has diverged, even while it is finite. */
  private static final double BLOW_UP = 1e8;

  private static final double[] NO_SQUARES = {};

  private final NetworkObjective objective;
  private final Optional<DoubleSupplier> validation;
  private final TargetEncoding targets;
  private final StopRules rules;
  private final boolean keepsBest;
  private final double average;
  private final List<TrainingListener> listeners;
  private final double[] meanSquares;

  private int epochs;
  private double limit;

  /** Whether the objective's parameters are their running mean, and not the trainer's own. */
  private boolean holdsMean;

  private int bestEpoch;
  private double bestLoss = Double.POSITIVE_INFINITY;
  private int progressEpoch;
  private double progressLoss = Double.POSITIVE_INFINITY;

  Loop(
      NetworkObjective objective,
      Optional<DoubleSupplier> validation,
      TargetEncoding targets,
      StopRules rules,
      Settings.Learning learning,
      List<TrainingListener> listeners) {
    this.objective = objective;
    this.validation = validation;
    this.targets = targets;
    this.rules = rules;
    this.keepsBest = learning.keep() == Settings.Keep.BEST;
    this.average = learning.average();
    this.listeners = listeners;
    meanSquares = rules.error() > 0 ? new double[targets.units()] : NO_SQUARES;
  }

  /** Prepares for the first epoch. With {@code trained}, the weights may be the best already. */
  void begin(boolean trained) {
    objective.keepParameters();
    limit = BLOW_UP * Math.max(1, Math.abs(objective.sampleLoss()));
    if (trained && keepsBest) {
      double start = validation.map(DoubleSupplier::getAsDouble).orElseGet(objective::loss);
      bestLoss = Double.isNaN(start) ? bestLoss : start;
    }
  }

  /** All that it remembers between epochs, besides what the objective holds. */
  double[] state() {
    return new double[] {
      epochs, limit, holdsMean ? 1 : 0, bestEpoch, bestLoss, progressEpoch, progressLoss
    };
  }

  /** Takes the place of {@link #begin}. */
  void resume(double[] state) {
    epochs = (int) state[0];
    limit = state[1];
    holdsMean = state[2] == 1;
    bestEpoch = (int) state[3];
    bestLoss = state[4];
    progressEpoch = (int) state[5];
    progressLoss = state[6];
  }

  int epochs() {
    return epochs;
  }

  /** Runs {@code before} ahead of each epoch; it throws {@link CancellationException} to stop. */
  TrainingListener.Finish run(Trainer.Stepper stepper, Runnable before) {
    StopReason reason = null;
    try {
      while (reason == null && epochs < rules.epochs()) {
        before.run();
        reason = epoch(stepper);
      }
    } catch (CancellationException e) {
      reason = StopReason.CANCELLED;
    }
    // The weights that met an error goal are the ones that were asked for.
    boolean restore = keepsBest && reason != StopReason.ERROR;
    if (restore) {
      objective.restoreParameters();
    } else if (average > 1 && epochs > 0 && !holdsMean) {
      objective.swapWithMean();
    }
    if (!DoubleStream.of(objective.parameters().read()).allMatch(Double::isFinite)) {
      throw new DivergenceException(epochs, "a weight is no longer finite");
    }
    return new TrainingListener.Finish(
        reason == null ? StopReason.EPOCHS : reason, epochs, restore ? bestEpoch : epochs);
  }

  private @Nullable StopReason epoch(Trainer.Stepper stepper) {
    int number = epochs + 1;
    objective.beginEpoch(number);
    if (holdsMean) {
      objective.swapWithMean();
      holdsMean = false;
    }
    double met = sound(stepper.epoch(number), limit, number);
    if (average > 1) {
      // The mean starts short, or it would lag far behind the quick progress of the first epochs.
      objective.addToMean(1 / Math.min(average, 1 + (number - 1) / 4.0));
      objective.swapWithMean();
      holdsMean = true;
    }
    boolean measures = rules.error() > 0 || (keepsBest && validation.isEmpty());
    double training = measures ? sound(objective.loss(meanSquares), limit, number) : met;
    double judged = validation.isPresent() ? validation.get().getAsDouble() : training;
    epochs = number;
    // A wild validation row can make every epoch's loss infinite; then the latest is the best
    // guess.
    if (judged < bestLoss || bestLoss == Double.POSITIVE_INFINITY) {
      bestLoss = Double.isNaN(judged) ? Double.POSITIVE_INFINITY : judged;
      bestEpoch = number;
      if (keepsBest) {
        objective.keepParameters();
      }
    }
    if (!listeners.isEmpty()) {
      TrainingListener.Epoch event =
          new TrainingListener.Epoch(
              number,
              met,
              validation.isPresent() ? OptionalDouble.of(judged) : OptionalDouble.empty());
      listeners.forEach(listener -> listener.epochEnded(event));
    }
    if (rules.error() > 0 && targets.rms(meanSquares) < rules.error()) {
      return StopReason.ERROR;
    }
    if (rules.patience() > 0 && number - bestEpoch >= rules.patience()) {
      return StopReason.PATIENCE;
    }
    return hasConverged(met) || stepper.isStuck() ? StopReason.CONVERGENCE : null;
  }

  private boolean hasConverged(double loss) {
    if (rules.convergence().isEmpty()) {
      return false;
    }
    if (progressLoss - loss > rules.convergence().getAsDouble() * Math.abs(loss)) {
      progressLoss = loss;
      progressEpoch = epochs;
    }
    return epochs - progressEpoch >= rules.window();
  }

  private static double sound(double loss, double limit, int epoch) {
    if (!Double.isFinite(loss) || loss > limit) {
      throw new DivergenceException(
          epoch,
          Double.isFinite(loss)
              ? String.format(Locale.ROOT, "the loss grew to %.3g", loss)
              : "the loss is " + loss);
    }
    return loss;
  }
}
