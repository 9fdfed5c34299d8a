package dev.backprop.core.internal.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How often each label of a column occurs, with its spellings taken together. */
public final class LabelCounts {
  /** A label under its commonest spelling. */
  public record Label(String text, long count) {}

  private final List<Label> labels = new ArrayList<>();
  private final List<String> merged = new ArrayList<>();

  public LabelCounts(Stream<String> cells) {
    this(cells.collect(Collectors.groupingBy(cell -> cell, Collectors.counting())));
  }

  /** From the count of each cell as it was written. */
  public LabelCounts(Map<String, Long> counts) {
    Map<String, List<Label>> byKey = new HashMap<>();
    counts.forEach(
        (cell, count) ->
            byKey
                .computeIfAbsent(Labels.key(cell), unused -> new ArrayList<>())
                .add(new Label(Cells.strip(cell), count)));
    boolean numeric =
        byKey.keySet().stream().allMatch(key -> key.isEmpty() || Labels.isNumber(key));
    Comparator<String> byValue =
        Comparator.comparingDouble(key -> numeric && !key.isEmpty() ? Double.parseDouble(key) : 0);
    for (String key :
        byKey.keySet().stream().sorted(byValue.thenComparing(Comparator.naturalOrder())).toList()) {
      List<Label> spellings = requireNonNull(byKey.get(key));
      spellings.sort(Comparator.comparingLong(Label::count).reversed().thenComparing(Label::text));
      String text = key.isEmpty() ? "" : spellings.get(0).text();
      labels.add(new Label(text, spellings.stream().mapToLong(Label::count).sum()));
      spellings.stream()
          .filter(other -> !key.isEmpty() && !other.text().equals(text))
          .forEach(other -> merged.add(Cells.quote(other.text()) + " as " + Cells.quote(text)));
    }
  }

  /** In numeric order if all are numbers, and otherwise in alphabetical order. */
  public List<Label> labels() {
    return labels;
  }

  public List<Label> commonestFirst() {
    return labels.stream().sorted(Comparator.comparingLong(Label::count).reversed()).toList();
  }

  /** Tells of spellings that were taken as one label, if any were. */
  public Optional<String> note(String column) {
    return merged.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "column "
                + Cells.quote(column)
                + ": read "
                + merged.stream().limit(3).collect(joining(", "))
                + (merged.size() > 3 ? ", and more like them" : ""));
  }
}
