package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** The rectifier. Its slope at 0 is 0. */
public final class Relu extends FormulaFunction {
  public Relu() {
    super("relu", "if(x <= 0, 0, x)");
  }
}
