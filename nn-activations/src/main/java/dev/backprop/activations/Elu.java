package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import java.util.Map;

/** The exponential linear unit. */
public final class Elu extends PluginFactory<TransferFunction, Elu.Options> {
  private static final String FORMULA = "if(x <= 0, alpha * expm1(x), x)";

  public record Options(
      @Option(help = "How far below 0 the output levels off", defaultValue = "1") double alpha) {}

  public Elu() {
    super("elu", FORMULA, TransferFunction.class, Options.class);
  }

  @Override
  public TransferFunction create(Options options) {
    return new FormulaFunction(name(), FORMULA, Map.of("alpha", options.alpha()));
  }
}
