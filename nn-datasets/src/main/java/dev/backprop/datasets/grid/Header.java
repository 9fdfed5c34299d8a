package dev.backprop.datasets.grid;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.text.Profile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a file's table starts, and what its columns are called.
 *
 * @param firstLine the line of the first row of data
 * @param names one for each cell of a row; empty where the header gives none
 * @param present false if the file has no header, and the names were made up
 */
record Header(long firstLine, List<String> names, boolean present) {
  private static final int SAMPLED_ROWS = 200;
  private static final int MAX_TITLE_ROWS = 30;

  private record Line(long line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    boolean isAllWords() {
      return cells.stream().noneMatch(Header::isValue);
    }
  }

  /** The known names are those of a model's columns. A row that holds them is the header. */
  static Header find(Grid grid, Optional<Boolean> stated, Set<String> known) {
    List<Line> rows = new ArrayList<>();
    try (Grid.Cursor records = grid.open(1)) {
      long cells = 0;
      for (Row record;
          rows.size() < SAMPLED_ROWS
              && (cells < 100_000 || rows.size() < 5)
              && (record = records.nextFilled()) != null; ) {
        rows.add(new Line(record.line(), record.texts()));
        cells += record.size();
      }
    } catch (InputException e) {
      // The read itself meets the fault, once it has given the rows before it.
      if (rows.size() < 2) {
        throw e;
      }
    }
    if (rows.isEmpty()) {
      throw new InputException(
          grid.name() + ": the file is empty; it needs a header and rows of data");
    }
    Set<String> keys = known.stream().map(Cells::nameKey).collect(Collectors.toSet());
    Optional<Line> naming =
        rows.stream()
            .limit(keys.isEmpty() || !stated.orElse(true) ? 0 : MAX_TITLE_ROWS)
            .filter(row ->
                2 * row.cells().stream().map(Cells::nameKey).filter(keys::contains).count()
                    > keys.size())
            .findFirst();
    if (naming.isPresent()) {
      return of(grid, naming.get());
    }
    int width = commonestSize(rows);
    while (rows.size() > 1 && isTitle(rows, width)) {
      rows.remove(0);
    }
    Line first = rows.get(0);
    if (!stated.orElseGet(() -> namesColumns(first, rows.subList(1, rows.size())))) {
      return new Header(
          first.line(),
          IntStream.rangeClosed(1, first.cells().size()).mapToObj(n -> "column" + n).toList(),
          false);
    }
    return of(grid, first);
  }

  private static Header of(Grid grid, Line names) {
    requireDistinct(grid, names);
    return new Header(names.line() + 1, names.cells(), true);
  }

  /** The larger size wins a tie, since titles are short. */
  private static int commonestSize(List<Line> rows) {
    Map<Integer, Integer> counts = new HashMap<>();
    rows.subList(rows.size() / 2, rows.size())
        .forEach(row -> counts.merge(row.cells().size(), 1, Integer::sum));
    return Collections.max(
            counts.entrySet(),
            Map.Entry.<Integer, Integer>comparingByValue()
                .thenComparing(Map.Entry.comparingByKey()))
        .getKey();
  }

  /** Whether the first row is a title, a note or a row of group names above the real header. */
  private static boolean isTitle(List<Line> rows, int width) {
    Line first = rows.get(0);
    if (first.filled() == 1 && width > 1 && first.cells().size() == 1) {
      return true;
    }
    for (int index = 1; index < Math.min(MAX_TITLE_ROWS, rows.size() - 1); index++) {
      Line later = rows.get(index);
      if (later.cells().size() == width
          && later.isAllWords()
          && later.filled() >= first.filled()
          && !first.isAllWords()
          && later.line() - rows.get(index - 1).line() > 1
          && !rows.get(index + 1).isAllWords()
          && 2 * index < rows.size()) {
        return true;
      }
      if (later.cells().size() == width && later.filled() > first.filled() && later.isAllWords()) {
        boolean setApart = later.line() - first.line() > index || first.cells().size() != width;
        // A row of units may come between.
        boolean valuesFollow =
            rows.stream().skip(index + 1L).limit(2).anyMatch(row -> !row.isAllWords());
        if (setApart
            || (valuesFollow && first.filled() < later.filled() - 1)
            || 2 * first.filled() < later.filled()
            || (valuesFollow && later.filled() == 2 && !first.cell(0).isEmpty())) {
          return true;
        }
      }
    }
    return first.filled() == 1 && rows.get(1).filled() > 2;
  }

  /** A first row is data only if it has numbers, and looks like the rest in every column. */
  private static boolean namesColumns(Line first, List<Line> rest) {
    if (first.cells().stream().allMatch(cell -> Profile.kindOf(cell) == Profile.Kind.WORD)
        || countsUp(first)
        || listsYears(first, rest)) {
      return true;
    }
    for (int column = 0; column < first.cells().size(); column++) {
      String top = first.cell(column);
      if (Cells.isMissingNumber(top)) {
        continue;
      }
      Profile.Kind kind = Profile.kindOf(top);
      int index = column;
      List<String> below =
          rest.stream()
              .map(row -> row.cell(index))
              .filter(cell -> !Cells.isMissingNumber(cell))
              .toList();
      List<Profile.Kind> kinds = below.stream().map(Profile::kindOf).toList();
      boolean aboveValues =
          2 * kinds.stream().filter(other -> other != kind && other != Profile.Kind.WORD).count()
              > below.size();
      boolean aboveOtherLabels =
          !isValue(top)
              && !kinds.contains(Profile.Kind.CLOCK)
              && !kinds.contains(Profile.Kind.NUMBER_WITH_UNIT)
              && !below.contains(top)
              && 2L * new HashSet<>(below).size() <= below.size();
      if (aboveValues || aboveOtherLabels) {
        return true;
      }
    }
    return false;
  }

  /** Whether a row's only values are years in turn, as those of the rows below are not. */
  private static boolean listsYears(Line first, List<Line> rest) {
    Predicate<Line> inTurn =
        row -> {
          List<String> values = row.cells().stream().filter(Header::isValue).toList();
          return values.size() > 2
              && values.stream().allMatch(cell -> cell.matches("(19|20)\\d\\d"))
              && IntStream.range(1, values.size())
                  .allMatch(index -> values.get(index).compareTo(values.get(index - 1)) > 0);
        };
    return inTurn.test(first) && !rest.isEmpty() && rest.stream().noneMatch(inTurn);
  }

  /** The names 0, 1, 2 that pandas gives to unnamed columns. */
  private static boolean countsUp(Line row) {
    int size = row.cells().size();
    return size > 2
        && IntStream.range(0, size)
            .allMatch(column -> row.cell(column).equals(Integer.toString(column)));
  }

  private static boolean isValue(String cell) {
    Profile.Kind kind = Profile.kindOf(cell);
    return kind == Profile.Kind.NUMBER || kind == Profile.Kind.DATE;
  }

  private static void requireDistinct(Grid grid, Line header) {
    Map<String, Integer> seen = new HashMap<>();
    for (int column = 0; column < header.cells().size(); column++) {
      String name = header.cell(column);
      Integer earlier = name.isEmpty() ? null : seen.putIfAbsent(name, column);
      if (earlier != null) {
        throw new InputException(
            String.format(
                Locale.ROOT,
                "%s, row %d: the headers of columns %d (%s) and %d (%s) clash; give each column its"
                    + " own name",
                grid.name(),
                header.line(),
                earlier + 1,
                Cells.quote(header.cell(earlier)),
                column + 1,
                Cells.quote(name)));
      }
    }
  }
}
