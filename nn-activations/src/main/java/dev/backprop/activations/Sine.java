package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** The sine, which suits periodic functions. */
public final class Sine extends FormulaFunction {
  public Sine() {
    super("sine", "sin(x)");
  }
}
