package dev.backprop.core.metrics;

import dev.backprop.api.FormulaLoss;
import dev.backprop.api.Loss;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import java.util.Map;

/** A loss that is written in the pipeline itself. */
public final class FormulaMetric extends PluginFactory<Loss, FormulaMetric.Options> {
  public record Options(
      @Option(help = "The loss of one output, such as abs(output - target)") String expression,
      @Option(help = "Named constants that the expression uses") Map<String, Double> constants) {}

  public FormulaMetric() {
    super(
        "formula",
        "Loss: any formula of output and target, given as expression",
        Loss.class,
        Options.class);
  }

  @Override
  public Loss create(Options options) {
    return new FormulaLoss(name(), options.expression(), options.constants());
  }
}
