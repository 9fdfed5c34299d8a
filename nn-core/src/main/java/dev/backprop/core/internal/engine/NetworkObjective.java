package dev.backprop.core.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.Objective;
import dev.backprop.runtime.internal.compiler.Activation;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.stage.BufferRole;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A network in training: the objective that a trainer sees, and what the loop around it needs. */
public class NetworkObjective implements Objective {
  private static final String PARAMETERS = "w";
  private static final String GRADIENT = "g";

  // State of the framework's own, under names that no rule can spell.
  private static final String KEPT = "#kept";
  private static final String VELOCITY = "#velocity";
  private static final String MEAN = "#mean";
  private static final String SPARE = "#spare";

  private static final double[] NO_SQUARES = {};

  private final KernelContext processor;
  private final Criterion criterion;
  private final Layout layout;
  private final Examples examples;
  private final Masks masks;
  private final Schedule schedule;
  private final Map<String, RealArray> stores = new HashMap<>();
  private final RealArray weights;
  private final Shards shards;
  private final int[] order;

  private int epoch = 1;
  private int orderedEpoch;
  private @Nullable Update meanRule;
  private @Nullable Update momentumRule;
  private @Nullable BlockPass stepPass;
  private @Nullable BlockPass ownPass;
  private @Nullable BlockPass inputPass;
  private final Map<Integer, Curvatures> curvatures = new HashMap<>();
  private @Nullable ExamplePass examplePass;
  private boolean examplePassIsStale;
  private @Nullable Interceptor interceptor;

  /** Whether the parameters are still those that this epoch began with. */
  private boolean unchangedInEpoch;

  /** Whether this epoch took the gradient of all the rows before it changed a parameter. */
  private boolean beganWithGradient;

  /** The loss of the present parameters, if their gradient over all the rows lies ready; or NaN. */
  private double readyLoss = Double.NaN;

  private @Nullable RealArray readyGradient;

  /** Stands around each example's step. It takes the step by calling {@code take}, for its loss. */
  public interface Interceptor {
    double step(int position, double learningRate, double momentum, DoubleSupplier take);
  }

  /**
   * How a run goes through its examples.
   *
   * @param cancellation runs often, on any thread, and throws to abandon the epoch
   */
  public record Schedule(
      long seed, boolean shuffle, int epochLimit, Workers workers, Runnable cancellation) {}

  /** What one layer held during the last step of {@link #descend}, in the classic notation. */
  public record Snapshot(
      List<Double> nets, List<Double> outputs, List<Double> slopes, List<Double> gaps) {}

  public NetworkObjective(
      KernelContext processor,
      double[] parameters,
      Examples examples,
      Criterion criterion,
      Schedule schedule) {
    this.processor = processor;
    this.criterion = criterion;
    layout = criterion.layout();
    this.examples = examples;
    masks = new Masks(criterion, processor.precision(), schedule.seed());
    this.schedule = schedule;
    weights = store(PARAMETERS);
    layout.write(parameters, weights);
    order = examples.natural.clone();
    shards =
        new Shards(
            processor,
            criterion,
            weights,
            store(GRADIENT),
            examples,
            masks,
            schedule.workers(),
            schedule.cancellation());
  }

  @Override
  public int rows() {
    return examples.rows();
  }

  @Override
  public int size() {
    return layout.parameters();
  }

  @Override
  public List<Block> blocks() {
    return layout.blocks();
  }

  @Override
  public Vector parameters() {
    return state(PARAMETERS);
  }

  @Override
  public Vector gradient() {
    return state(GRADIENT);
  }

  @Override
  public Vector state(String name) {
    RealArray store = store(name);
    return new Vector() {
      @Override
      public double[] read() {
        return layout.read(store);
      }

      @Override
      public void write(double[] values) {
        changed();
        layout.write(values, store);
      }
    };
  }

  @Override
  public double loss() {
    return loss(NO_SQUARES);
  }

  @Override
  public double computeGradient() {
    beganWithGradient |= unchangedInEpoch;
    if (readyGradient != null && !Double.isNaN(readyLoss)) {
      store(GRADIENT).copyFrom(readyGradient);
      return readyLoss;
    }
    return shards.gradient(examples, examples.natural, 0, rows());
  }

  /**
   * As {@link #loss(double[])}, at the end of an epoch. If the next one will begin by taking the
   * gradient of all the rows, that pass is made now, since it gives the loss too.
   */
  public double lossAfterEpoch(double[] meanSquares) {
    if (!beganWithGradient || meanSquares.length > 0 || masks.dropUnits()) {
      return loss(meanSquares);
    }
    if (readyGradient == null) {
      readyGradient = processor.store(layout.length());
    }
    readyLoss = shards.gradientInto(readyGradient, examples, examples.natural, 0, rows());
    return readyLoss;
  }

  /** Precedes whatever may change the parameters, other than a classic step. */
  private void changed() {
    examplePassIsStale = true;
    forgetGradient();
  }

  private void forgetGradient() {
    unchangedInEpoch = false;
    readyLoss = Double.NaN;
  }

