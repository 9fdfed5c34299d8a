package dev.backprop.core.internal.data;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import dev.backprop.api.Task;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Markers;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.table.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The rows of a run, loaded and split. Their tables hold the columns of {@link Roles#all}.
 *
 * @param classes for classification, each target's labels among all the rows
 * @param weights for each of the partition's learning rows, by position; empty if all count alike
 * @param history gives the record of the rows, for a model that needs some of the inputs
 */
public record SplitData(
    Roles roles,
    List<Labels> classes,
    Markers markers,
    ColumnFacts facts,
    Partition partition,
    Rows training,
    Rows test,
    Optional<IntToDoubleFunction> weights,
    Function<List<Column>, RowHistory> history) {
  /** The most classes that a target may have. */
  public static final int MAX_CLASSES = 1000;

  /** What is known of a model that is to be trained further. */
  public record Known(
      List<Column> inputs,
      List<Labels> classes,
      Map<String, Notation> notations,
      RowHistory rows) {}

  /** One whose columns a run made itself, and which has no test rows. */
  public static SplitData derived(
      Roles roles,
      List<Labels> classes,
      Partition partition,
      Optional<IntToDoubleFunction> weights) {
    return new SplitData(
        roles,
        classes,
        new Markers(List.of()),
        ColumnFacts.NONE,
        partition,
        partition.training(),
        new Rows(List.of()),
        weights,
        inputs -> RowHistory.UNKNOWN);
  }

  /** The same problem, in which the inputs that count the rows are learnt from. */
  public SplitData usingCounters() {
    return new SplitData(
        roles,
        classes,
        markers,
        facts.usingCounters(),
        partition,
        training,
        test,
        weights,
        history);
  }

  /** The same columns, with other rows that all count alike. */
  public SplitData on(Partition other) {
    return new SplitData(
        roles,
        classes,
        markers,
        facts,
        other,
        other.training(),
        new Rows(List.of()),
        Optional.empty(),
        history);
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
        .mapToObj(target ->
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
