package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** Passes the net through unchanged. */
public final class Linear extends FormulaFunction {
  public Linear() {
    super("linear", "x");
  }
}
