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
  private final Optional<Monitored> monitored;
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
  private double bestRival = Double.POSITIVE_INFINITY;
  private int progressEpoch;
  private double progressLoss = Double.POSITIVE_INFINITY;

  /**
   * A metric that judges epochs, on the validation rows or else on the training rows.
   *
   * @param sign what makes a lower figure the better one
   */
  record Monitored(DoubleSupplier figure, double sign) {}

  Loop(
      NetworkObjective objective,
      Optional<DoubleSupplier> validation,
      Optional<Monitored> monitored,
      TargetEncoding targets,
      StopRules rules,
      Settings.Learning learning,
      List<TrainingListener> listeners) {
    this.objective = objective;
    this.validation = validation;
    this.monitored = monitored;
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
      isBest(monitored.map(Monitored::figure).orElse(this::usualError).getAsDouble());
    }
  }

  private double usualError() {
    return validation.map(DoubleSupplier::getAsDouble).orElseGet(objective::loss);
  }

  /**
   * Takes note of a figure of the present weights. A metric such as AUC often ties, and the usual
   * error then decides. A wild validation row can make every epoch's figure infinite; then the
   * latest is the best guess.
   */
  private boolean isBest(double figure) {
    double error =
        Double.isNaN(figure)
            ? Double.POSITIVE_INFINITY
            : figure * monitored.map(Monitored::sign).orElse(1.0);
    if (error > bestLoss) {
      return false;
    }
    double rival = monitored.isPresent() ? usualError() : error;
    boolean best =
        error < bestLoss
            || (monitored.isPresent() ? !(rival >= bestRival) : error == Double.POSITIVE_INFINITY);
    if (best) {
      bestLoss = error;
      bestRival = rival;
    }
    return best;
  }

  /** All that it remembers between epochs, besides what the objective holds. */
  double[] state() {
    return new double[] {
      epochs, limit, holdsMean ? 1 : 0, bestEpoch, bestLoss, progressEpoch, progressLoss, bestRival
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
    bestRival = monitored.isPresent() ? state[7] : bestLoss;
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
    boolean measures =
        rules.error() > 0 || (keepsBest && validation.isEmpty() && monitored.isEmpty());
    double training = measures ? sound(objective.lossAfterEpoch(meanSquares), limit, number) : met;
    double judged =
        monitored.isPresent()
            ? monitored.get().figure().getAsDouble()
            : validation.isPresent() ? validation.get().getAsDouble() : training;
    epochs = number;
    if (isBest(judged)) {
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
