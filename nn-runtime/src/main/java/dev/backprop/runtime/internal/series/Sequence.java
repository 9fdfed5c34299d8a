package dev.backprop.runtime.internal.series;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.inference.TimeColumns;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values of a series at even times. A time that was skipped has a row of missing values. */
public final class Sequence {
  /** How far a time may lie from its place, in steps, since times are often rounded. */
  private static final double TOLERANCE = 0.1;

  /** The most rows that skipped times may make of each row given. */
  private static final int MAX_GROWTH = 20;

  private final Timeline timeline;
  private final double start;

  /** As [row][column], with NaN for a missing value. */
  private final double[][] observed;

  /** The same, with each missing value taken from the row before, where there is one. */
  private final double[][] filled;

  /** For each row of the file, its row here. */
  private final int[] given;

  @SuppressWarnings("ReferenceEquality") // A row is shared until it needs filling.
  Sequence(Timeline timeline, double start, double[][] observed, int[] given) {
    this.timeline = timeline;
    this.start = start;
    this.observed = observed;
    this.given = given;
    filled = observed.clone();
    for (int row = 1; row < filled.length; row++) {
      for (int column = 0; column < filled[row].length; column++) {
        if (Double.isNaN(filled[row][column])) {
          filled[row] = filled[row] == observed[row] ? observed[row].clone() : filled[row];
          filled[row][column] = filled[row - 1][column];
        }
      }
    }
  }

  /** Reads a series, and finds its timeline. */
  public static Sequence read(Dataset data, List<Column> time, List<String> columns) {
    Rows rows = rows(data, time, columns);
    if (time.isEmpty()) {
      return onTimeline(rows, Timeline.ofNumbers(time), columns.size(), 0);
    }
    double[] times = Times.read(rows, time);
    boolean plain = time.size() == 1 && time.get(0).type() == Column.Type.NUMBER;
    double[] compact = plain ? Times.compactDates(times) : new double[0];
    Timeline units =
        plain && compact.length == 0
            ? Timeline.ofNumbers(time)
            : Timeline.ofDates(
                time,
                plain ? compact : times,
                time.size() > 1 ? "" : TimeColumns.firstCell(Columns.of(data), time.get(0)));
    times = plain && compact.length > 0 ? compact : times;
    return onTimeline(
        rows,
        units.withStep(step(DoubleStream.of(times).map(units::position).sorted().toArray(), units)),
        columns.size(),
        0);
  }

  /** Reads more of a series whose timeline is known. */
  public static Sequence read(Dataset data, Timeline timeline, List<String> columns) {
    return onTimeline(rows(data, timeline.columns(), columns), timeline, columns.size(), 0);
  }

  static List<Column> columns(List<Column> time, List<String> values) {
    return Stream.concat(
            time.stream(), values.stream().map(name -> new Column(name, Column.Type.NUMBER)))
        .toList();
  }

  private static Rows rows(Dataset data, List<Column> time, List<String> columns) {
    try (Stream<Table> tables = Columns.of(data).read(columns(time, columns))) {
      Rows rows = new Rows(tables.map(Rows.Part::of).toList());
      if (rows.size() == 0) {
        throw new InputException(data.label() + ": it has no rows of data");
      }
      return rows;
    }
  }

  /** A short and common difference, made exact by all the others. */
  private static double step(double[] positions, Timeline units) {
    double[] gaps =
        IntStream.range(1, positions.length)
            .mapToDouble(row -> positions[row] - positions[row - 1])
            .filter(gap -> gap > 0)
            .sorted()
            .toArray();
    if (gaps.length == 0) {
      return 1;
    }
    double rough = gaps[gaps.length / 5];
    double step =
        DoubleStream.of(gaps)
            .filter(gap -> Math.abs(gap / rough - 1) < TOLERANCE)
            .average()
            .orElseThrow();
    return units.unit() == Timeline.Unit.DAYS
        ? Math.max(1, Math.rint(step * Timeline.SECONDS_A_DAY * 1000))
            / (Timeline.SECONDS_A_DAY * 1000)
        : new BigDecimal(step).round(new MathContext(12)).doubleValue();
  }

  /**
   * From rows, in any order, that start with the time and then have {@code width} values.
   *
   * @param leastRows fewer rows may skip as many times as this many
   */
  static Sequence onTimeline(Rows rows, Timeline timeline, int width, int leastRows) {
    int first = timeline.columns().size();
    double[] inFile =
        first == 0
            ? IntStream.range(0, rows.size()).asDoubleStream().toArray()
            : DoubleStream.of(Times.read(rows, timeline)).map(timeline::position).toArray();
    int[] order = Times.order(inFile);
    double[] positions = IntStream.of(order).mapToDouble(row -> inFile[row]).toArray();
    for (int row = 1; row < positions.length; row++) {
      if (positions[row] == positions[row - 1]) {
        throw new InputException(
            rows.place(order[row])
                + ": its time, in "
                + Suggestions.listed(timeline.columns().stream().map(Column::name).toList())
                + ", repeats that of "
                + rows.place(order[row - 1])
                + "; give one row for each time, or name other columns under series.time");
      }
    }
    int[] places = new int[positions.length];
    int[] given = new int[positions.length];
    for (int row = 1; row < given.length; row++) {
      double steps = (positions[row] - positions[row - 1]) / timeline.step();
      if (Math.abs(steps - Math.rint(steps)) > TOLERANCE || steps < 0.5) {
        throw new InputException(
            String.format(
                Locale.ROOT,
                "%s: its time comes %.2f steps after the row before; a series needs even steps, so"
                    + " resample it, or take the rows as they come with series.time: []",
                rows.place(order[row]),
                steps));
      }
      if (places[row - 1] + steps > (double) MAX_GROWTH * Math.max(leastRows, given.length)) {
        throw new InputException(
            rows.place(order[row])
                + ": so many times are skipped by here that nearly all values would be missing;"
                + " correct its time, or split the series");
      }
      places[row] = places[row - 1] + (int) Math.rint(steps);
      given[order[row]] = places[row];
    }

    double[][] observed = missing(places[places.length - 1] + 1, width);
    for (int column = 0; column < width; column++) {
      double[] values = rows.numbers(first + column).toArray();
      for (int row = 0; row < given.length; row++) {
        observed[given[row]][column] = values[row];
      }
    }
    // Counting back from the end keeps the times that follow it exact.
    return new Sequence(
        timeline,
        positions[positions.length - 1] - (observed.length - 1) * timeline.step(),
        observed,
        given);
  }

