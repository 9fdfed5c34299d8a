package dev.backprop.core.metrics;

import dev.backprop.api.FormulaLoss;
import dev.backprop.api.Loss;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import java.util.Map;

/** Squared for small errors and linear for large ones, so that outliers pull less. */
public final class Huber extends PluginFactory<Loss, Huber.Options> {
  public record Options(
      @Option(
              help = "The error at which the loss turns linear; in training, on the scaled target",
              defaultValue = "1",
              above = 0)
          double delta) {}

  public Huber() {
    super(
        "huber",
        "Loss: squared for errors up to delta, and linear beyond",
        Loss.class,
        Options.class);
  }

  @Override
  public Loss create(Options options) {
    return new FormulaLoss(
        name(),
        "if(abs(output - target) <= delta, 0.5 * (output - target)^2, delta * (abs(output - target)"
            + " - delta / 2))",
        Map.of("delta", options.delta()));
  }
}
