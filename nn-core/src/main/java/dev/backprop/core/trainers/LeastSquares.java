package dev.backprop.core.trainers;

import dev.backprop.api.InputException;
import dev.backprop.api.Objective;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Trainer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * Draws the hidden layers at random, and solves the output layer exactly, in one epoch (Huang et
 * al., 2006). On smooth and noiseless data it comes close to the limit of the arithmetic.
 */
public record LeastSquares(
    @Option(
            help = "The standard deviation of each hidden unit's net, for inputs of deviation 1",
            defaultValue = "1",
            above = 0)
        double spread,
    @Option(
            help =
                "Adds this times the squared output weights to the mean squared error; raise it for"
                    + " noisy data",
            defaultValue = "1e-12",
            min = 0)
        double ridge)
    implements Trainer {
  private static final String NAME = "least-squares";

  /** The triangle then takes 200 MB. */
  private static final int MAX_UNKNOWNS = 5000;

  /** The deviation of a threshold, in spreads, so that the units differ in more than direction. */
  private static final double THRESHOLDS = 2;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.STEADY_LOSS, Need.SQUARED_LOSS, Need.LINEAR_OUTPUT);
  }

  @Override
  public Stepper start(Objective objective) {
    return new Stepper() {
      @Override
      public double epoch(int epoch) {
        solve(objective);
        return objective.loss();
      }

      @Override
      public boolean isStuck() {
        return true;
      }
    };
  }

  private void solve(Objective objective) {
    List<Objective.Block> weights = ofRole(objective, Objective.Role.WEIGHTS);
    List<Objective.Block> thresholds = ofRole(objective, Objective.Role.THRESHOLDS);
    int last = weights.size() - 1;
    int outputs = thresholds.get(last).length();
    int units = weights.get(last).length() / outputs;
    if (units >= MAX_UNKNOWNS) {
      throw new InputException(
          "the output layer reads "
              + units
              + " units, and "
              + NAME
              + " takes fewer than "
              + MAX_UNKNOWNS
              + "; make network.hidden smaller, or train with lbfgs");
    }
    double[] parameters = objective.parameters().read();
    RandomGenerator random = objective.random(0);
    for (int layer = 0; layer < last; layer++) {
      int inputs = weights.get(layer).shape().get(0);
      draw(parameters, weights.get(layer), spread / Math.sqrt(inputs), random);
      draw(parameters, thresholds.get(layer), THRESHOLDS * Math.max(spread, 0.5), random);
    }
    objective.parameters().write(parameters);
    Triangle triangle = new Triangle(diagonal(objective, units), outputs);
    objective.eachExample((inputs, targets, weight) -> {
      double[] row = triangle.nextRow();
      System.arraycopy(inputs, 0, row, 0, units);
      row[units] = -1;
      System.arraycopy(targets, 0, row, units + 1, outputs);
      Vectors.scale(row, Math.sqrt(weight));
    });
    double[][] solution = triangle.solve();
    for (int unit = 0; unit <= units; unit++) {
      System.arraycopy(
          solution[unit],
          0,
          parameters,
          unit < units
              ? weights.get(last).offset() + unit * outputs
              : thresholds.get(last).offset(),
          outputs);
    }
    objective.parameters().write(parameters);
  }

  /** Rounding is noise too, so the ridge never falls below it. The threshold gets no more. */
  private double[] diagonal(Objective objective, int units) {
    Objective.Vector probe = objective.state("probe");
    double[] tenths = new double[objective.size()];
    Arrays.fill(tenths, 0.1);
    probe.write(tenths);
    double rounding = probe.read()[0] == 0.1 ? Math.ulp(0.25) : Math.ulp(1f);
    double[] diagonal = new double[units + 1];
    Arrays.setAll(
        diagonal,
        unit ->
            Math.sqrt(objective.rows()) * Math.max(rounding, unit < units ? Math.sqrt(ridge) : 0));
    return diagonal;
  }

  private static List<Objective.Block> ofRole(Objective objective, Objective.Role role) {
    return objective.blocks().stream().filter(block -> block.role() == role).toList();
  }

  /** Normal numbers by Box and Muller, since the JDK's own may change between its versions. */
  private static void draw(
      double[] parameters, Objective.Block block, double deviation, RandomGenerator random) {
    for (int index = block.offset(); index < block.offset() + block.length(); index++) {
      parameters[index] =
          deviation
              * Math.sqrt(-2 * StrictMath.log(1 - random.nextDouble()))
              * StrictMath.cos(2 * Math.PI * random.nextDouble());
    }
  }

  public static final class Factory extends PluginFactory<Trainer, LeastSquares> {
    public Factory() {
      super(
          NAME,
          "Random hidden units, and the output layer solved exactly by QR",
          Trainer.class,
          LeastSquares.class);
    }

    @Override
    public Trainer create(LeastSquares options) {
      return options;
    }
  }
}
