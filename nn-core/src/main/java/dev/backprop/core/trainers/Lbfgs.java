package dev.backprop.core.trainers;

import dev.backprop.api.Objective;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Trainer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Limited-memory BFGS over all rows (Nocedal, 1980). An epoch is one search along a line. */
public record Lbfgs(
    @Option(help = "How many earlier steps shape the next", defaultValue = "10", min = 1, max = 100)
        int memory,
    @Option(
            help = "Adds half this times the sum of the squared weights to the loss",
            defaultValue = "0",
            min = 0)
        double weightDecay)
    implements Trainer {
  private static final String NAME = "lbfgs";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.STEADY_LOSS);
  }

  @Override
  public Stepper start(Objective objective) {
    return new Run(objective);
  }

  /** Some parameters; {@code cost} is their loss with the weight decay. */
  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared or changed.
  private record Point(double[] parameters, double loss, double cost, double[] gradient) {}

  /** A step, and the change in the gradient that came with it. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Pair(double[] step, double[] change, double product) {}

  private final class Run implements Stepper {
    // The weak Wolfe conditions: the cost falls by this share of what the slope promises, and the
    // slope flattens to at most this share of itself.
    private static final double LEAST_FALL = 1e-4;
    private static final double MOST_SLOPE = 0.9;
    private static final int MAX_TRIALS = 30;

    private final Objective objective;

    /** Epoch n's pair lies at n modulo the memory, as it does in the state. */
    private final Pair[] pairs = new Pair[memory];

    private @Nullable Point point;
    private boolean stuck;

    Run(Objective objective) {
      this.objective = objective;
      Arrays.setAll(pairs, this::recall);
    }

    @Override
    public double epoch(int epoch) {
      Point from = point == null ? evaluate(objective.parameters().read()) : point;
      Point to = search(from, direction(from.gradient(), epoch));
      if (to == null) {
        // The memory may be what misleads, so steepest descent gets a turn before giving up.
        double[] none = new double[objective.size()];
        IntStream.range(0, memory).forEach(slot -> remember(slot, none, none));
        to = search(from, direction(from.gradient(), epoch));
      }
      stuck = to == null;
      Point reached = to == null ? from : to;
      objective.parameters().write(reached.parameters());
      remember(
          epoch % memory,
          Vectors.add(reached.parameters().clone(), -1, from.parameters()),
          Vectors.add(reached.gradient().clone(), -1, from.gradient()));
      point = reached;
      return reached.loss();
    }

    @Override
    public boolean isStuck() {
      return stuck;
    }

    /** The two-loop recursion. With nothing remembered, a step of length at most 1 downhill. */
    private double[] direction(double[] gradient, int epoch) {
      List<Pair> newestFirst =
          IntStream.rangeClosed(1, memory)
              .mapToObj(age -> pairs[Math.floorMod(epoch - age, memory)])
              .filter(pair -> pair.product() > 0)
              .toList();
      double[] direction = Vectors.add(new double[gradient.length], -1, gradient);
      double[] shares = new double[newestFirst.size()];
      for (int age = 0; age < shares.length; age++) {
        Pair pair = newestFirst.get(age);
        shares[age] = Vectors.dot(pair.step(), direction) / pair.product();
        Vectors.add(direction, -shares[age], pair.change());
      }
      Vectors.scale(
          direction,
          newestFirst.isEmpty()
              ? 1 / Math.max(1, Math.sqrt(Vectors.dot(gradient, gradient)))
              : newestFirst.get(0).product()
                  / Vectors.dot(newestFirst.get(0).change(), newestFirst.get(0).change()));
      for (int age = shares.length - 1; age >= 0; age--) {
        Pair pair = newestFirst.get(age);
        Vectors.add(
            direction,
            shares[age] - Vectors.dot(pair.change(), direction) / pair.product(),
            pair.step());
      }
      return direction;
    }

    /** Doubles and bisects the step. Returns null if no point along the line is lower. */
    private @Nullable Point search(Point from, double[] direction) {
      double slope = Vectors.dot(from.gradient(), direction);
      Point best = null;
      double low = 0;
      double high = Double.POSITIVE_INFINITY;
      double step = 1;
      for (int trial = 0; trial < MAX_TRIALS && slope < 0; trial++) {
        Point tried = evaluate(Vectors.add(from.parameters().clone(), step, direction));
        if (tried.cost() < from.cost() && tried.cost() <= from.cost() + LEAST_FALL * step * slope) {
          best = tried;
          low = step;
          if (Vectors.dot(tried.gradient(), direction) >= MOST_SLOPE * slope) {
            break;
          }
        } else {
          high = step;
        }
        step = Double.isFinite(high) ? (low + high) / 2 : 2 * low;
      }
      return best;
    }

    private Point evaluate(double[] wanted) {
      objective.parameters().write(wanted);
      double[] parameters = objective.parameters().read();
      double loss = objective.computeGradient();
      double[] gradient = objective.gradient().read();
      double cost = loss;
      for (Objective.Block block :
          weightDecay > 0 ? objective.blocks() : List.<Objective.Block>of()) {
        int end = block.offset() + (block.role() == Objective.Role.WEIGHTS ? block.length() : 0);
        for (int index = block.offset(); index < end; index++) {
          cost += weightDecay / 2 * parameters[index] * parameters[index];
          gradient[index] += weightDecay * parameters[index];
        }
      }
      return new Point(parameters, loss, cost, gradient);
    }

    private void remember(int slot, double[] step, double[] change) {
      objective.state("step" + slot).write(step);
      objective.state("change" + slot).write(change);
      pairs[slot] = recall(slot);
    }

    private Pair recall(int slot) {
      double[] step = objective.state("step" + slot).read();
      double[] change = objective.state("change" + slot).read();
      return new Pair(step, change, Vectors.dot(step, change));
    }
  }

  public static final class Factory extends PluginFactory<Trainer, Lbfgs> {
    public Factory() {
      super(NAME, "Limited-memory BFGS over all rows at once", Trainer.class, Lbfgs.class);
    }

    @Override
    public Trainer create(Lbfgs options) {
      return options;
    }
  }
}
