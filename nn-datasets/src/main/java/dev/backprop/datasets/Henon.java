package dev.backprop.datasets;

import dev.backprop.api.Dataset;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Split;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Steps of the Hénon map, x′ = 1 − 1.4x² + y and y′ = 0.3x. The last rows are held out. */
public final class Henon extends PluginFactory<Dataset, Henon.Options> {
  /** Steps dropped at the start, by which time the orbit lies on the attractor. */
  private static final int TRANSIENT = 100;

  public record Options(
      @Option(
              help = "The number of steps",
              defaultValue = "1000",
              min = 2,
              max = Generated.MAX_ROWS)
          int rows,
      @Option(
              help = "The standard deviation of noise in each observation",
              defaultValue = "0",
              min = 0,
              max = 1e6)
          double noise,
      @Option(help = "The seed of the noise", defaultValue = "0") long seed) {}

  public Henon() {
    super("henon", "The chaotic Henon map: each point, and the next", Dataset.class, Options.class);
  }

  @Override
  public Dataset create(Options options) {
    return new Generated(
        name(),
        () -> generate(options),
        schema ->
            schema
                .withTargets(List.of("next_x", "next_y"))
                .withTask(Task.REGRESSION)
                .withSplit(new Split(0.15, 0.15, true)));
  }

  private static Table generate(Options options) {
    Random random = new Random(options.seed());
    int rows = options.rows();
    double[] xs = new double[rows + 1];
    double[] ys = new double[rows + 1];
    double x = 0.1;
    double y = 0.1;
    for (int step = -TRANSIENT; step <= rows; step++) {
      if (step >= 0) {
        xs[step] = x + options.noise() * random.nextGaussian();
        ys[step] = y + options.noise() * random.nextGaussian();
      }
      double next = 1 - 1.4 * x * x + y;
      y = 0.3 * x;
      x = next;
    }
    return Table.builder()
        .numbers("x", Arrays.copyOf(xs, rows))
        .numbers("y", Arrays.copyOf(ys, rows))
        .numbers("next_x", Arrays.copyOfRange(xs, 1, rows + 1))
        .numbers("next_y", Arrays.copyOfRange(ys, 1, rows + 1))
        .build();
  }
}
