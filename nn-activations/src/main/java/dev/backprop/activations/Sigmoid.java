package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;

/** The logistic function of the classic algorithm, from 0 to 1. */
public final class Sigmoid extends FormulaFunction {
  public Sigmoid() {
    super("sigmoid", "sigmoid(x)");
  }
}