  @Override
  public double computeGradient(int from, int to) {
    return shards.gradient(examples, order(from, to), from, to);
  }

  @Override
  public double descend(int from, int to, double learningRate, double momentum) {
    forgetGradient();
    if (!takesClassicSteps()) {
      return descendInBatchesOfOne(from, to, learningRate, momentum);
    }
    if (examplePass == null || examplePass.hasMomentum() != (momentum != 0)) {
      examplePass =
          new ExamplePass(
              processor,
              criterion,
              weights,
              momentum == 0 ? null : store(VELOCITY),
              examples,
              masks);
      examplePassIsStale = true;
    }
    if (examplePassIsStale) {
      examplePass.refresh();
      examplePassIsStale = false;
    }
    ExamplePass pass = examplePass;
    int[] positions = order(from, to);
    if (interceptor == null) {
      return pass.descend(positions, from, to, learningRate, momentum, schedule.cancellation())
          / (to - from);
    }
    double sum = 0;
    for (int position = from; position < to; position++) {
      int first = position;
      sum +=
          interceptor.step(
              first,
              learningRate,
              momentum,
              () ->
                  pass.descend(
                      positions,
                      first,
                      first + 1,
                      learningRate,
                      momentum,
                      schedule.cancellation()));
    }
    return sum / (to - from);
  }

  private double descendInBatchesOfOne(int from, int to, double learningRate, double momentum) {
    int[] positions = order(from, to);
    if (stepPass == null) {
      stepPass =
          new BlockPass(
              Team.alone(processor), criterion, weights, 1, masks, BlockPass.Inputs.PANEL);
    }

    double sum = 0;
    for (int position = from; position < to; position++) {
      schedule.cancellation().run();
      if (momentum == 0) {
        sum +=
            stepPass.addGradient(
                examples, positions, position, position + 1, weights, -learningRate);
      } else {
        sum +=
            stepPass.gradient(
                examples, positions, position, position + 1, store(GRADIENT), learningRate);
        stepWithMomentum(momentum);
      }
    }
    return sum / (to - from);
  }

  private void stepWithMomentum(double momentum) {
    if (momentumRule == null) {
      momentumRule =
          shards.rule(
              "velocity = momentum * velocity - g\nw = w + velocity",
              Set.of(PARAMETERS, GRADIENT),
              name -> store(name.equals("velocity") ? VELOCITY : name),
              () -> {});
    }
    momentumRule.set("momentum", momentum);
    momentumRule.apply();
  }

  @Override
  public Update compile(String rule) {
    return shards.rule(rule, Set.of(PARAMETERS, GRADIENT), this::store, this::changed);
  }

  @Override
  public Curvature curvature(int firstLayer) {
    Objects.checkIndex(firstLayer, Math.max(1, layout.layers().size()));
    return curvatures
        .computeIfAbsent(
            firstLayer, layer -> new Curvatures(processor, layout, layer, examples, schedule))
        .at(layout.read(weights));
  }

  @Override
  public void eachExample(ExampleVisitor visitor) {
    List<Layout.Layer> layers = layout.layers();
    if (layers.isEmpty() || !layers.getLast().activated().equals(layout.output())) {
      throw new InputException(
          "training.trainer: this trainer solves the last dense layer, and the network does not end"
              + " in one; train with lbfgs or adam");
    }
    ownPass()
        .show(
            examples, layers.getLast().nets().operands().get(0), visitor, schedule.cancellation());
  }

  /** Shows the network's outputs for each of some examples, with their targets. */
  public void eachOutput(Examples some, ExampleVisitor visitor) {
    ownPass().show(some, layout.output(), visitor, schedule.cancellation());
  }

  /** Those that it trains on. */
  public Examples examples() {
    return examples;
  }

  private BlockPass ownPass() {
    if (ownPass == null) {
      ownPass =
          new BlockPass(
              Team.alone(processor),
              criterion,
              weights,
              CompiledGraph.MAX_ROWS,
              masks,
              BlockPass.Inputs.PANEL);
    }
    return ownPass;
  }

  @Override
  public double[] inputGradient(int position) {
    if (inputPass == null) {
      inputPass =
          new BlockPass(
              Team.alone(processor),
              criterion,
              weights,
              KernelContext.PADDING,
              masks,
              BlockPass.Inputs.PANEL_WITH_SLOPES);
    }
    inputPass.gradient(
        examples, order(position, position + 1), position, position + 1, store(SPARE), 1);
    return IntStream.range(0, layout.inputs()).mapToDouble(inputPass::inputSlope).toArray();
  }

  @Override
  public int epochLimit() {
    return schedule.epochLimit();
  }

  @Override
  public RandomGenerator random(long counter) {
    return Seeds.TRAINER.random(schedule.seed(), counter);
  }

  /** Moves to an epoch's order of examples. */
  public void beginEpoch(int number) {
    epoch = number;
    masks.beginEpoch(number);
    unchangedInEpoch = true;
    beganWithGradient = false;
  }

