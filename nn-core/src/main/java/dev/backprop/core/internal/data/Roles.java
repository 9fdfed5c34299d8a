package dev.backprop.core.internal.data;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.core.internal.options.Faults;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.inference.Samples;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Recordings;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each of a dataset's columns is for, and so what the task is. */
public record Roles(
    List<Column> inputs,
    Optional<Column> group,
    Optional<Column> weight,
    List<Column> targets,
    Task task) {
  /** Decides from the pipeline, and where that is silent, from the dataset and its targets. */
  public static Roles of(Plan plan, Schema schema, Columns columns) {
    return of(plan, schema, columns, targets -> haveTwoValues(columns, targets));
  }

  /** Where the rows cannot be read, a test says whether numeric targets each have two values. */
  public static Roles of(
      Plan plan, Schema schema, Columns columns, Predicate<List<Column>> haveTwoValues) {
    Settings settings = plan.settings();
    Faults faults = new Faults();
    List<String> targetNames = settings.target().isEmpty() ? schema.targets() : settings.target();
    if (targetNames.isEmpty()) {
      throw new InputException(
          "no target is given for "
              + settings.data().plugin().label()
              + "; name the column to predict with --target, or with target in the pipeline; "
              + Suggestions.offer("", columns.all().stream().map(Column::name).toList()));
    }
    BiFunction<String, List<String>, Set<Column>> named =
        (key, names) -> {
          Set<Column> found = new LinkedHashSet<>();
          for (String name : columns.expand(names)) {
            columns
                .find(name)
                .ifPresentOrElse(
                    found::add,
                    () -> faults.add(plan.place(key), key + ": " + columns.absent(List.of(name))));
          }
          return found;
        };
    Set<Column> targets = named.apply("target", targetNames);
    Set<Column> ignored = named.apply("ignore", settings.ignore());

    Set<Column> categories = named.apply("categories", settings.categories());
    boolean windowed = settings.signals().flatMap(Settings.Signals::window).isPresent();
    Set<Column> recording =
        named.apply(
            "signals.recording",
            settings.signals().flatMap(Settings.Signals::recording).stream().toList());
    Optional<Column> group =
        Stream.concat(
                named.apply("split.group", settings.split().group().stream().toList()).stream(),
                recording.stream())
            .findFirst()
            .or(() -> columns.find(Recordings.NUMBERED).filter(_ -> windowed));
    Optional<Column> weight =
        named
            .apply(
                "weights.column",
                settings.weights().flatMap(Settings.Weights::column).or(schema::weights).stream()
                    .toList())
            .stream()
            .findFirst();
    targets.stream()
        .filter(ignored::contains)
        .forEach(column ->
            faults.add(
                plan.place("ignore"),
                "ignore: "
                    + Cells.quote(column.name())
                    + " is a target, so it cannot be left out"));
    named.apply("use", settings.use()).stream()
        .filter(ignored::contains)
        .forEach(column ->
            faults.add(
                plan.place("use"),
                "use: "
                    + Cells.quote(column.name())
                    + " is also under ignore; list it under one of them"));
    faults.throwIfAny();

    UnaryOperator<Column> typed =
        column -> categories.contains(column) ? as(column, Column.Type.TEXT) : column;
    Set<Column> taken =
        Stream.of(
                schema.weights().flatMap(columns::find).stream().toList(),
                targets,
                ignored,
                recording,
                group.stream().toList(),
                weight.stream().toList())
            .flatMap(Collection::stream)
            .collect(Collectors.toSet());
    Predicate<Column> isInput =
        column ->
            windowed
                ? Recordings.channelOf(column.name())
                    .flatMap(columns::find)
                    .filter(channel -> !taken.contains(channel) && !Samples.isClock(channel.name()))
                    .isPresent()
                : !taken.contains(column);
    List<Column> inputs = columns.all().stream().filter(isInput).map(typed).toList();
    if (inputs.isEmpty()) {
      throw new InputException(
          settings.data().plugin().label()
              + ": no column is left to learn from besides the target; if the file's cells are not"
              + " split, set data.separator");
    }
    List<Column> answers = targets.stream().map(typed).toList();
    boolean ownTargets = targets.stream().map(Column::name).toList().equals(schema.targets());
    Task task =
        settings
            .task()
            .or(() -> schema.task().filter(declared -> ownTargets))
            .orElseGet(() -> infer(plan, haveTwoValues, answers));
    if (task == Task.REGRESSION
        && answers.stream().anyMatch(column -> column.type() == Column.Type.DATE)) {
      throw plan.fault(
          "target", "a date cannot be predicted; give it as a number, such as days since a start");
    }
    Column.Type type = task == Task.CLASSIFICATION ? Column.Type.TEXT : Column.Type.NUMBER;
    return new Roles(
        inputs,
        group.map(column -> as(column, Column.Type.TEXT)),
        weight.map(column -> as(column, Column.Type.NUMBER)),
        answers.stream().map(column -> as(column, type)).toList(),
        task);
  }

  /** The inputs, any group and weight, and then the targets. */
  public List<Column> all() {
    return Stream.of(inputs.stream(), group.stream(), weight.stream(), targets.stream())
        .flatMap(part -> part)
        .toList();
  }

  /** The position of the first target among {@link #all}. */
  public int firstTarget() {
    return inputs.size() + (group.isPresent() ? 1 : 0) + (weight.isPresent() ? 1 : 0);
  }

  /** With the inputs of a model that is to be trained further. */
  public Roles inheriting(List<Column> others, Consumer<String> notes) {
    List<String> offered = inputs.stream().map(Column::name).toList();
    List<String> read = others.stream().map(Column::name).toList();
    for (String name : read) {
      if (!offered.contains(name)) {
        throw new InputException(
            "the model under from reads "
                + Cells.quote(name)
                + ", which cannot be ignored or given another role; keep it as an input, or train a"
                + " new model");
      }
    }
    List<String> unread = offered.stream().filter(name -> !read.contains(name)).toList();
    if (!unread.isEmpty()) {
      notes.accept(
          "left out "
              + Suggestions.listed(unread)
              + ": not among the inputs of the model under from");
    }
    return new Roles(others, group, weight, targets, task);
  }

  /** With each input of the type that the column of its name has among some others. */
  public Roles typedAs(List<Column> others) {
    Map<String, Column> byName = new HashMap<>();
    others.forEach(column -> byName.put(column.name(), column));
    return new Roles(
        inputs.stream().map(input -> byName.getOrDefault(input.name(), input)).toList(),
        group,
        weight,
        targets,
        task);
  }

  /** Test rows need no group or weight. */
  public Roles forTest() {
    return new Roles(inputs, Optional.empty(), Optional.empty(), targets, task);
  }

  private static Task infer(
      Plan plan, Predicate<List<Column>> haveTwoValues, List<Column> targets) {
    List<Column> numeric = targets.stream().filter(column -> !column.isText()).toList();
    if (numeric.isEmpty() || haveTwoValues.test(numeric)) {
      return Task.CLASSIFICATION;
    }
    if (numeric.size() < targets.size()) {
      throw plan.fault(
          "target",
          "some targets are labels and some are quantities; train a model for each kind, or set"
              + " task to classification");
    }
    return Task.REGRESSION;
  }

  /** Reads only as far as a third value. */
  private static boolean haveTwoValues(Columns columns, List<Column> targets) {
    List<Set<Double>> values =
        Stream.<Set<Double>>generate(HashSet::new).limit(targets.size()).toList();
    try (Stream<Table> tables = columns.read(targets)) {
      return tables.allMatch(table ->
          IntStream.range(0, targets.size())
              .allMatch(column -> {
                Set<Double> seen = values.get(column);
                for (int row = 0; row < table.rows() && seen.size() <= 2; row++) {
                  if (!Double.isNaN(table.number(column, row))) {
                    seen.add(table.number(column, row) + 0.0);
                  }
                }
                return seen.size() <= 2;
              }))
          && values.stream().allMatch(seen -> seen.size() == 2);
    }
  }

  private static Column as(Column column, Column.Type type) {
    return new Column(column.name(), type);
  }
}
