package dev.backprop.core.internal.encoding;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.data.LabelCounts;
import dev.backprop.core.internal.data.Labels;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.graph.Graph;
import dev.backprop.core.internal.graph.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The graph from a model's input columns to its network's inputs, which is its last operation. */
public record InputEncoding(List<InputColumn> columns, Graph graph) {
  /** The most inputs that one column's labels get. The rarest labels share the last of them. */
  private static final int MAX_CODES = 256;

  /** With no more labels than this, even one that occurs once keeps its own input. */
  private static final int FEW_LABELS = 32;

  private static final int LEAST_IDENTIFIERS = 10;
  private static final Pattern ROW_NUMBER_NAME =
      Pattern.compile("(?i:(.*[ _.-])?id|index|unnamed.*)|.*[a-z]I[dD]");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Labels NO_LABELS = new Labels(List.of());

  /**
   * Fits the encoding, and tells {@code notes} of each column that it leaves out.
   *
   * @param byName whether the network takes the columns in the order of their names, so that moving
   *     a column in the file changes nothing, and not in the order given
   */
  public static InputEncoding fit(
      List<Column> inputs, Rows training, boolean scale, boolean byName, Consumer<String> notes) {
    List<String> keys =
        inputs.stream().map(column -> byName ? sortKey(column.name()) : "").toList();
    return new Fitting(inputs, training, scale, notes)
        .fit(
            IntStream.range(0, inputs.size())
                .boxed()
                .sorted(Comparator.comparing(keys::get))
                .toList());
  }

  /** Pads numbers, which puts x2 before x10. */
  private static String sortKey(String name) {
    return DIGITS
        .matcher(Cells.nameKey(name))
        .replaceAll(
            digits -> "0".repeat(Math.max(0, 20 - digits.group().length())) + digits.group());
  }

  /** The number of the network's inputs. */
  public int width() {
    return graph.width(graph.last());
  }

  private static final class Fitting {
    private final List<Column> inputs;
    private final Rows training;
    private final boolean scale;
    private final Consumer<String> notes;
    private final List<Integer> numbers = new ArrayList<>();
    private final List<NumberSummary> summaries = new ArrayList<>();
    private final List<Integer> sometimesMissing = new ArrayList<>();
    private final List<Op> codes = new ArrayList<>();
    private final Map<String, List<String>> leftOut = new LinkedHashMap<>();

    Fitting(List<Column> inputs, Rows training, boolean scale, Consumer<String> notes) {
      this.inputs = inputs;
      this.training = training;
      this.scale = scale;
      this.notes = notes;
    }

    InputEncoding fit(List<Integer> order) {
      Map<Integer, InputColumn> fitted = new TreeMap<>();
      order.forEach(
          index -> fitted.put(index, inputs.get(index).isText() ? text(index) : number(index)));
      List<InputColumn> columns = List.copyOf(fitted.values());
      List<String> reasons =
          leftOut.entrySet().stream()
              .map(entry -> "left out " + listed(entry.getValue()) + ": " + entry.getKey())
              .toList();
      if (columns.stream().noneMatch(InputColumn::used)) {
        throw new InputException("no column is left to learn from; " + String.join("; ", reasons));
      }
      reasons.forEach(notes);
      Graph.Builder graph = new Graph.Builder(inputs.size());
      List<Integer> parts = new ArrayList<>();
      if (!numbers.isEmpty()) {
        int filled = graph.add(new Op.Select(0, List.copyOf(numbers), each(NumberSummary::mean)));
        parts.add(
            scale
                ? graph.scale(
                    filled,
                    each(summary -> 1 / summary.deviation()),
                    each(summary -> -summary.mean() * (1 / summary.deviation())))
                : filled);
      }
      if (!sometimesMissing.isEmpty()) {
        parts.add(graph.add(new Op.IsMissing(0, List.copyOf(sometimesMissing))));
      }
      codes.forEach(code -> parts.add(graph.add(code)));
      if (parts.size() > 1) {
        graph.add(new Op.Concatenate(List.copyOf(parts)));
      }
      return new InputEncoding(columns, graph.build());
    }

    private List<Double> each(Function<NumberSummary, Double> statistic) {
      return summaries.stream().map(statistic).toList();
    }

    private InputColumn number(int index) {
      NumberSummary summary = NumberSummary.of(training, index);
      // Unscaled, the network sees the numbers as they are, as a textbook's single example needs.
      boolean informative =
          summary.varies() || (!scale && summary.count() == 1 && summary.missing() == 0);
      if (summary.count() == 0 || (!informative && summary.missing() == 0)) {
        return leaveOut(
            index,
            summary.count() == 0
                ? "no value in the training rows"
                : "constant in the training rows");
      }
      if (numbersTheRows(index, summary)) {
        return leaveOut(index, "a row number");
      }
      if (informative) {
        numbers.add(index);
        summaries.add(summary);
      }
      if (summary.missing() > 0) {
        sometimesMissing.add(index);
      }
      return new InputColumn(inputs.get(index), NO_LABELS, true);
    }

    private boolean numbersTheRows(int index, NumberSummary summary) {
      return summary.count() >= LEAST_IDENTIFIERS
          && ROW_NUMBER_NAME.matcher(inputs.get(index).name()).matches()
          && training.numbers(index).allMatch(value -> value == Math.rint(value))
          && training.numbers(index).distinct().count() == summary.count();
    }

    private InputColumn text(int index) {
      LabelCounts counts = new LabelCounts(training.texts(index));
      List<LabelCounts.Label> labels = counts.commonestFirst();
      long filled =
          labels.stream()
              .filter(label -> !label.text().isEmpty())
              .mapToLong(LabelCounts.Label::count)
              .sum();
      long once =
          labels.stream().filter(label -> label.count() == 1 && !label.text().isEmpty()).count();
      if (labels.size() == 1) {
        return leaveOut(index, "constant in the training rows");
      }
      if (labels.size() > FEW_LABELS
          ? 2 * once > filled
          : once == filled && filled >= LEAST_IDENTIFIERS) {
        return leaveOut(index, "an identifier or free text, with most values occurring once");
      }
      int own =
          labels.size() <= FEW_LABELS
              ? labels.size()
              : (int)
                  Math.min(
                      MAX_CODES - 1, labels.stream().filter(label -> label.count() > 1).count());
      Double[] shares = new Double[Math.min(labels.size(), own + 1)];
      Arrays.fill(shares, 0.0);
      double rows = training.size();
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
          true);
    }

    private InputColumn leaveOut(int index, String reason) {
      leftOut.computeIfAbsent(reason, unused -> new ArrayList<>()).add(inputs.get(index).name());
      return new InputColumn(inputs.get(index), NO_LABELS, false);
    }

    private static String listed(List<String> names) {
      return names.stream().limit(8).map(Cells::quote).collect(joining(", "))
          + (names.size() > 8 ? " and " + (names.size() - 8) + " more" : "");
    }
  }
}
