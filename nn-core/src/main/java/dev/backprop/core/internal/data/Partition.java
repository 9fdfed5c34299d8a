package dev.backprop.core.internal.data;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Split;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The rows that a run learns from, and which of them each fold holds out for validation. */
public final class Partition {
  private static final double HELD_OUT = 0.15;

  /** With fewer rows than this, none is held out by default. */
  public static final int LEAST_TO_SPLIT = 10;

  /** With fewer rows than this, training must be asked for by stating a split. */
  private static final int LEAST_ROWS = 4;

  private final Rows learning;
  private final Rows test;
  private final byte[] foldOfRow;
  private final int folds;
  private final Settings.Holdout stated;

  /** The part of each row that was split, the test's included. */
  private final byte[] partOfRow;

  private final boolean validatesOnLearnt;

  /**
   * What binds rows to each other and to parts.
   *
   * @param companions arrays that give, for each row, one that it must stay with
   * @param earlier what the model that is trained further used each row for
   */
  public record Ties(List<int[]> companions, IntFunction<RowHistory.Use> earlier) {}

  /**
   * Splits the rows.
   *
   * @param defaultFolds for a number of rows, the folds to use if nothing states a validation part
   */
  public Partition(
      Plan plan,
      Schema schema,
      Roles roles,
      List<Labels> classes,
      Rows rows,
      Ties ties,
      IntUnaryOperator defaultFolds,
      Consumer<String> notes) {
    Settings.Holdout given = plan.settings().split();
    int size = rows.size();
    Split split = split(plan, schema, size, notes);
    boolean open =
        given.validation().isEmpty()
            && schema.split().isEmpty()
            && split.validation() > 0
            && !split.ordered();
    int wanted = given.folds().orElse(open ? defaultFolds.applyAsInt(size) : 1);
    Splitter splitter = splitter(roles, classes, rows, ties, split.ordered());
    IntFunction<RowHistory.Use> earlier = ties.earlier();
    if (!split.ordered()) {
      // Rows that an earlier run met keep their parts. Where a group has several, the last counts.
      splitter.place(
          row -> split.test() > 0 && earlier.apply(row) == RowHistory.Use.TESTED, Splitter.TEST);
      splitter.place(
          row -> earlier.apply(row) == RowHistory.Use.VALIDATED,
          split.validation() > 0 ? 0 : Splitter.TRAINING);
      splitter.place(row -> earlier.apply(row) == RowHistory.Use.TRAINED, Splitter.TRAINING);
    }
    long seed = plan.settings().seed();
    splitter.holdOut(split.test(), Splitter.TEST, given.seed().orElse(seed));
    if (wanted > 1) {
      folds = splitter.fold(wanted, seed);
    } else {
      splitter.holdOut(split.validation(), (byte) 0, seed);
      if (IntStream.range(0, size).anyMatch(row -> earlier.apply(row).isLearnt())
          && 3 * splitter.rowsIn((byte) 0) < split.validation() * size) {
        // Stopping needs validation rows, even if they can give no figure.
        splitter.release();
        splitter.holdOut(split.validation(), (byte) 0, seed);
      }
      folds = 1;
    }
    partOfRow = new byte[size];
    IntStream.range(0, size).forEach(row -> partOfRow[row] = splitter.partOf(row));
    validatesOnLearnt =
        IntStream.range(0, size)
            .anyMatch(row -> partOfRow[row] >= 0 && earlier.apply(row) == RowHistory.Use.TRAINED);
    learning = rows.atPositions(row -> splitter.partOf(row) != Splitter.TEST);
    test =
        rows.atPositions(row -> partOfRow[row] == Splitter.TEST && !earlier.apply(row).isLearnt());
    long learnt = splitter.rowsIn(Splitter.TEST) - test.size();
    if (split.test() > 0
        && test.size() == 0
        && IntStream.range(0, size).anyMatch(row -> earlier.apply(row).isLearnt())) {
      notes.accept(
          "there is no test figure, as the model under from has learnt the rows; give new ones with"
              + " --test");
    } else if (learnt > 0) {
      notes.accept("left out " + learnt + " test rows, which the model under from has learnt");
    }
    foldOfRow = new byte[learning.size()];
    for (int row = 0, next = 0; row < size; row++) {
      if (splitter.partOf(row) != Splitter.TEST) {
        foldOfRow[next++] = splitter.partOf(row);
      }
    }
    if (folds < wanted) {
      notes.accept("there are only enough rows or groups for " + folds + " folds");
    }
    int held = heldOut(0).size();
    if (!classes.isEmpty()
        && splitter.loners() > 0
        && (held > 0 || test.size() > 0)
        && !split.ordered()) {
      notes.accept(
          splitter.loners()
              + " of "
              + classes.get(0).size()
              + " classes have a single "
              + (roles.group().isPresent() ? "group" : "row")
              + ", which is kept for training, so the test figures say nothing of them");
    }
    if (held == learning.size() || (held == 0 && (wanted > 1 || split.validation() > 0))) {
      throw roles.group().isEmpty()
          ? tooFew(plan, size)
          : new InputException(
              plan.settings().data().plugin().label()
                  + ": too few groups of "
                  + Cells.quote(roles.group().get().name())
                  + " to keep one of each class for training and hold others out; add groups, or"
                  + " set split.test to 0 and give split.folds");
    }
    stated =
        new Settings.Holdout(
            Optional.of(split.validation()).filter(_ -> folds == 1),
            Optional.of(split.test()),
            Optional.of(split.ordered()),
            Optional.of(folds).filter(count -> count > 1),
            given.group(),
            given.seed());
  }

