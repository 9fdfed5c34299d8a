package dev.backprop.core.internal.loading;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import dev.backprop.core.internal.data.ColumnFacts;
import dev.backprop.core.internal.data.DeclaredMarkers;
import dev.backprop.core.internal.data.LabelCounts;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.data.Splitter;
import dev.backprop.core.internal.inference.Copies;
import dev.backprop.core.internal.inference.HiddenMarkers;
import dev.backprop.core.internal.inference.Identifiers;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.inference.Samples;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Recordings;
import dev.backprop.runtime.internal.table.RowDigests;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a run's rows, decides what is in them, and splits them. */
public final class DataLoader {
  private final Plan plan;
  private final Settings settings;
  private final Optional<SplitData.Known> known;
  private final RowLoader intake;
  private final Consumer<String> notes;
  private final Optional<Settings.Signals> windows;
  private final Dataset dataset;
  private final Roles roles;
  private final RowHistory earlier;

  /**
   * Tells {@code notes} of anything that it leaves out or decides.
   *
   * @param resumed the inputs of the run that this one resumes, whose types it keeps
   */
  public DataLoader(
      Plan plan,
      Optional<SplitData.Known> known,
      List<Column> resumed,
      RowLoader intake,
      Consumer<String> notes) {
    this.plan = plan;
    this.known = known;
    this.intake = intake;
    this.notes = notes;
    settings = plan.settings();
    windows = settings.signals().filter(signals -> signals.window().isPresent());
    earlier = known.map(SplitData.Known::rows).orElse(RowHistory.NONE);
    dataset =
        view(settings.data().plugin(), known.map(SplitData.Known::notations).orElse(Map.of()));
    Columns columns = Columns.of(dataset);
    Roles found = Roles.of(plan, dataset.schema(), columns);
    roles =
        known
            .map(model -> found.inheriting(columns.match(model.inputs()), notes))
            .orElseGet(() -> found.typedAs(resumed));
  }

  private Dataset view(Dataset given, Map<String, Notation> trained) {
    Dataset clean = DeclaredMarkers.cleaned(given, settings, trained);
    Dataset data =
        settings.signals().isPresent() ? Samples.ofSignals(clean, settings.target()) : clean;
    return windows
        .<Dataset>map(signals ->
            new Recordings(
                data,
                signals.window().orElseThrow(),
                signals.hop(),
                signals.recording(),
                Columns.of(data).expand(settings.target())))
        .orElse(data);
  }

  /**
   * For a number of rows, {@code defaultFolds} gives the folds to use if nothing states a
   * validation part.
   */
  public SplitData load(IntUnaryOperator defaultFolds) {
    Rows rows =
        withSamples(
            dataset,
            intake.labelled(
                dataset,
                Columns.of(dataset),
                roles,
                (read, target) -> labelsOf(read, target, ColumnFacts.of(settings, dataset)),
                notes));
    HiddenMarkers.refuse(settings, dataset, roles, rows);
    if (windows.isPresent()) {
      notes.accept(
          "cut "
              + rows.size()
              + " windows from "
              + Suggestions.listed(
                  roles.inputs().stream()
                      .flatMap(column -> Recordings.channelOf(column.name()).stream())
                      .distinct()
                      .toList()));
    }
    ColumnFacts declared = ColumnFacts.of(settings, dataset);
    List<Labels> classes = classes(rows, declared);
    Identifiers.Inputs inputs =
        known.isPresent()
            ? new Identifiers.Inputs(roles.inputs(), List.of())
            : Identifiers.sort(
                roles.inputs(),
                rows,
                declared,
                settings.scale()
                    && settings.signals().isEmpty()
                    && settings.members().stream()
                        .allMatch(member -> member.network().weights().isEmpty()));
    ColumnFacts facts = declared.withCounters(inputs.counters());
    RowDigests digests = digests(rows, inputs.telling());
    Partition partition =
        new Partition(
            plan,
            dataset.schema(),
            roles,
            classes,
            rows,
            new Partition.Ties(
                companions(rows, digests, inputs.telling(), facts), earlier.usesOf(digests)),
            defaultFolds,
            notes);
    double[] weights = RowWeights.of(plan, roles, classes, partition.learning());
    return new SplitData(
        roles,
        classes,
        DeclaredMarkers.of(settings),
        facts,
        partition,
        partition.training(),
        settings
            .test()
            .map(test -> testRows(test.plugin(), rows, inputs.telling(), classes, facts))
            .orElseGet(partition::test),
        weights.length == 0 ? Optional.empty() : Optional.of(position -> weights[position]),
        needed ->
            earlier.with(
                Set.copyOf(needed).equals(Set.copyOf(inputs.telling()))
                    ? digests
                    : digests(rows, needed),
                partition::useOf));
  }

  private Labels labelsOf(Rows rows, int target, ColumnFacts facts) {
    return known.isPresent()
        ? known.get().classes().get(target)
        : new LabelCounts(
                rows.texts(roles.firstTarget() + target),
                facts.declared(roles.targets().get(target)))
            .distinct();
  }

