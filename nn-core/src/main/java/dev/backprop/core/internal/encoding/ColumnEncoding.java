package dev.backprop.core.internal.encoding;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Range;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.data.ColumnFacts;
import dev.backprop.core.internal.data.ColumnStatistics;
import dev.backprop.core.internal.data.LabelCounts;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.Quartiles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.inference.Identifiers;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Markers;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encodes each column by itself. A network's inputs are the numbers, then a flag for each that is
 * sometimes missing, then the codes of labels.
 */
public final class ColumnEncoding implements InputEncoding {
  /** The most inputs that one column's labels get. The rarest labels share the last of them. */
  private static final int MAX_CODES = 256;

  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Labels NO_LABELS = new Labels(List.of());

  private final List<Column> inputs;
  private final ColumnStatistics training;
  private final boolean scale;
  private final Markers markers;
  private final ColumnFacts facts;
  private final List<InputColumn> columns;
  private final List<Integer> numbers = new ArrayList<>();
  private final List<NumberSummary> summaries = new ArrayList<>();
  private final List<Integer> sometimesMissing = new ArrayList<>();
  private final List<Op.OneHot> codes = new ArrayList<>();
  private final Map<String, List<String>> leftOut = new LinkedHashMap<>();
  private @Nullable List<Quartiles> quartiles;

  /**
   * Fits the encoding, and tells {@code notes} of each column that it leaves out.
   *
   * @param byName whether the network takes the columns in the order of their names, so that moving
   *     a column in the file changes nothing, and not in the order given
   */
  public ColumnEncoding(
      SplitData problem,
      ColumnStatistics training,
      boolean scale,
      boolean byName,
      Consumer<String> notes) {
    this.inputs = problem.roles().inputs();
    this.training = training;
    this.markers = problem.markers();
    this.facts = problem.facts();
    this.scale = scale;
    List<String> keys =
        inputs.stream()
            .map(column -> byName ? sortKey(column.name()) + "\0" + column.name() : "")
            .toList();
    Map<Integer, InputColumn> fitted = new TreeMap<>();
    IntStream.range(0, inputs.size())
        .boxed()
        .sorted(Comparator.comparing(keys::get))
        .forEach(index ->
            fitted.put(index, inputs.get(index).isText() ? text(index, notes) : number(index)));
    columns = List.copyOf(fitted.values());
    List<String> reasons =
        leftOut.entrySet().stream()
            .map(
                entry -> "left out " + Suggestions.listed(entry.getValue()) + ": " + entry.getKey())
            .toList();
    if (columns.stream().noneMatch(InputColumn::used)) {
      throw new InputException("no column is left to learn from; " + String.join("; ", reasons));
    }
    reasons.forEach(notes);
  }

  /** Pads numbers, which puts x2 before x10. */
  private static String sortKey(String name) {
    return DIGITS
        .matcher(Cells.nameKey(name))
        .replaceAll(
            digits -> "0".repeat(Math.max(0, 20 - digits.group().length())) + digits.group());
  }

  @Override
  public List<InputColumn> columns() {
    return columns;
  }

  @Override
  public List<String> names() {
    IntFunction<String> name = input -> inputs.get(input).name();
    return Stream.of(
            numbers.stream().map(name::apply),
            sometimesMissing.stream().map(input -> name.apply(input) + " is missing"),
            codes.stream()
                .flatMap(code ->
                    columns.get(code.column()).labels().list().stream()
                        .limit(code.neutral().size())
                        .map(label -> name.apply(code.column()) + " = " + label)))
        .flatMap(part -> part)
        .toList();
  }

  @Override
  public int width() {
    return numbers.size()
        + sometimesMissing.size()
        + codes.stream().mapToInt(code -> code.neutral().size()).sum();
  }

  /** The positions, among a network's inputs, of the numbers that take more than two values. */
  private List<Integer> continuous() {
    return IntStream.range(0, numbers.size())
        .filter(index -> quartiles().get(index).continuous())
        .boxed()
        .toList();
  }

  @Override
  public Value value() {
    int first = numbers.size() + sometimesMissing.size();
    Set<Integer> quantities = Set.copyOf(continuous());
    List<Integer> flags =
        IntStream.range(0, first).filter(unit -> !quantities.contains(unit)).boxed().toList();
    List<List<Integer>> categories = new ArrayList<>();
    for (Op.OneHot code : codes) {
      categories.add(IntStream.range(first, first + code.neutral().size()).boxed().toList());
      first += code.neutral().size();
    }
    return new Value(new Primitive.Input(first, flags, categories), List.of());
  }

