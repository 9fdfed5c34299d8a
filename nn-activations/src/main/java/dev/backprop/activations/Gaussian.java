package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** A bump of height 1 at 0. */
public final class Gaussian extends FormulaFunction {
  public Gaussian() {
    super("gaussian", "exp(-x^2)");
  }
}
