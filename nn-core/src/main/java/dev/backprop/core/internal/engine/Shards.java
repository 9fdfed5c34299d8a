package dev.backprop.core.internal.engine;

import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.kernel.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spreads the loss and gradient of many examples over threads. The shards depend on the job alone,
 * and are summed in order, so the thread count never changes a result.
 */
final class Shards {
  private static final int MAX_SHARDS = 8;

  /** Adding a shard's gradient costs about as much as a few rows, so each shard gets many. */
  private static final int LEAST_ROWS = 256;

  /** The work for which even two single blocks are worth a thread each. */
  private static final long WORK_FOR_TWO = 2_000_000;

  /** Multiply-adds in a forward pass, below which a hand-over to another thread does not pay. */
  private static final long LEAST_WORK = 200_000;

  /** Multiply-adds in a block's forward pass, which repay moving the weights between the cores. */
  private static final long WORK_FOR_A_TEAM = 550_000;

  private static final double[] NO_SQUARES = {};

  private final Criterion criterion;
  private final Layout layout;
  private final RealArray weights;
  private final RealArray gradient;
  private final Masks masks;
  private final BlockPass.Inputs inputs;
  private final Workers workers;
  private final Runnable cancellation;
  private final Team team;
  private final SharingTrial trial = new SharingTrial();
  private final @Nullable BlockPass[][] passes;
  private final List<RealArray> gradients = new ArrayList<>();
  private final double[] losses = new double[MAX_SHARDS];
  private final double[][] squares;
  private final UpdateKernel add;

  private final Workers.Job gradientJob = (shard, worker) -> run(shard, worker, true);
  private final Workers.Job lossJob = (shard, worker) -> run(shard, worker, false);

  // The current job, in fields so that a step allocates nothing.
  private Examples examples;
  private int[] order = {};
  private int from;
  private int rows;
  private int count;
  private boolean withSquares;
  private boolean weighsSquares;

  /**
   * The cancellation check runs before each shard, on any thread, and may throw to abandon the job.
   */
  Shards(
      KernelContext processor,
      Criterion criterion,
      RealArray weights,
      RealArray gradient,
      Examples training,
      Masks masks,
      Workers workers,
      Runnable cancellation) {
    this.criterion = criterion;
    layout = criterion.layout();
    this.weights = weights;
    this.masks = masks;
    this.workers = workers;
    this.cancellation = cancellation;
    examples = training;
    inputs = training.areSparse() ? BlockPass.Inputs.SPARSE : BlockPass.Inputs.PANEL;
    team = new Team(workers, workers.threads(), processor);
    // The last are for a job of one shard, which leaves the other threads free to help.
    passes = new BlockPass[workers.threads() + 1][CompiledGraph.MAX_ROWS / KernelContext.PADDING];
    squares = new double[MAX_SHARDS][criterion.targets().width()];
    this.gradient = gradient;
    gradients.add(gradient);
    add = rule("sum = sum + shard", Set.of("shard"), name -> gradient, () -> {});
  }

  List<KernelContext> processors() {
    return team.contexts();
  }

  /** Compiles a rule whose passes are shared among the same threads. */
  UpdateKernel rule(
      String text, Set<String> given, Function<String, RealArray> stores, Runnable beforeChange) {
    return new UpdateKernel(team, layout, text, given, stores, beforeChange);
  }

  /** Returns the mean loss, and leaves its gradient in the gradient store. */
  double gradient(Examples examples, int[] order, int from, int to) {
    return gradientInto(gradient, examples, order, from, to);
  }

  /** As {@link #gradient}, into another store. */
  double gradientInto(RealArray sum, Examples examples, int[] order, int from, int to) {
    gradients.set(0, sum);
    add.redirect(0, sum);
    plan(examples, order, from, to);
    while (gradients.size() < count) {
      gradients.add(team.own().store(layout.length()));
    }
    // This holds for the update too, which should find the gradient in its cache.
    team.setSharing(count > 1 || (isHelped() && trial.sharesStepAt(System.nanoTime())));
    workers.run(count, gradientJob);
    for (int shard = 1; shard < count; shard++) {
      add.redirect(1, gradients.get(shard));
      add.apply();
    }

    return meanLoss();
  }

  /** Returns the mean loss, and overwrites {@code meanSquares}, if any, with each output's. */
  double loss(Examples examples, int[] order, int to, double[] meanSquares, boolean weighted) {
    weighsSquares = weighted;
    plan(examples, order, 0, to);
    withSquares = meanSquares.length > 0;
    workers.run(count, lossJob);
    for (int output = 0; output < meanSquares.length; output++) {
      double sum = 0;
      for (int shard = 0; shard < count; shard++) {
        sum += squares[shard][output];
      }
      meanSquares[output] = sum / rows;
    }
    return meanLoss();
  }

  private void plan(Examples examples, int[] order, int from, int to) {
    this.examples = examples;
    this.order = order;
    this.from = from;
    rows = to - from;
    long byWork = rows * layout.work() / LEAST_WORK;
    count =
        Integer.highestOneBit(
            (int) Math.max(1, Math.min(byWork, Math.min(MAX_SHARDS, rows / LEAST_ROWS))));
    if (count == 1 && rows > CompiledGraph.MAX_ROWS && rows * layout.work() >= WORK_FOR_TWO) {
      count = 2;
    }
  }

  /** Whether the job is one shard, whose kernels the idle threads share. */
  private boolean isHelped() {
    return count == 1
        && workers.threads() > 1
        && Math.clamp(rows, KernelContext.PADDING, CompiledGraph.MAX_ROWS) * layout.work()
            >= WORK_FOR_A_TEAM;
  }

  private void run(int shard, int worker, boolean withGradient) {
    cancellation.run();
    int size = (Math.min(rows, CompiledGraph.MAX_ROWS) - 1) / KernelContext.PADDING;
    boolean helped = isHelped();
    int owner = helped ? workers.threads() : worker;
    BlockPass pass = passes[owner][size];
    if (pass == null) {
      pass =
          new BlockPass(
              helped ? team : Team.alone(team.contexts().get(worker)),
              criterion,
              weights,
              (size + 1) * KernelContext.PADDING,
              masks,
              inputs);
      passes[owner][size] = pass;
    }
    if (withGradient) {
      losses[shard] =
          pass.gradient(
              examples, order, start(shard), start(shard + 1), gradients.get(shard), 1.0 / rows);
    } else {
      Arrays.fill(squares[shard], 0);
      losses[shard] =
          pass.loss(
              examples,
              order,
              start(shard),
              start(shard + 1),
              withSquares ? squares[shard] : NO_SQUARES,
              weighsSquares);
    }
  }

  private int start(int shard) {
    return from + start(rows, shard, count);
  }

  /** Where one of some shards of these rows starts, which is on a whole block. */
  static int start(int rows, int shard, int count) {
    long blocks = (rows - 1L + CompiledGraph.MAX_ROWS) / CompiledGraph.MAX_ROWS;
    return (int) Math.min(rows, blocks * shard / count * CompiledGraph.MAX_ROWS);
  }

  private double meanLoss() {
    double sum = 0;
    for (int shard = 0; shard < count; shard++) {
      sum += losses[shard];
    }
    return sum / rows;
  }
}
