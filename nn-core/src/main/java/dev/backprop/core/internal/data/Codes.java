package dev.backprop.core.internal.data;

import dev.backprop.api.Cells;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells a code such as NA, for North America, from a missing value. */
public final class Codes {
  private Codes() {}

  /**
   * Those of a column's cells that look missing, but are capitals of the same length as all its
   * labels.
   */
  public static Set<String> thatLookMissing(Set<String> cells) {
    Map<Boolean, List<String>> byMissing =
        cells.stream().map(Cells::strip).collect(Collectors.partitioningBy(Cells::isMissing));
    List<String> labels = byMissing.getOrDefault(false, List.of());
    return byMissing.getOrDefault(true, List.of()).stream()
        .filter(word ->
            isCapitals(word)
                && !labels.isEmpty()
                && labels.stream()
                    .allMatch(label -> label.length() == word.length() && isCapitals(label)))
        .collect(Collectors.toSet());
  }

  private static boolean isCapitals(String text) {
    return !text.isEmpty() && text.chars().allMatch(Character::isUpperCase);
  }
}