  /** For each hidden layer, the share of some examples at which each unit's function is flat. */
  public List<double[]> flatShares() {
    return FlatUnits.shares(ownPass(), layout, layout.read(weights), examples);
  }

  /**
   * Whether {@link #descend} runs the code for a chain, whose steps can be intercepted and read.
   */
  public boolean takesClassicSteps() {
    return ExamplePass.suits(criterion);
  }

  /** With null, examples are taken in runs again. */
  public void interceptSteps(@Nullable Interceptor interceptor) {
    this.interceptor = interceptor;
  }

  /**
   * As {@link #loss()}; {@code meanSquares}, unless empty, receives each output's squared error.
   */
  public double loss(double[] meanSquares) {
    return shards.loss(examples, examples.natural, rows(), meanSquares, false);
  }

  /**
   * The error of held-out examples: their mean loss or, for a log-likelihood, the mean squared
   * error of the probabilities. That one is bounded, so a few confident mistakes cannot make an
   * untrained network look best.
   */
  public double heldOutError(Examples others) {
    if (!criterion.isLogLikelihood()) {
      return shards.loss(others, others.natural, others.rows(), NO_SQUARES, false);
    }
    double[] meanSquares = new double[layout.outputs()];
    shards.loss(others, others.natural, others.rows(), meanSquares, true);
    return DoubleStream.of(meanSquares).sum() / meanSquares.length;
  }

  /** The mean loss of the first few examples, as a cheap measure of its scale. */
  public double sampleLoss() {
    return shards.loss(
        examples, examples.natural, Math.min(rows(), CompiledGraph.MAX_ROWS), NO_SQUARES, false);
  }

  /** A copy of every vector, by name. */
  public Map<String, double[]> vectors() {
    Map<String, double[]> vectors = new HashMap<>();
    stores.forEach((name, store) -> vectors.put(name, layout.read(store)));
    vectors.remove(SPARE);
    return vectors;
  }

  /** From {@link #vectors}, the parameters that were set aside, or else the latest. */
  public static double[] parametersIn(Map<String, double[]> vectors, boolean kept) {
    return requireNonNull(vectors.get(kept ? KEPT : PARAMETERS));
  }

  /** Sets a copy of the parameters aside. */
  public void keepParameters() {
    store(KEPT).copyFrom(weights);
  }

  /** Goes back to the parameters that were last set aside. */
  public void restoreParameters() {
    changed();
    weights.copyFrom(store(KEPT));
  }

  /** Moves the running mean of the parameters this share of the way to them. */
  public void addToMean(double share) {
    if (meanRule == null) {
      meanRule =
          shards.rule(
              "mean = mean + share * (w - mean)",
              Set.of(PARAMETERS),
              name -> store(name.equals(PARAMETERS) ? name : MEAN),
              () -> {});
    }
    meanRule.set("share", share);
    meanRule.apply();
  }

  /** Exchanges the parameters with their running mean. */
  public void swapWithMean() {
    changed();
    store(SPARE).copyFrom(weights);
    weights.copyFrom(store(MEAN));
    store(MEAN).copyFrom(store(SPARE));
  }

  /** The share of the arithmetic so far that vector code did. */
  public double vectorShare() {
    double vector = 0;
    double all = 0;
    for (KernelContext each : shards.processors()) {
      vector += (double) each.vectorWork();
      all += (double) (each.vectorWork() + each.plainWork());
    }
    return all == 0 ? 0 : vector / all;
  }

  /** The inputs of the example at a position of this epoch's order. */
  public double[] inputsAt(int position) {
    return examples.inputs(order(position, position + 1)[position]);
  }

  public double[] targetsAt(int position) {
    return examples.targets(order(position, position + 1)[position]);
  }

  public Snapshot lastStep(int layer) {
    ExamplePass pass = requireNonNull(examplePass);
    return new Snapshot(
        DoubleStream.of(pass.read(layer, BufferRole.NET)).boxed().toList(),
        DoubleStream.of(pass.read(layer, BufferRole.OUTPUT)).boxed().toList(),
        layout.layers().get(layer).activation() instanceof Activation.Softmax
            ? List.of()
            : DoubleStream.of(pass.read(layer, BufferRole.SLOPE)).boxed().toList(),
        DoubleStream.of(pass.read(layer, BufferRole.DELTA)).mapToObj(delta -> 0 - delta).toList());
  }

  private RealArray store(String name) {
    RealArray store = stores.get(name);
    if (store == null) {
      store = processor.store(layout.length());
      stores.put(name, store);
    }
    return store;
  }

  /** Shuffles on first use, so that a trainer that takes all rows at once never pays for it. */
  private int[] order(int from, int to) {
    if (from < 0 || from >= to || to > rows()) {
      throw new IndexOutOfBoundsException(
          "examples " + from + " up to " + to + " are not among the " + rows());
    }
    if (schedule.shuffle() && orderedEpoch != epoch) {
      Seeds.ORDER.shuffle(schedule.seed(), epoch, order);
      for (int position = 0; position < order.length; position++) {
        order[position] = examples.natural[order[position]];
      }
      orderedEpoch = epoch;
    }
    return order;
  }
}
