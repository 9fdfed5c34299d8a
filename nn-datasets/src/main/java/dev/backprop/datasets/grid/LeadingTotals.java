package dev.backprop.datasets.grid;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds totals that stand above the rows that they sum, as in a pivot table. */
final class LeadingTotals {
  /** No longer table is held to be read upwards. */
  private static final int MAX_ROWS = 100_000;

  /** A smaller whole number is too often the sum of the next few by chance. */
  private static final double LEAST_WHOLE = 100;

  private final Survey survey;
  private final int[] columns;
  private final List<ValueReader> readers;

  private LeadingTotals(Survey survey) {
    this.survey = survey;
    columns = survey.numberColumns();
    readers =
        IntStream.of(columns)
            .mapToObj(position -> new ValueReader(survey, position, Column.Type.NUMBER))
            .toList();
  }

  /** Their lines. There are none unless the first row is one, which most files deny at once. */
  static Set<Long> lines(Survey survey) {
    LeadingTotals finder = new LeadingTotals(survey);
    return finder.startsWithSum() ? finder.readingUpwards() : Set.of();
  }

  private ParsedRow parse(Row row) {
    double[] numbers = ParsedRow.empty(0, survey.header().names().size()).numbers();
    for (int index = 0; index < columns.length; index++) {
      try {
        numbers[columns[index]] = readers.get(index).read(row);
      } catch (InputException e) {
        // The read that gives the data reports it.
      }
    }
    return new ParsedRow(row, numbers, Map.of());
  }

  private boolean startsWithSum() {
    // By position, what is left of the first row's number after the rows so far.
    Map<Integer, Double> left = new HashMap<>();
    int[] rows = {0};
    boolean[] found = {false};
    survey.eachRow(row -> {
      double[] numbers = parse(row).numbers();
      if (rows[0]++ == 0) {
        IntStream.of(columns)
            .filter(column ->
                numbers[column] > (numbers[column] == Math.rint(numbers[column]) ? LEAST_WHOLE : 0))
            .forEach(column -> left.put(column, numbers[column]));
      } else {
        left.replaceAll(
            (column, rest) -> Double.isNaN(numbers[column]) ? rest : rest - numbers[column]);
        found[0] = rows[0] > 2 && left.values().stream().anyMatch(rest -> Math.abs(rest) < 1e-6);
        left.values().removeIf(rest -> rest < 1e-6);
      }
      return !found[0] && !left.isEmpty() && rows[0] < MAX_ROWS;
    });
    return found[0];
  }

  private Set<Long> readingUpwards() {
    Deque<ParsedRow> rows = new ArrayDeque<>();
    survey.eachRow(row -> {
      rows.push(parse(row).copy());
      return rows.size() < MAX_ROWS;
    });
    while (rows.size() > 1
        && (Totals.isNamed(rows.element().row()) || !rows.element().hasNumber())) {
      rows.pop();
    }
    Totals totals = new Totals(survey, columns);
    Set<Long> lines = new HashSet<>();
    for (ParsedRow row : rows) {
      Certainty verdict = totals.judge(row);
      if (verdict == Certainty.YES
          || (verdict == Certainty.IF_LAST
              && !lines.isEmpty()
              && row.row().line() == rows.getLast().row().line())) {
        lines.add(row.row().line());
        totals.endBlock();
      } else {
        totals.add(row);
      }
    }
    return lines.contains(rows.getLast().row().line()) ? lines : Set.of();
  }
}
