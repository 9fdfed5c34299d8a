package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An activation that is written in the pipeline itself. */
public final class FormulaActivation
    extends PluginFactory<TransferFunction, FormulaActivation.Options> {
  public record Options(
      @Option(help = "The function of x, such as x * tanh(softplus(x))") String expression,
      @Option(help = "Named constants that the expression uses") Map<String, Double> constants,
      @Option(help = "The constants that training adjusts, each layer its own")
          List<String> learnt) {}

  public FormulaActivation() {
    super(
        "formula", "Any formula of x, given as expression", TransferFunction.class, Options.class);
  }

  @Override
  public TransferFunction create(Options options) {
    return new FormulaFunction(
        name(), options.expression(), options.constants(), Set.copyOf(options.learnt()));
  }
}
