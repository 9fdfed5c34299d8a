package dev.backprop.activations;

import dev.backprop.api.FormulaFunction;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import java.util.Map;

/** A rectifier that keeps a small slope below 0. */
public final class LeakyRelu extends PluginFactory<TransferFunction, LeakyRelu.Options> {
  private static final String FORMULA = "if(x <= 0, slope * x, x)";

  public record Options(@Option(help = "The slope below 0", defaultValue = "0.01") double slope) {}

  public LeakyRelu() {
    super("leaky-relu", FORMULA, TransferFunction.class, Options.class);
  }

  @Override
  public TransferFunction create(Options options) {
    return new FormulaFunction(name(), FORMULA, Map.of("slope", options.slope()));
  }
}
