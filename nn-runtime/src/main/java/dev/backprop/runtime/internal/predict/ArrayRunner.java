package dev.backprop.runtime.internal.predict;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a model on rows given as arrays of numbers. Thread-safe. */
public final class ArrayRunner {
  /** Multiply-adds, about half a millisecond of them, that repay handing rows to another thread. */
  private static final long WORK_FOR_A_THREAD = 40_000_000;

  private final Trained model;
  private final Runners runners;
  private final int threads;
  private final int inputs;
  private final int width;
  private final int last;
  private final long workForARow;
  private final boolean allNumeric;

  // In fields, so that a job that is not shared allocates nothing.
  private final Blocks<double[][]> ofRows = this::predictBlock;
  private final Blocks<float[]> ofFloats = this::predictBlock;

  public ArrayRunner(Trained model, Runners runners, int threads) {
    this.model = model;
    this.runners = runners;
    this.threads = threads;
    inputs = model.inputs().size();
    width = model.answers();
    last = model.graph().last();
    workForARow =
        1000 + model.networks().stream().mapToLong(network -> network.layout().work()).sum();
    allNumeric = model.needed().stream().noneMatch(Column::isText);
  }

  public void predict(double[] row, double[] answers) {
    check(row, answers, 0);
    Runner own = runners.own();
    Runner runner = own == null ? runners.borrow() : own;
    try {
      if (!runner.tryDirectly(row)) {
        load(row, runner.input(1), 0, 0);
        runner.run(1);
      }
    } catch (RuntimeException e) {
      throw PluginUse.blame(model.plugins(), e);
    }
    unload(runner, 0, answers, 0);
    if (own == null) {
      runners.giveBack(runner);
    }
  }

  /** A large job is shared with the common pool, whose threads take blocks as they come free. */
  public void predict(double[][] rows, double[][] answers) {
    if (rows.length != answers.length) {
      throw new InputException(
          "there are " + rows.length + " rows, but room for the answers of " + answers.length);
    }
    predictAll(ofRows, rows, answers, rows.length);
  }

  /** As {@link #predict(double[][], double[][])}, where the rows follow each other in one array. */
  public void predict(float[] rows, float[] answers) {
    if (!allNumeric) {
      throw needsNames();
    }
    int total = rows.length / inputs;
    if (rows.length % inputs != 0 || (long) total * width != answers.length) {
      throw new InputException(
          "the model takes "
              + inputs
              + " values for a row and gives "
              + width
              + " answers, but the arrays hold "
              + rows.length
              + " and "
              + answers.length);
    }
    predictAll(ofFloats, rows, answers, total);
  }

  private static void widen(float[] from, int at, double[] to) {
    for (int index = 0; index < to.length; index++) {
      to[index] = from[at + index];
    }
  }

  /** Answers a block of rows, on one thread. */
  private interface Blocks<A> {
    void predict(Runner runner, A rows, A answers, int first, int count);
  }

  private <A> void predictAll(Blocks<A> blocks, A rows, A answers, int total) {
    int helpers = (int) Math.min(threads, total * workForARow / WORK_FOR_A_THREAD);
    if (helpers <= 1) {
      predictBlocks(blocks, rows, answers, total, null);
      return;
    }
    AtomicInteger next = new AtomicInteger();
    List<RuntimeException> failures =
        IntStream.range(0, helpers)
            .parallel()
            .mapToObj(helper -> {
              try {
                predictBlocks(blocks, rows, answers, total, next);
                return Optional.<RuntimeException>empty();
              } catch (RuntimeException e) {
                next.set(total);
                return Optional.of(e);
              }
            })
            .flatMap(Optional::stream)
            .toList();
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Takes every block, or with a shared counter of rows, those that no other thread has. */
  private <A> void predictBlocks(
      Blocks<A> blocks, A rows, A answers, int total, @Nullable AtomicInteger next) {
    Runner runner = runners.borrow();
    try {
      for (int first = next == null ? 0 : next.getAndAdd(Runner.BLOCK);
          first < total;
          first = next == null ? first + Runner.BLOCK : next.getAndAdd(Runner.BLOCK)) {
        blocks.predict(runner, rows, answers, first, Math.min(Runner.BLOCK, total - first));
      }
    } catch (RuntimeException e) {
      throw PluginUse.blame(model.plugins(), e);
    }
    runners.giveBack(runner);
  }

  private void predictBlock(
      Runner runner, double[][] rows, double[][] answers, int first, int count) {
    for (int row = first; row < first + count; row++) {
      check(rows[row], answers[row], row);
    }
    run(runner, rows, first, count, first);
    for (int row = 0; row < count; row++) {
      unload(runner, row, answers[first + row], first + row);
    }
  }

  private void predictBlock(Runner runner, float[] rows, float[] answers, int first, int count) {
    double[][] wide = runner.spareRows(count);
    for (int row = 0; row < count; row++) {
      widen(rows, (first + row) * inputs, wide[row]);
    }
    run(runner, wide, 0, count, first);
    double[] values = runner.values(last);
    for (int index = 0; index < count * width; index++) {
      answers[first * width + index] = (float) values[index];
      if (!Float.isFinite(answers[first * width + index])) {
        throw TableRunner.overflow("row " + (first + index / width + 1));
      }
    }
  }

  /** Runs some rows, of which messages give the first the number {@code number}. */
  private void run(Runner runner, double[][] rows, int first, int count, int number) {
    if (!runner.tryDirectly(rows, first, count)) {
      for (int row = 0; row < count; row++) {
        load(rows[first + row], runner.input(count), row, number + row);
      }
      runner.run(count);
    }
  }

  private void check(double[] row, double[] answers, int number) {
    if (!allNumeric || row.length != inputs || answers.length != width) {
      throw misfit(row, answers, number);
    }
  }

  private static InputException needsNames() {
    return new InputException(
        "this model has inputs that are labels, so give it named values: predict(Map) or"
            + " predict(Table)");
  }

  private InputException misfit(double[] row, double[] answers, int number) {
    if (!allNumeric) {
      return needsNames();
    }
    return new InputException(
        row.length != inputs
            ? "row "
                + (number + 1)
                + " has "
                + row.length
                + " values, but the model takes "
                + inputs
            : "the model gives "
                + width
                + " answers for a row, but the array for them holds "
                + answers.length);
  }

  private void load(double[] row, double[] block, int position, int number) {
    for (int input = 0; input < row.length; input++) {
      if (Math.abs(row[input]) == Double.POSITIVE_INFINITY && model.inputs().get(input).used()) {
        throw new InputException(
            "row "
                + (number + 1)
                + ", column "
                + Cells.quote(model.inputs().get(input).column().name())
                + ": the value is infinite; give a finite number, or NaN for a missing one");
      }
    }
    if (model.readsSignals()
        && IntStream.range(0, inputs)
            .allMatch(input -> Double.isNaN(row[input]) || !model.inputs().get(input).used())) {
      throw new InputException(
          "row "
              + (number + 1)
              + ": the signal has no samples, so there is nothing to predict from");
    }
    System.arraycopy(row, 0, block, position * inputs, inputs);
  }

  private void unload(Runner runner, int position, double[] answers, int number) {
    double[] values = runner.values(last);
    for (int index = 0; index < answers.length; index++) {
      answers[index] = values[position * width + index];
      if (!Double.isFinite(answers[index])) {
        throw TableRunner.overflow("row " + (number + 1));
      }
    }
  }
}
