package dev.backprop.core.internal.pipeline;

import dev.backprop.api.FormulaFunction;

/**
 * What {@code output: softmax} chooses. A network that ends in it takes softmax over each target's
 * classes. As a function of one net, it is softmax against a single rival whose net is 0.
 */
public final class Softmax extends FormulaFunction {
  public Softmax() {
    super("softmax", "exp(x) / (exp(x) + 1)");
  }

  @Override
  public String description() {
    return "exp(x) / sum over the classes; for the output layer only";
  }
}
