package dev.backprop.datasets;

import dev.backprop.api.Dataset;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import java.util.List;
import java.util.Random;

/** A damped wave: y = ½ + ½ · e^−x · sin(3πx) at evenly spaced x from 0 to 1. */
public final class Wave extends PluginFactory<Dataset, Wave.Options> {
  public record Options(
      @Option(
              help = "The number of points",
              defaultValue = "400",
              min = 2,
              max = Generated.MAX_ROWS)
          int rows,
      @Option(
              help = "The standard deviation of noise added to y",
              defaultValue = "0",
              min = 0,
              max = 1e6)
          double noise,
      @Option(help = "The seed of the noise", defaultValue = "0") long seed) {}

  public Wave() {
    super("wave", "A non-monotonic function with values from 0 to 1", Dataset.class, Options.class);
  }

  @Override
  public Dataset create(Options options) {
    return new Generated(
        name(),
        () -> generate(options),
        schema -> schema.withTargets(List.of("y")).withTask(Task.REGRESSION));
  }

  private static Table generate(Options options) {
    Random random = new Random(options.seed());
    double[] x = new double[options.rows()];
    double[] y = new double[options.rows()];
    for (int row = 0; row < x.length; row++) {
      x[row] = row / (x.length - 1.0);
      y[row] =
          0.5
              + 0.5 * StrictMath.exp(-x[row]) * StrictMath.sin(3 * Math.PI * x[row])
              + options.noise() * random.nextGaussian();
    }
    return Table.builder().numbers("x", x).numbers("y", y).build();
  }
}
