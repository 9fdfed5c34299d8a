package dev.backprop.core.internal.model;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.core.Kernels;
import dev.backprop.core.internal.graph.Runner;
import dev.backprop.core.internal.plugin.Choice;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a model on rows given as arrays of numbers. Thread-safe. */
public final class ArrayRunner {
  /** Each thread keeps to one slot, so a runner is usually waiting there and seldom contended. */
  private static final int SLOTS = 64;

  /** Puts the slots on separate cache lines. */
  private static final int SPACING = 16;

  private final Trained model;
  private final Kernels kernels;
  private final int inputs;
  private final int width;
  private final int last;
  private final boolean allNumeric;
  private final AtomicReferenceArray<@Nullable Runner> idle =
      new AtomicReferenceArray<>(SLOTS * SPACING);

  public ArrayRunner(Trained model, Kernels kernels) {
    this.model = model;
    this.kernels = kernels;
    inputs = model.inputs().size();
    width = model.width();
    last = model.graph().last();
    allNumeric = model.needed().stream().noneMatch(Column::isText);
  }

  /** Lends a runner to some work. */
  public <T> T withRunner(Function<Runner, T> work) {
    Runner runner = borrow();
    T result = work.apply(runner);
    giveBack(runner);
    return result;
  }

  public void predict(double[] row, double[] answers) {
    Runner runner = borrow();
    load(row, runner.input(1), 0, 0);
    run(runner, 1);
    unload(runner, 0, answers, 0);
    giveBack(runner);
  }

  public void predict(double[][] rows, double[][] answers) {
    if (rows.length != answers.length) {
      throw new InputException(
          "there are " + rows.length + " rows, but room for the answers of " + answers.length);
    }
    Runner runner = borrow();
    for (int first = 0; first < rows.length; first += Runner.BLOCK) {
      int count = Math.min(Runner.BLOCK, rows.length - first);
      double[] block = runner.input(count);
      for (int row = 0; row < count; row++) {
        load(rows[first + row], block, row, first + row);
      }
      run(runner, count);
      for (int row = 0; row < count; row++) {
        unload(runner, row, answers[first + row], first + row);
      }
    }
    giveBack(runner);
  }

  private void load(double[] row, double[] block, int position, int number) {
    if (!allNumeric) {
      throw new InputException(
          "this model has inputs that are labels, so give it named values: predict(Map) or"
              + " predict(Table)");
    }
    if (row.length != inputs) {
      throw new InputException(
          "row " + (number + 1) + " has " + row.length + " values, but the model takes " + inputs);
    }
    for (int input = 0; input < row.length; input++) {
      if (Math.abs(row[input]) == Double.POSITIVE_INFINITY) {
        throw new InputException(
            "row "
                + (number + 1)
                + ", column "
                + Cells.quote(model.inputs().get(input).column().name())
                + ": the value is infinite; give a finite number, or NaN for a missing one");
      }
    }
    System.arraycopy(row, 0, block, position * inputs, inputs);
  }

  private void run(Runner runner, int rows) {
    try {
      runner.run(rows);
    } catch (RuntimeException e) {
      throw Choice.blame(model.plugins(), e);
    }
  }

  private void unload(Runner runner, int position, double[] answers, int number) {
    if (answers.length != width) {
      throw new InputException(
          "the model gives "
              + width
              + " answers for a row, but the array for them holds "
              + answers.length);
    }
    double[] values = runner.values(last);
    if (!TableRunner.isFinite(values, position * width, width)) {
      throw TableRunner.overflow("row " + (number + 1));
    }
    System.arraycopy(values, position * width, answers, 0, width);
  }

  private Runner borrow() {
    Runner runner = idle.getAndSet(slot(), null);
    return runner == null ? new Runner(model.graph(), kernels) : runner;
  }

  private void giveBack(Runner runner) {
    idle.lazySet(slot(), runner);
  }

  private static int slot() {
    return (int) (Thread.currentThread().getId() % SLOTS) * SPACING;
  }
}
