package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** The hyperbolic tangent, from −1 to 1. */
public final class Tanh extends FormulaFunction {
  public Tanh() {
    super("tanh", "tanh(x)");
  }
}
