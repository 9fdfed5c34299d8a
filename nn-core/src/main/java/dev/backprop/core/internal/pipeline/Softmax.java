package dev.backprop.core.internal.pipeline;

import dev.backprop.api.FormulaFunction;
import dev.backprop.api.Range;

/**
 * What {@code output: softmax} chooses. As a function it is the exponential; a network that ends in
 * it divides each output by the sum over its target's classes.
 */
public final class Softmax extends FormulaFunction {
  public Softmax() {
    super("softmax", "exp(x)");
  }

  @Override
  public String description() {
    return "exp(x) / sum over the classes; for the output layer only";
  }

  @Override
  public Range range() {
    return new Range(0, 1);
  }
}
