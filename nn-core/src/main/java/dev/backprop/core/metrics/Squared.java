package dev.backprop.core.metrics;

import dev.backprop.api.FormulaLoss;

/** Half the squared error, whose gradient gives the gaps of the classic algorithm. */
public final class Squared extends FormulaLoss {
  public Squared() {
    super("squared", "0.5 * (output - target)^2");
  }
}
