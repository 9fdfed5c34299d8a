package dev.backprop.api;

import java.util.Map;
import java.util.Optional;

/**
 * The function that turns a unit's net into its output; an activation.
 *
 * <p>Implementations are pure and thread-safe: the same argument always gives the same result, and
 * a finite argument gives a finite one. Extend {@link FormulaFunction} where the function can be
 * written as a {@link Formula}: the derivative is then derived, the function runs as vector code,
 * and saved models no longer need the plugin.
 */
public interface TransferFunction extends Plugin {
  /** The output for the net {@code x}. */
  double apply(double x);

  /**
   * The slope of {@link #apply} at the net {@code x}; at a kink, any value between the slopes on
   * its two sides. It is checked against finite differences before training.
   */
  double derivative(double x);

  /** True if {@link #derivative} differs from the true slope on purpose, as for a step function. */
  default boolean hasSurrogateDerivative() {
    return false;
  }

  /**
   * The function as a formula of {@code x}. When there is one, networks run it and its derivative
   * in place of {@link #apply} and {@link #derivative}.
   */
  default Optional<Formula> formula() {
    return Optional.empty();
  }

  /**
   * The starting values of the formula's other variables. Training adjusts these constants, each
   * layer its own; {@link #apply} and {@link #derivative} use the starting values.
   */
  default Map<String, Double> learnt() {
    return Map.of();
  }

  /**
   * The outputs that the function can give. On an output layer, targets are mapped into this range.
   * The default finds it by sampling the function.
   */
  default Range range() {
    return Probes.range(this::apply);
  }

  /**
   * The factor on the initial weights of a hidden layer. The default keeps the size of the gaps
   * steady from layer to layer: it is √2 for ReLU and 1 for a linear unit, and at most 4.
   */
  default double gain() {
    return Probes.gain(this::derivative);
  }
}
