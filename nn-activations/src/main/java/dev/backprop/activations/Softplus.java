package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** A smooth rectifier, log(1 + eˣ). */
public final class Softplus extends FormulaFunction {
  public Softplus() {
    super("softplus", "softplus(x)");
  }
}
