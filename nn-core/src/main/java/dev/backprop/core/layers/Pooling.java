package dev.backprop.core.layers;

import dev.backprop.api.PluginFactory;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.api.graph.Value;

/** Ends the time axis, with each unit's mean over a signal's steps and then its largest value. */
public record Pooling() implements NetworkLayer {
  private static final String NAME = "pooling";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Value apply(Value x) {
    return Value.concatenate(x.meanOverTime(), x.maxOverTime());
  }

  public static final class Factory extends PluginFactory<NetworkLayer, Pooling> {
    public Factory() {
      super(
          NAME,
          "Each unit's mean over a signal's steps, and its largest value",
          NetworkLayer.class,
          Pooling.class);
    }

    @Override
    public NetworkLayer create(Pooling options) {
      return options;
    }
  }
}
