package dev.backprop.core.layers;

import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.api.graph.Value;

/** Learnt filters along a signal: a dense layer that reads a window around each step. */
public record Convolution(
    @Option(help = "The number of filters", defaultValue = "16", min = 1, max = 100_000) int units,
    @Option(help = "The steps that a filter reads", defaultValue = "9", min = 1, max = 100_000)
        int size,
    @Option(
            help = "The steps from one window to the next",
            defaultValue = "1",
            min = 1,
            max = 100_000)
        int stride,
    @Option(help = "The transfer function", defaultValue = "swish") TransferFunction activation)
    implements NetworkLayer {
  private static final String NAME = "convolution";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Value apply(Value x) {
    return x.unfold(size, stride).dense(units).apply(activation);
  }

  public static final class Factory extends PluginFactory<NetworkLayer, Convolution> {
    public Factory() {
      super(
          NAME, "Learnt filters that slide along a signal", NetworkLayer.class, Convolution.class);
    }

    @Override
    public NetworkLayer create(Convolution options) {
      return options;
    }
  }
}
