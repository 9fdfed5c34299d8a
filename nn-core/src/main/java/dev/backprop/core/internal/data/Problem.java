package dev.backprop.core.internal.data;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Task;
import dev.backprop.core.internal.encoding.InputEncoding;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The rows of a run, loaded and split. Their tables hold the columns of {@link Roles#all}.
 *
 * @param classes for classification, each target's labels among all the rows
 * @param weights for each of the partition's learning rows, by position; empty if all count alike
 */
public record Problem(
    Roles roles,
    List<Labels> classes,
    Markers markers,
    Partition partition,
    Rows training,
    Rows test,
    Optional<IntToDoubleFunction> weights) {
  /** The most classes that a target may have. */
  public static final int MAX_CLASSES = 1000;

  /** The inputs and classes of a model that is to be trained further. */
  public record Known(List<Column> inputs, List<Labels> classes) {}

  /**
   * Reads the data, and tells {@code notes} of anything that it leaves out or decides.
   *
   * @param defaultFolds for a number of rows, the folds to use if nothing states a validation part
   */
  public static Problem load(
      Plan plan,
      IntUnaryOperator defaultFolds,
      Optional<Known> known,
      Intake intake,
      Consumer<String> notes) {
    Settings settings = plan.settings();
    Markers markers = new Markers(settings.missing().orElse(List.of()));
    Optional<Settings.Signals> cut =
        settings.signals().filter(signals -> signals.window().isPresent());
    UnaryOperator<Dataset> view =
        data -> {
          Dataset clean = markers.removedFrom(data);
          return cut.<Dataset>map(
                  signals ->
                      new Recordings(
                          clean,
                          signals.window().orElseThrow(),
                          signals.hop(),
                          signals.recording(),
                          Columns.of(clean).expand(settings.target())))
              .orElse(clean);
        };
    Dataset dataset = view.apply(settings.data().plugin());
    Schema schema = dataset.schema();
    Columns columns = new Columns(dataset, schema.columns());
    Roles found = Roles.of(plan, schema, columns);
    Roles roles =
        known.map(model -> found.inheriting(columns.match(model.inputs()), notes)).orElse(found);
    Rows rows = intake.labelled(dataset, columns, roles, notes);
    HiddenMarkers.refuse(settings, dataset, roles, rows);
    if (cut.isPresent()) {
      notes.accept(
          "cut "
              + rows.size()
              + " windows from "
              + InputEncoding.listed(
                  roles.inputs().stream()
                      .flatMap(column -> Recordings.channelOf(column.name()).stream())
                      .distinct()
                      .toList()));
    }
    List<Labels> classes =
        known.isPresent()
            ? known.get().classes()
            : classes(dataset, roles, column -> new LabelCounts(rows.texts(column)), notes);
    for (int target = 0; known.isPresent() && target < classes.size(); target++) {
      requireKnown(classes.get(target), rows, roles.firstTarget() + target);
    }
    if (known.isEmpty()
        && !classes.isEmpty()
        && classes.get(0).size() == rows.size()
        && rows.size() >= Partition.LEAST_TO_SPLIT
        && !settings.split().validation().equals(Optional.of(0.0))) {
      throw new InputException(
          dataset.label()
              + ", column "
              + Cells.quote(roles.targets().get(0).name())
              + ": every row has a class of its own, so there are too few rows of each to learn;"
              + " the target must be a quantity, or labels that repeat");
    }
    Partition partition = new Partition(plan, schema, roles, classes, rows, defaultFolds, notes);
    double[] weights = RowWeights.of(plan, roles, classes, partition.learning());
    return new Problem(
        roles,
        classes,
        markers,
        partition,
        partition.training(),
        settings
            .test()
            .map(test -> view.apply(test.plugin()))
            .map(test -> intake.labelled(test, Columns.of(test), roles.forTest(), notes))
            .orElseGet(partition::test),
        weights.length == 0 ? Optional.empty() : Optional.of(position -> weights[position]));
  }

  private static void requireKnown(Labels classes, Rows rows, int column) {
    int[] position = {0};
    rows.texts(column)
        .forEach(
            label -> {
              if (classes.indexOf(label) == Labels.UNKNOWN) {
                throw new InputException(
                    rows.place(position[0])
                        + ": the model has no output for the class "
                        + Cells.quote(label)
                        + "; its classes are "
                        + InputEncoding.listed(classes.list())
                        + ". Leave such rows out, or train a new model");
              }
              position[0]++;
            });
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

  /** For classification, each target's labels, given the counts of each column's. */
  public static List<Labels> classes(
      Dataset dataset, Roles roles, IntFunction<LabelCounts> counts, Consumer<String> notes) {
    return IntStream.range(0, roles.task() == Task.REGRESSION ? 0 : roles.targets().size())
        .mapToObj(
            target ->
                classes(
                    dataset,
                    roles.targets().get(target).name(),
                    counts.apply(roles.firstTarget() + target),
                    notes))
        .toList();
  }

  private static Labels classes(
      Dataset dataset, String name, LabelCounts counts, Consumer<String> notes) {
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
