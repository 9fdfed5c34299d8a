package dev.backprop.core;

import java.util.List;

/**
 * The first steps of the classic algorithm, with every value that they computed.
 *
 * @param layers the initial weights and thresholds
 */
public record Trace(
    double learningRate,
    double momentum,
    OutputGap outputGap,
    List<Layer> layers,
    List<Step> steps) {
  /** The form that the loss gives to the gaps of the output layer. */
  public enum OutputGap {
    /** f′(net)·(T − H), from the squared error. */
    CLASSIC,
    /** T − H, from cross-entropy under softmax or the sigmoid. */
    DIFFERENCE,
    OTHER
  }

  public Trace {
    layers = List.copyOf(layers);
    steps = List.copyOf(steps);
  }

  /** Steps b to f for one example. Its inputs and targets are as the network sees them. */
  public record Step(
      int epoch, List<Double> inputs, List<Double> targets, List<LayerStep> layers) {}

  /**
   * What one step did in one layer.
   *
   * @param slopes f′(net) for each unit; empty under softmax
   * @param corrections the change in each parameter
   * @param after the parameters once they were corrected
   */
  public record LayerStep(
      List<Double> nets,
      List<Double> outputs,
      List<Double> slopes,
      List<Double> gaps,
      Layer corrections,
      Layer after) {}
}
