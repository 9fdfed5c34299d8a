package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** The Gaussian error linear unit, in its exact form. */
public final class Gelu extends FormulaFunction {
  public Gelu() {
    super("gelu", "x * (0.5 + 0.5 * erf(x * sqrt(0.5)))");
  }
}
