package dev.backprop.core.internal.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.LabelMatcher;
import dev.backprop.runtime.internal.table.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How often each label of a column occurs, with its spellings taken together. */
public final class LabelCounts {
  /** A label under its commonest spelling. */
  public record Label(String text, long count) {}

  private final List<Label> labels = new ArrayList<>();
  private final List<String> merged = new ArrayList<>();

  /** What the spellings of a label share. A declared label shares its exact text with no other. */
  private record Key(String folded, String exact) {}

  /** Declared labels stay as they are written, even if they look missing or like each other. */
  public LabelCounts(Stream<String> cells, Set<String> declared) {
    this(cells.collect(Collectors.groupingBy(cell -> cell, Collectors.counting())), declared);
  }

  /** From the count of each cell as it was written. */
  public LabelCounts(Map<String, Long> counts, Set<String> declared) {
    Set<String> codes = Codes.thatLookMissing(counts.keySet());
    Map<Key, List<Label>> byKey = new HashMap<>();
    counts.forEach((cell, count) -> {
      String text = Cells.strip(cell);
      String folded = LabelMatcher.key(text);
      Key key =
          !text.isEmpty() && (declared.contains(text) || codes.contains(text))
              ? new Key(folded.isEmpty() ? text.toLowerCase(Locale.ROOT) : folded, text)
              : new Key(folded, "");
      byKey.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Label(text, count));
    });
    boolean numeric =
        byKey.keySet().stream()
            .map(Key::folded)
            .allMatch(key -> key.isEmpty() || LabelMatcher.isNumber(key));
    Comparator<Key> byValue =
        Comparator.comparingDouble(
            key -> numeric && !key.folded().isEmpty() ? Double.parseDouble(key.folded()) : 0);
    for (Key shared :
        byKey.keySet().stream()
            .sorted(byValue.thenComparing(Key::folded).thenComparing(Key::exact))
            .toList()) {
      String key = shared.folded();
      List<Label> spellings = requireNonNull(byKey.get(shared));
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

  public Labels distinct() {
    return new Labels(labels.stream().map(Label::text).toList());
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

  /** With no more labels than this, even one that occurs once keeps its own input. */
  public static final int FEW_LABELS = 32;
}
