package dev.backprop.core.internal.data;

import dev.backprop.api.Cells;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Split;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.plugin.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows of a run, loaded and split. Their tables hold the inputs and then the targets.
 *
 * @param classes for classification, each target's labels among all the rows
 */
public record Problem(
    Roles roles, List<Labels> classes, Split split, Rows training, Rows validation, Rows test) {
  /** The most classes that a target may have. */
  public static final int MAX_CLASSES = 1000;

  private static final double HELD_OUT = 0.15;

  /** With fewer rows than this, none is held out by default. */
  private static final int LEAST_TO_SPLIT = 10;

  /** With fewer rows than this, training must be asked for by stating a split. */
  private static final int LEAST_ROWS = 4;

  /** Reads the data, and tells {@code notes} of anything that it leaves out or decides. */
  public static Problem load(Plan plan, Runnable checkpoint, Consumer<String> notes) {
    Dataset dataset = plan.settings().data().plugin();
    Schema schema = dataset.schema();
    Columns columns = new Columns(dataset, schema.columns());
    Roles roles = Roles.of(plan, schema, columns);
    Rows rows = labelled(dataset, columns, roles, checkpoint, notes);
    Split split = split(plan, schema, rows.size(), notes);
    List<Labels> classes =
        roles.task() == Task.REGRESSION
            ? List.of()
            : IntStream.range(0, roles.targets().size())
                .mapToObj(target -> classes(dataset, roles, rows, target, notes))
                .toList();
    int[] strata =
        classes.isEmpty()
            ? new int[rows.size()]
            : rows.texts(roles.inputs().size()).mapToInt(classes.get(0)::indexOf).toArray();
    byte[] parts = Splitter.deal(strata, split, plan.settings().seed());
    IntFunction<Rows> part = wanted -> rows.atPositions(position -> parts[position] == wanted);
    Problem problem =
        new Problem(
            roles,
            classes,
            split,
            part.apply(Splitter.TRAINING),
            part.apply(Splitter.VALIDATION),
            plan.settings()
                .test()
                .map(Choice::plugin)
                .map(test -> labelled(test, Columns.of(test), roles, checkpoint, notes))
                .orElseGet(() -> part.apply(Splitter.TEST)));
    if (!classes.isEmpty() && classes.get(0).size() == rows.size() && split.validation() > 0) {
      throw new InputException(
          dataset.label()
              + ", column "
              + Cells.quote(roles.targets().get(0).name())
              + ": every row has a class of its own, so there are too few rows of each to learn;"
              + " the target must be a quantity, or labels that repeat");
    }
    if (problem.training.size() == 0
        || (split.validation() > 0 && problem.validation.size() == 0)) {
      throw tooFew(dataset, rows.size());
    }
    return problem;
  }

  private static Rows labelled(
      Dataset dataset, Columns columns, Roles roles, Runnable checkpoint, Consumer<String> notes) {
    List<Rows.Part> parts = new ArrayList<>();
    try (Stream<Table> tables = columns.read(roles.all())) {
      tables.forEach(
          table -> {
            checkpoint.run();
            parts.add(Rows.Part.of(table).complete(roles.inputs().size()));
          });
    }
    Rows rows = new Rows(parts);
    reportUnlabelled(
        dataset, parts.stream().mapToLong(part -> part.table().rows()).sum(), rows.size(), notes);
    return rows;
  }

  /**
   * Tells of rows that have no target.
   *
   * @throws InputException if no row has one
   */
  public static void reportUnlabelled(
      Dataset dataset, long read, long labelled, Consumer<String> notes) {
    if (labelled == 0) {
      throw new InputException(
          dataset.label()
              + (read == 0
                  ? ": it has no rows of data"
                  : ": none of its " + read + " rows has a value for the target"));
    }
    if (labelled < read) {
      notes.accept(
          dataset.label()
              + ": left out "
              + (read - labelled)
              + " of "
              + read
              + " rows, which have no target");
    }
  }

  private static Split split(Plan plan, Schema schema, int rows, Consumer<String> notes) {
    Settings.Holdout stated = plan.settings().split();
    boolean unsaid =
        schema.split().isEmpty() && stated.validation().isEmpty() && stated.test().isEmpty();
    if (unsaid && rows < LEAST_ROWS) {
      throw tooFew(plan.settings().data().plugin(), rows);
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
        stated.validation().orElse(fallback.validation()),
        stated.test().orElse(plan.settings().test().isPresent() ? 0 : fallback.test()),
        stated.ordered().orElse(fallback.ordered()));
  }

  private static InputException tooFew(Dataset dataset, int rows) {
    return new InputException(
        dataset.label()
            + ": too few rows ("
            + rows
            + ") to train on some and hold others out; add rows, or train on all of them with"
            + " split: {validation: 0, test: 0}");
  }

  private static Labels classes(
      Dataset dataset, Roles roles, Rows rows, int target, Consumer<String> notes) {
    String name = roles.targets().get(target).name();
    LabelCounts counts = new LabelCounts(rows.texts(roles.inputs().size() + target));
    List<String> labels = counts.labels().stream().map(LabelCounts.Label::text).toList();
    String place = dataset.label() + ", column " + Cells.quote(name);
    if (labels.size() == 1) {
      throw new InputException(
          place
              + ": the target has a single class, "
              + Cells.quote(labels.get(0))
              + "; classification needs at least two");
    }
    if (labels.size() > MAX_CLASSES) {
      throw new InputException(
          place
              + ": the target has "
              + labels.size()
              + " classes; the limit is "
              + MAX_CLASSES
              + ". If it is a quantity, set task to regression");
    }
    counts.note(name).ifPresent(notes);
    return new Labels(labels);
  }
}
