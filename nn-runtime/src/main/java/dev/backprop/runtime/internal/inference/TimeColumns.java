package dev.backprop.runtime.internal.inference;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.text.Profile;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Rows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns that hold the time of a series. */
public final class TimeColumns {
  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)t|n|(date|time|timestamp|year|step|index|idx|id|period|sample|epoch)(["
              + " _(].*)?|unnamed.*");

  /** These count the rows only if they rise, and may otherwise be measurements. */
  private static final Pattern PERHAPS =
      Pattern.compile(
          "(?i)t|n|k|i|(time|period|day|week|month|hour|minute|second|sample)s?([ _(].*)?");

  private static final Pattern TIME_WITH_POINT = Pattern.compile("\\d\\d?\\.\\d\\d\\.\\d\\d");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,15}");

  private static final Pattern OF_TIME =
      Pattern.compile("(?i)t|(time|period|year|month|week|day|hour|minute|second)s?([ _(].*)?");

  /** Such as days_left, whose fall says nothing of the order of the rows. */
  private static final Pattern QUALIFIED = Pattern.compile("\\p{L}+s[ _]\\p{L}{2}.*");

  private TimeColumns() {}

  /** Whether a column is named for a unit of time. */
  public static boolean namesATime(String name) {
    return OF_TIME.matcher(name).matches();
  }

  /**
   * A date, with any time of day after it; a year and a month; or a number that counts the rows.
   */
  public static List<Column> find(Columns columns, Set<Column> taken, String label) {
    List<Column> free = columns.all().stream().filter(column -> !taken.contains(column)).toList();
    Optional<Column> date =
        free.stream().filter(column -> column.type() == Column.Type.DATE).findFirst();
    if (date.isPresent()) {
      return Stream.concat(
              date.stream(),
              free.stream()
                  .filter(column -> column.isText() && isTimeOfDay(firstCell(columns, column)))
                  .limit(1))
          .toList();
    }
    List<Column> calendar =
        Stream.of("year", "month", "day")
            .flatMap(name -> columns.find(name).stream())
            .filter(free::contains)
            .filter(column ->
                !column.isText()
                    || Profile.kindOf(firstCell(columns, column) + " 2000") == Profile.Kind.DATE)
            .toList();
    if (calendar.size() > 1 && Cells.nameKey(calendar.get(1).name()).equals("month")) {
      return calendar;
    }
    List<Column> numbers =
        free.stream().filter(column -> column.type() == Column.Type.NUMBER).toList();
    boolean another = numbers.size() > 1 || !taken.isEmpty();
    List<Column> found =
        numbers.stream()
            .filter(column -> another && counts(columns, column, column.equals(free.get(0))))
            .limit(1)
            .toList();
    if (found.isEmpty()) {
      free.stream()
          .filter(Column::isText)
          .forEach(column -> requireNotFalling(columns, column, label));
    }
    return found;
  }

  private static boolean isTimeOfDay(String cell) {
    return Profile.kindOf(cell) == Profile.Kind.CLOCK || TIME_WITH_POINT.matcher(cell).matches();
  }

  /** As it was written; empty if there are no rows. */
  public static String firstCell(Columns columns, Column column) {
    try (Stream<Table> tables =
        columns.read(List.of(new Column(column.name(), Column.Type.TEXT)))) {
      return tables
          .filter(table -> table.rows() > 0)
          .map(table -> table.text(0, 0))
          .findFirst()
          .orElse("");
    }
  }

  private static Rows read(Columns columns, Column column) {
    try (Stream<Table> tables = columns.read(List.of(column))) {
      return new Rows(tables.map(Rows.Part::of).toList());
    }
  }

  /**
   * A telling name needs most rows to run one way. Any other needs even steps, and the first place
   * or the size of a Unix time or of a date such as 20260331.
   */
  private static boolean counts(Columns columns, Column column, boolean first) {
    boolean named =
        NAMED.matcher(column.name()).matches() || PERHAPS.matcher(column.name()).matches();
    boolean stamped =
        firstCell(columns, column)
            .matches("[1-3]\\d{9}(\\d{3}){0,3}(\\.\\d+)?|(19|20)\\d\\d((0\\d|1[0-2])([0-3]\\d)?)?");
    if (!named && !first && !stamped) {
      return false;
    }
    double[] values = read(columns, column).numbers(0).toArray();
    double[] steps =
        IntStream.range(1, values.length)
            .mapToDouble(row -> values[row] - values[row - 1])
            .sorted()
            .toArray();
    if (steps.length == 0) {
      return named;
    }
    if (steps[steps.length - 1] < 0 && !stamped && QUALIFIED.matcher(column.name()).matches()) {
      throw new InputException(
          "column "
              + Cells.quote(column.name())
              + " counts down, which may or may not mean that the newest row comes first; if it"
              + " does, name the column under series.time, and if not, give series.time: []");
    }
    if (!named) {
      double usual = steps[steps.length / 2];
      long even =
          DoubleStream.of(steps)
              .filter(step -> Math.abs(step / usual - 1) < (stamped ? 0.1 : 1e-6))
              .count();
      return DoubleStream.of(steps).allMatch(step -> step * usual > 0)
          && even >= (stamped ? 0.6 : 0.9) * steps.length;
    }
    // Times that are out of order must be found too, so that they are put in order.
    boolean sure =
        !PERHAPS.matcher(column.name()).matches() || column.name().equalsIgnoreCase("time");
    return sure
        || DoubleStream.of(steps).filter(step -> step >= 0).count() >= 0.9 * steps.length
        || DoubleStream.of(steps).allMatch(step -> step < 0);
  }

  /**
   * Text that counts down is most likely a time in a spelling that is not known, with the newest
   * first.
   */
  private static void requireNotFalling(Columns columns, Column column, String label) {
    List<long[]> numbers =
        read(columns, column)
            .texts(0)
            .map(cell ->
                NUMBER
                    .matcher(cell)
                    .results()
                    .map(MatchResult::group)
                    .sorted(Comparator.comparing(digits -> digits.length() != 4))
                    .mapToLong(Long::parseLong)
                    .toArray())
            .toList();
    IntFunction<Long> count =
        sign ->
            IntStream.range(1, numbers.size())
                .filter(row ->
                    Integer.signum(Arrays.compare(numbers.get(row), numbers.get(row - 1))) == sign)
                .count();
    if (numbers.stream().allMatch(each -> each.length > 0)
        && count.apply(-1) > 2 + 4 * count.apply(1)) {
      throw new InputException(
          label
              + ", column "
              + Cells.quote(column.name())
              + ": it counts down from "
              + Cells.quote(firstCell(columns, column))
              + ", so the newest row seems to come first, but it is not a date; write it like"
              + " 2026-03-31, or take the rows as they come with series.time: []");
    }
  }
}
