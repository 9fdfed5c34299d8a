package dev.backprop.export;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.LabelMatcher;
import dev.backprop.api.ModelGraph;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A way to write a label, for a format that looks text up in a table. The model's own matcher says
 * what each stands for.
 *
 * @param code the label's position; {@link LabelMatcher#UNKNOWN} for a missing value that has none
 * @param anyCase whether it stands for that in any letter case
 * @param anyZeros whether it is a number that stands for that with any leading or trailing zeros
 */
record Spelling(String text, int code, boolean anyCase, boolean anyZeros) {
  static List<Spelling> of(ModelGraph.Input input) {
    LabelMatcher matcher = input.matcher();
    Map<String, Set<Integer>> byCase = codes(input, text -> text.toLowerCase(Locale.ROOT));
    Map<String, Set<Integer>> byValue = codes(input, Spelling::withoutZeros);
    return input
        .spellings()
        .filter(text -> !matcher.isUnseen(text))
        .map(text ->
            new Spelling(
                text,
                matcher.indexOf(text),
                requireNonNull(byCase.get(text.toLowerCase(Locale.ROOT))).size() == 1,
                LabelMatcher.isNumber(text)
                    && text.equals(withoutZeros(text))
                    && requireNonNull(byValue.get(text)).size() == 1))
        .toList();
  }

  private static Map<String, Set<Integer>> codes(
      ModelGraph.Input input, UnaryOperator<String> fold) {
    return input
        .spellings()
        .collect(
            Collectors.groupingBy(
                fold, Collectors.mapping(input.matcher()::indexOf, Collectors.toSet())));
  }

  private static String withoutZeros(String text) {
    return LabelMatcher.isNumber(text)
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }
}
