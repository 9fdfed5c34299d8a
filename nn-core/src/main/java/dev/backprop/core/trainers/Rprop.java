package dev.backprop.core.trainers;

import dev.backprop.api.InputException;
import dev.backprop.api.Objective;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Trainer;

/** Resilient back-propagation over all rows at once, as iRPROP− (Igel and Hüsken, 2000). */
public record Rprop(
    @Option(help = "The size of each parameter's first step", defaultValue = "0.01", above = 0)
        double learningRate,
    @Option(
            help = "The factor on a step whose gradient kept its sign",
            defaultValue = "1.2",
            min = 1)
        double increase,
    @Option(
            help = "The factor on a step whose gradient changed sign",
            defaultValue = "0.5",
            above = 0,
            max = 1)
        double decrease,
    @Option(help = "The smallest step", defaultValue = "1e-6", min = 1e-30) double minStep,
    @Option(help = "The largest step", defaultValue = "50", above = 0) double maxStep)
    implements Trainer {
  private static final String NAME = "rprop";

  /** After a change of sign a parameter rests for one epoch, and its gradient is forgotten. */
  private static final String RULE =
      """
      step = if(step > 0, step, first) * if(g * last > 0, increase, if(g * last < 0, decrease, 1))
      step = min(max(step, least), most)
      last = if(g * last < 0, 0, g)
      w = w - if(last > 0, step, if(last < 0, -step, 0))
      """;

  public Rprop {
    if (minStep > maxStep) {
      throw new InputException(
          "min-step is " + minStep + ", above max-step; give at most " + maxStep);
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Stepper start(Objective objective) {
    Objective.Update update = objective.compile(RULE);
    update.set("first", learningRate);
    update.set("increase", increase);
    update.set("decrease", decrease);
    update.set("least", minStep);
    update.set("most", maxStep);
    return epoch -> {
      double loss = objective.computeGradient();
      update.apply();
      return loss;
    };
  }

  public static final class Factory extends PluginFactory<Trainer, Rprop> {
    public Factory() {
      super(NAME, "Resilient back-propagation over all rows at once", Trainer.class, Rprop.class);
    }

    @Override
    public Trainer create(Rprop options) {
      return options;
    }
  }
}
