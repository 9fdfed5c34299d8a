package dev.backprop.runtime.internal.table;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.LabelMatcher;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A number for each row, which is the same for rows that are alike in some columns, in any order of
 * those.
 */
public final class RowDigests {
  private final List<Rows> sources;

  /** For each source, where its tables have each column. */
  private final List<Map<Column, Integer>> layouts;

  private final long[] values;
  private final int[] firstAlike;

  /** The rows of each source in turn. Its layout lists its tables' columns. */
  public RowDigests(List<Rows> sources, List<List<Column>> layouts, List<Column> columns) {
    this(
        layouts.stream().map(RowDigests::positions).toList(),
        columns,
        sources.toArray(Rows[]::new));
  }

  private RowDigests(List<Map<Column, Integer>> layouts, List<Column> columns, Rows... sources) {
    this.sources = List.of(sources);
    this.layouts = layouts;

    values = new long[this.sources.stream().mapToInt(Rows::size).sum()];
    for (Column column : columns) {
      long salt = Cells.nameKey(column.name()).hashCode();
      long[] cells = cells(column);
      for (int row = 0; row < cells.length; row++) {
        values[row] += Seeds.mix(Seeds.mix(cells[row]) + salt);
      }
    }
    firstAlike = firstAlike(values);
  }

  private static Map<Column, Integer> positions(List<Column> layout) {
    Map<Column, Integer> positions = new HashMap<>();
    for (int position = 0; position < layout.size(); position++) {
      positions.putIfAbsent(layout.get(position), position);
    }
    return positions;
  }

  /** The same rows, by other columns. */
  public RowDigests of(List<Column> columns) {
    return new RowDigests(layouts, columns, sources.toArray(Rows[]::new));
  }

  /** For each row, a number's bits, or a hash that the spellings of a label share. */
  public long[] cells(Column column) {
    long[] cells = new long[values.length];
    int next = 0;
    for (int source = 0; source < sources.size(); source++) {
      int position = requireNonNull(layouts.get(source).get(column));
      Map<String, Long> hashes = new HashMap<>();
      for (Rows.Part part : sources.get(source).parts()) {
        if (column.isText()) {
          for (String text : new Rows(List.of(part)).texts(position).toList()) {
            cells[next++] = hashes.computeIfAbsent(text, RowDigests::hash);
          }
        } else {
          for (double number : part.numbers(position)) {
            cells[next++] = Double.doubleToLongBits(number + 0.0);
          }
        }
      }
    }
    return cells;
  }

  private static long hash(String label) {
    return LabelMatcher.key(label)
        .chars()
        .asLongStream()
        .reduce(0, (hash, next) -> Seeds.mix(hash + next));
  }

  /** For each number, the position of the first that equals it. */
  public static int[] firstAlike(long[] numbers) {
    int[] slots =
        new int[2 * Integer.highestOneBit(Math.max(1, numbers.length + numbers.length / 4))];
    int[] first = new int[numbers.length];
    for (int row = 0; row < numbers.length; row++) {
      int slot = (int) Seeds.mix(numbers[row]) & (slots.length - 1);
      while (slots[slot] > 0 && numbers[slots[slot] - 1] != numbers[row]) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = slots[slot] == 0 ? row + 1 : slots[slot];
      first[row] = slots[slot] - 1;
    }
    return first;
  }

  public long valueOf(int row) {
    return values[row];
  }

  public int size() {
    return values.length;
  }

  /** The first row that is like this one, which may be itself. */
  public int firstLike(int row) {
    return firstAlike[row];
  }

  /** The digests, made to differ between rows that are alike by how many came before. */
  long[] distinct() {
    int[] before = new int[values.length];
    long[] distinct = new long[values.length];
    for (int row = 0; row < distinct.length; row++) {
      distinct[row] = values[row] + before[firstAlike[row]]++;
    }
    return distinct;
  }
}
