package dev.backprop.bench;

import dev.backprop.api.Objective;
import dev.backprop.api.Trainer;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Starts a trainer from a {@link Workload}'s weights, in a network of any layers. Its other
 * parameters are drawn in their turn, uniform from −0.5 to 0.5.
 */
record FromRecipe(Trainer trainer) implements Trainer {
  @Override
  public String name() {
    return trainer.name();
  }

  @Override
  public Stepper start(Objective objective) {
    Random random = new Random(1);
    double[] parameters = new double[objective.size()];
    for (Objective.Block block : objective.blocks()) {
      double[][] values =
          switch (block.role()) {
            case WEIGHTS -> Workload.weights(random, block.shape().get(0), block.shape().get(1));
            case THRESHOLDS -> new double[1][block.length()];
            case CONSTANTS -> Workload.uniform(random, 1, block.length(), 0.5);
          };
      System.arraycopy(
          Stream.of(values).flatMapToDouble(DoubleStream::of).toArray(),
          0,
          parameters,
          block.offset(),
          block.length());
    }
    objective.parameters().write(parameters);
    return trainer.start(objective);
  }
}
