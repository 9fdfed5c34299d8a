package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** The sigmoid-weighted linear unit, also called SiLU. */
public final class Swish extends FormulaFunction {
  public Swish() {
    super("swish", "x * sigmoid(x)");
  }
}