  private Partition(Rows learning, byte[] foldOfRow, int folds, Settings.Holdout stated) {
    this.learning = learning;
    this.test = new Rows(List.of());
    this.foldOfRow = foldOfRow;
    this.folds = folds;
    this.stated = stated;
    partOfRow = foldOfRow;
    validatesOnLearnt = false;
  }

  /** The first rows for training, and the rest for validation. */
  public static Partition inOrder(Rows rows, int training, Settings.Holdout stated) {
    byte[] foldOfRow = new byte[rows.size()];
    Arrays.fill(foldOfRow, 0, training, Splitter.TRAINING);
    return new Partition(rows, foldOfRow, 1, stated);
  }

  /** Two folds, drawn at random, for a quick trial. */
  public static Partition inHalves(Rows rows, long seed, Settings.Holdout stated) {
    int[] order = new int[rows.size()];
    Seeds.SPLIT.shuffle(seed, 0, order);
    byte[] foldOfRow = new byte[order.length];
    IntStream.range(0, order.length).forEach(row -> foldOfRow[row] = (byte) (order[row] % 2));
    return new Partition(rows, foldOfRow, 2, stated);
  }

  /** Whether some validation rows are ones that the model under {@code from} was trained on. */
  public boolean validatesOnLearnt() {
    return validatesOnLearnt;
  }

  /** What one of the rows that were split is used for. */
  public RowHistory.Use useOf(int row) {
    return partOfRow[row] == Splitter.TEST
        ? RowHistory.Use.TESTED
        : partOfRow[row] == Splitter.TRAINING || folds > 1
            ? RowHistory.Use.TRAINED
            : RowHistory.Use.VALIDATED;
  }

  /** The same folds, over other columns for the same rows. */
  public Partition over(Rows derived) {
    return new Partition(derived, foldOfRow, folds, stated);
  }

  private static Splitter splitter(
      Roles roles, List<Labels> classes, Rows rows, Ties ties, boolean ordered) {
    int target = roles.firstTarget();
    boolean grouped = roles.group().isPresent();
    // Groups are few, so ranges of a quantity would leave most of them alone in a stratum.
    int[] strata =
        !classes.isEmpty()
            ? rows.texts(target).mapToInt(classes.get(0)::indexOf).toArray()
            : grouped || ordered
                ? new int[rows.size()]
                : Splitter.ranges(rows.numbers(target).toArray());
    return new Splitter(Splitter.units(ties.companions()), strata, ordered);
  }

  private static Split split(Plan plan, Schema schema, int rows, Consumer<String> notes) {
    Settings.Holdout stated = plan.settings().split();
    boolean unsaid =
        schema.split().isEmpty()
            && stated.validation().isEmpty()
            && stated.test().isEmpty()
            && stated.folds().isEmpty();
    if (unsaid && rows < LEAST_ROWS) {
      throw tooFew(plan, rows);
    }
    if (unsaid && rows < LEAST_TO_SPLIT) {
      notes.accept(
          "with only " + rows + " rows, all of them were trained on and none was held out");
    }
    Split fallback =
        schema
            .split()
            .orElse(rows < LEAST_TO_SPLIT ? Split.NONE : new Split(HELD_OUT, HELD_OUT, false));
    return new Split(
        stated.validation().orElse(stated.folds().isPresent() ? 0 : fallback.validation()),
        stated.test().orElse(plan.settings().test().isPresent() ? 0 : fallback.test()),
        stated.ordered().orElse(fallback.ordered()));
  }

  private static InputException tooFew(Plan plan, int rows) {
    return new InputException(
        plan.settings().data().plugin().label()
            + ": too few rows ("
            + rows
            + ") to train on some and hold others out; add rows, or train on all of them with"
            + " split: {validation: 0, test: 0}");
  }

  /** Every row that is not for the test. */
  public Rows learning() {
    return learning;
  }

  public Rows test() {
    return test;
  }

  /** The rows that some network trains on. */
  public Rows training() {
    return folds > 1 ? learning : learning.atPositions(heldOutBy(0).negate());
  }

  /** At least 1, even if that one holds nothing out. */
  public int folds() {
    return folds;
  }

  /** Whether a fold holds out the row at a position of {@link #learning}. */
  public IntPredicate heldOutBy(int fold) {
    return position -> foldOfRow[position] == fold;
  }

  public Rows heldOut(int fold) {
    return learning.atPositions(heldOutBy(fold));
  }

  /** The split as a pipeline would state it. */
  public Settings.Holdout stated() {
    return stated;
  }
}