  private Rows withSamples(Dataset data, Rows rows) {
    return settings.signals().isEmpty()
        ? rows
        : Samples.withoutEmptySignals(rows, roles.inputs().size(), data.label(), notes);
  }

  private List<Labels> classes(Rows rows, ColumnFacts facts) {
    if (known.isPresent()) {
      List<Labels> classes = known.get().classes();
      IntStream.range(0, classes.size())
          .forEach(target -> requireKnown(classes.get(target), rows, roles.firstTarget() + target));
      return classes;
    }
    List<Labels> classes =
        SplitData.classes(
            dataset,
            roles,
            column -> new LabelCounts(rows.texts(column), facts.declared(roles.all().get(column))),
            notes);
    if (!classes.isEmpty()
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
    return classes;
  }

  private List<Column> withTargets(List<Column> inputs) {
    return Stream.concat(inputs.stream(), roles.targets().stream()).toList();
  }

  private RowDigests digests(Rows rows, List<Column> inputs) {
    return new RowDigests(List.of(rows), List.of(roles.all()), withTargets(inputs));
  }

  /**
   * Windows of silence are alike without being copies, and their recordings keep them apart
   * already.
   */
  private List<int[]> companions(
      Rows rows, RowDigests digests, List<Column> inputs, ColumnFacts facts) {
    int[] originals =
        windows.isPresent()
            ? IntStream.range(0, rows.size()).toArray()
            : originals(digests, inputs, rows);
    long copies = IntStream.range(0, originals.length).filter(row -> originals[row] != row).count();
    if (copies > 0) {
      notes.accept(
          copies
              + " of "
              + rows.size()
              + " rows are copies of others; each stays on the same side of every split as its"
              + " duplicates");
      intake.decided("copies", (double) copies);
    }
    int column = roles.inputs().size();
    return Stream.concat(
            Stream.of(originals),
            roles.group().stream()
                .map(group ->
                    Splitter.firstsOfGroups(
                        rows,
                        column,
                        new LabelCounts(rows.texts(column), facts.declared(group)).distinct())))
        .toList();
  }

  /** For each row the first of its copies, which may differ from it in their bookkeeping. */
  private int[] originals(RowDigests digests, List<Column> inputs, Rows rows) {
    int[] exact = Copies.originals(digests, inputs);
    List<Column> bookkeeping = Identifiers.bookkeeping(inputs, roles.targets(), roles.all(), rows);
    if (bookkeeping.isEmpty()) {
      return exact;
    }
    List<Column> rest = inputs.stream().filter(input -> !bookkeeping.contains(input)).toList();
    int[] renumbered = Copies.originals(digests.of(withTargets(rest)), rest);
    return IntStream.range(0, exact.length)
        .map(row -> Math.min(exact[row], renumbered[row]))
        .toArray();
  }

  /** Those of a test file that neither this run nor an earlier one learns from. */
  private Rows testRows(
      Dataset file, Rows data, List<Column> inputs, List<Labels> classes, ColumnFacts facts) {
    Dataset test =
        view(
            file,
            known
                .map(SplitData.Known::notations)
                .orElseGet(() -> facts.remembered(roles.all().stream())));
    Roles own = roles.forTest();
    Rows rows =
        withSamples(
            test,
            intake.labelled(
                test, Columns.of(test), own, (read, target) -> classes.get(target), notes));
    if (windows.isPresent()) {
      return rows;
    }
    int size = data.size();
    int[] originals =
        originals(
            new RowDigests(
                List.of(data, rows), List.of(roles.all(), own.all()), withTargets(inputs)),
            inputs,
            data);
    IntPredicate isNew = row -> originals[size + row] >= size;
    if (known.isPresent()) {
      RowDigests digests = new RowDigests(List.of(rows), List.of(own.all()), withTargets(inputs));
      IntFunction<RowHistory.Use> uses = earlier.usesOf(digests);
      Copies copies = new Copies(digests, inputs);
      isNew =
          isNew.and(row -> !(uses.apply(digests.firstLike(row)).isLearnt() && copies.isRare(row)));
    }
    Rows unseen = rows.atPositions(isNew);
    if (unseen.size() < rows.size()) {
      notes.accept(
          test.label()
              + ": left out "
              + (rows.size() - unseen.size())
              + " of "
              + rows.size()
              + " rows, which are copies of rows that the model learns from");
    }
    return unseen;
  }

  private static void requireKnown(Labels classes, Rows rows, int column) {
    int[] position = {0};
    rows.texts(column)
        .forEach(label -> {
          if (classes.indexOf(label) == Labels.UNKNOWN) {
            throw new InputException(
                rows.place(position[0])
                    + ": the model has no output for the class "
                    + Cells.quote(label)
                    + "; its classes are "
                    + Suggestions.listed(classes.list())
                    + ". Leave such rows out, or train a new model");
          }
          position[0]++;
        });
  }
}