  @Override
  public int addTo(Graph.Builder graph, int source, Settings.Scaling scaling) {
    List<Integer> numeric =
        Stream.concat(numbers.stream(), sometimesMissing.stream()).distinct().toList();
    int raw =
        markers.numbers().isEmpty() || numeric.isEmpty()
            ? source
            : graph.share(new Op.Blank(source, numeric, markers.numbers()));
    List<Integer> parts = new ArrayList<>();
    if (!numbers.isEmpty()) {
      parts.add(
          new NumberScaling(List.copyOf(numbers), summaries, this::quartiles, scale)
              .addTo(graph, raw, scaling));
    }
    if (!sometimesMissing.isEmpty()) {
      parts.add(graph.share(new Op.IsMissing(raw, List.copyOf(sometimesMissing))));
    }
    codes.forEach(
        code -> parts.add(graph.share(new Op.OneHot(source, code.column(), code.neutral()))));
    return graph.joined(parts);
  }

  private synchronized List<Quartiles> quartiles() {
    if (quartiles == null) {
      quartiles =
          IntStream.range(0, numbers.size())
              .mapToObj(
                  index -> Quartiles.of(training.sample(numbers.get(index)), summaries.get(index)))
              .toList();
    }
    return quartiles;
  }

  private InputColumn number(int index) {
    NumberSummary summary = training.numbers(index);
    // Unscaled, the network sees the numbers as they are, as a textbook's single example needs.
    boolean informative =
        summary.varies() || (!scale && summary.count() == 1 && summary.missing() == 0);
    if (summary.count() == 0 || (!informative && summary.missing() == 0)) {
      return leaveOut(
          index,
          summary.count() == 0 ? "no value in the training rows" : "constant in the training rows");
    }
    String name = inputs.get(index).name();
    if (facts.counters().contains(name)) {
      return leaveOut(
          index,
          "an identifier or row number, which does not clearly help; to learn from it, list it"
              + " under use");
    }
    if (inputs.size() > 1
        && !facts.used().contains(name)
        && Identifiers.areNumbers(name, summary, () -> training.sample(index))) {
      return leaveOut(index, "an identifier or row number");
    }
    if (informative) {
      numbers.add(index);
      summaries.add(summary);
    }
    if (summary.missing() > 0) {
      sometimesMissing.add(index);
    }
    return new InputColumn(
        inputs.get(index),
        NO_LABELS,
        true,
        summary.varies() ? new Range(summary.min(), summary.max()) : InputColumn.ANY);
  }

  private InputColumn text(int index, Consumer<String> notes) {
    LabelCounts counts = training.labels(index);
    List<LabelCounts.Label> labels = counts.commonestFirst();
    if (labels.size() == 1) {
      return leaveOut(index, "constant in the training rows");
    }
    if (!facts.used().contains(inputs.get(index).name())
        && Identifiers.areText(inputs.get(index).name(), labels)) {
      return leaveOut(index, "an identifier or free text");
    }
    int own =
        labels.size() <= LabelCounts.FEW_LABELS
            ? labels.size()
            : (int)
                Math.min(MAX_CODES - 1, labels.stream().filter(label -> label.count() > 1).count());
    Double[] shares = new Double[Math.min(labels.size(), own + 1)];
    Arrays.fill(shares, 0.0);
    double rows = (double) training.rows();
    for (int label = 0; label < labels.size(); label++) {
      shares[Math.min(label, shares.length - 1)] += labels.get(label).count() / rows;
    }
    codes.add(new Op.OneHot(0, index, List.of(shares)));
    String name = inputs.get(index).name();
    counts.note(name).ifPresent(notes);
    if (shares.length < labels.size()) {
      notes.accept(
          "column "
              + Cells.quote(name)
              + ": pooled its "
              + (labels.size() - own)
              + " rarest labels");
    }
    return new InputColumn(
        inputs.get(index),
        new Labels(labels.stream().map(LabelCounts.Label::text).toList()),
        true,
        InputColumn.ANY);
  }

  private InputColumn leaveOut(int index, String reason) {
    leftOut.computeIfAbsent(reason, _ -> new ArrayList<>()).add(inputs.get(index).name());
    return new InputColumn(inputs.get(index), NO_LABELS, false, InputColumn.ANY);
  }
}