  private static double[][] missing(int rows, int width) {
    double[][] values = new double[rows][width];
    Stream.of(values).forEach(row -> Arrays.fill(row, Double.NaN));
    return values;
  }

  /** How many steps after this one's end another starts: 1 if at once, or if there are no times. */
  double stepsUntil(Sequence next) {
    return timeline.columns().isEmpty() ? 1 : Math.rint((next.start - end()) / timeline.step());
  }

  /** Whether another's times follow this one's end, with no great gap. */
  public boolean isContinuedBy(Sequence next) {
    return stepsUntil(next) >= 1 && stepsUntil(next) <= (double) MAX_GROWTH * next.size();
  }

  /** This and one that continues it. The rows that count as given are the other's. */
  public Sequence then(Sequence next) {
    int offset = size() + (int) stepsUntil(next) - 1;
    double[][] both =
        Stream.of(observed, missing(offset - size(), width()), next.observed)
            .flatMap(Stream::of)
            .toArray(double[][]::new);
    return new Sequence(
        timeline,
        timeline.columns().isEmpty() ? start : next.start - offset * timeline.step(),
        both,
        IntStream.of(next.given).map(row -> row + offset).toArray());
  }

  /** This and one whose first row is this one's last. The other's later rows count as given. */
  Sequence overlappedBy(Sequence next) {
    return new Sequence(
        timeline,
        start,
        Stream.concat(Stream.of(observed), Stream.of(next.observed).skip(1))
            .toArray(double[][]::new),
        IntStream.of(next.given).skip(1).map(row -> row + size() - 1).toArray());
  }

  /** Up to this many of the last rows, with their gaps filled. */
  Sequence lastFilled(int count) {
    int from = Math.max(0, size() - count);
    return new Sequence(
        timeline,
        start + from * timeline.step(),
        Arrays.copyOfRange(filled, from, size()),
        new int[0]);
  }

  public Sequence rows(int from, int to) {
    return new Sequence(
        timeline,
        start + from * timeline.step(),
        Arrays.copyOfRange(observed, from, to),
        new int[0]);
  }

  /** The rows up to the last in which one of the first columns has a value. */
  int known(int targets) {
    int rows = size();
    while (rows > 0 && Arrays.stream(observed[rows - 1], 0, targets).allMatch(Double::isNaN)) {
      rows--;
    }
    return rows;
  }

  /**
   * What a forecast needs: a window of the last known rows, without gaps, and any empty ones after.
   */
  public Sequence tail(Window window) {
    int known = known(window.targets());
    int from = known - window.span();
    double[][] rows = Arrays.copyOfRange(observed, from, size());
    System.arraycopy(filled, from, rows, 0, window.span());
    return new Sequence(timeline, start + from * timeline.step(), rows, new int[0]);
  }

  public Timeline timeline() {
    return timeline;
  }

  /** The position of the last row. */
  double end() {
    return start + (size() - 1) * timeline.step();
  }

  public int size() {
    return observed.length;
  }

  int width() {
    return observed[0].length;
  }

  /** How many rows the file had. */
  public int givenRows() {
    return given.length;
  }

  /** Whether the file had its rows in another order than that of time. */
  public boolean wasReordered() {
    return IntStream.range(1, given.length).anyMatch(row -> given[row] < given[row - 1]);
  }

  /**
   * How many of these rows lie no later than the end of another series' tail. It is known by its
   * values, and if there are times, by those too. None do if this is another series, or starts
   * later.
   */
  public int rowsUpTo(Sequence tail) {
    int known = tail.known(tail.width());
    boolean timed = !timeline.columns().isEmpty() && !tail.timeline.columns().isEmpty();
    double endsAt =
        Math.rint((tail.start + (known - 1) * tail.timeline.step() - start) / timeline.step());
    if (timed && endsAt >= size()) {
      return size();
    }
    return IntStream.iterate(size() - 1, row -> row >= 0, row -> row - 1)
        .filter(row ->
            (!timed || row == endsAt)
                && IntStream.rangeClosed(0, Math.min(row, known - 1))
                    .allMatch(
                        back -> Arrays.equals(filled[row - back], tail.filled[known - 1 - back])))
        .map(row -> row + 1)
        .findFirst()
        .orElse(0);
  }

  /** The row here of one of the file's. */
  public int rowOf(int rowOfFile) {
    return given[rowOfFile];
  }

  public double observed(int row, int column) {
    return observed[row][column];
  }

  public double filled(int row, int column) {
    return filled[row][column];
  }

  /** The first row by which every column has had a value; the size if there is none. */
  public int firstWhole() {
    return IntStream.range(0, size())
        .filter(row -> DoubleStream.of(filled[row]).noneMatch(Double::isNaN))
        .findFirst()
        .orElse(size());
  }

  /** A column's values that are not missing, in some rows. */
  public DoubleStream values(int column, int from, int to) {
    return IntStream.range(from, to)
        .mapToDouble(row -> observed[row][column])
        .filter(value -> !Double.isNaN(value));
  }
}
