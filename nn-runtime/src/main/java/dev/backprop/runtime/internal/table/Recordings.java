package dev.backprop.runtime.internal.table;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.LabelMatcher;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Long recordings, with a sample of each channel in a row, as a dataset with a window in a row. A
 * channel x becomes the columns x[1], x[2] and so on. Every other column, and each channel under
 * its own name, gives its value at the window's end.
 */
public final class Recordings extends ForwardingDataset {
  /** The column that numbers the recordings, where the data has none. */
  public static final String NUMBERED = "(recording)";

  private static final Pattern SAMPLE = Pattern.compile("(?s)(.*)\\[(\\d{1,9})]");

  private final int length;
  private final int hop;
  private final List<String> dividers;
  private final Optional<String> recording;

  /**
   * Cuts windows, none of which spans a change in the recording column.
   *
   * @param dividers other columns whose changes no window spans, where the data has them
   */
  public Recordings(
      Dataset data,
      int length,
      Optional<Integer> hop,
      Optional<String> recording,
      List<String> dividers) {
    super(data);
    this.length = length;
    this.hop = hop.orElse(length / 2);
    this.recording = recording;
    this.dividers = dividers;
  }

  /** The name of a channel's sample, counted from 1. */
  private static String sample(String channel, int number) {
    return channel + "[" + number + "]";
  }

  /** The channel of a column that holds a sample. */
  public static Optional<String> channelOf(String column) {
    Matcher sample = SAMPLE.matcher(column);
    return sample.matches() ? Optional.of(sample.group(1)) : Optional.empty();
  }

  @Override
  public Schema schema() {
    List<Column> columns = new ArrayList<>(data.schema().columns());
    if ((long) columns.size() * (length + 1) >= Schema.MAX_COLUMNS) {
      throw new InputException(
          label()
              + ": windows of "
              + length
              + " over "
              + columns.size()
              + " columns pass the limit of "
              + Schema.MAX_COLUMNS
              + " samples; shorten signals.window");
    }
    for (Column channel : data.schema().columns()) {
      if (channel.type() == Column.Type.NUMBER) {
        IntStream.rangeClosed(1, length)
            .forEach(number ->
                columns.add(new Column(sample(channel.name(), number), Column.Type.NUMBER)));
      }
    }
    columns.add(new Column(NUMBERED, Column.Type.TEXT));
    return Schema.of(columns);
  }

  @Override
  public Stream<Table> read(List<Column> wanted) {
    Columns own = Columns.of(data);
    List<Column> marks =
        Stream.concat(recording.stream(), dividers.stream())
            .flatMap(name -> own.find(name).stream())
            .map(column -> new Column(column.name(), Column.Type.TEXT))
            .toList();
    List<Column> sources =
        Stream.concat(
                marks.stream(),
                wanted.stream()
                    .filter(column -> !column.name().equals(NUMBERED))
                    .map(column -> sourceOf(own, column)))
            .distinct()
            .toList();
    Pass pass = new Pass(own, wanted, sources, marks.size());
    return Stream.concat(
        own.read(sources).map(pass::next).filter(windows -> windows.rows() > 0),
        Stream.of(pass).flatMap(Pass::end));
  }

  private static Column sourceOf(Columns own, Column column) {
    return own.find(column.name()).isPresent()
        ? column
        : new Column(SAMPLE.matcher(column.name()).replaceFirst("$1"), column.type());
  }

  /** Cuts each batch, with the rows before it that a window can still reach. */
  private final class Pass {
    private final List<Column> wanted;
    private final int[] sourceOf;
    private final int[] rowsBack;
    private final String[] marks;
    private Rows before = new Rows(List.of());

    /** The number of the stretch in which no mark changes, and its rows so far. */
    private int stretch = -1;

    private long run;
    private boolean anyWindow;

    /** The first few sources are the marks. */
    Pass(Columns own, List<Column> wanted, List<Column> sources, int marks) {
      this.wanted = wanted;
      this.marks = new String[marks];
      sourceOf =
          wanted.stream().mapToInt(column -> sources.indexOf(sourceOf(own, column))).toArray();
      rowsBack =
          wanted.stream()
              .mapToInt(column ->
                  sourceOf(own, column).equals(column)
                      ? 0
                      : length - Integer.parseInt(SAMPLE.matcher(column.name()).replaceFirst("$2")))
              .toArray();
    }

    Table next(Table batch) {
      int first = before.size();
      List<Integer> ends = new ArrayList<>();
      List<String> stretches = new ArrayList<>();
      for (int row = 0; row < batch.rows(); row++) {
        if (changesAt(batch, row)) {
          stretch++;
          run = 0;
        }
        if (++run >= length && (run - length) % hop == 0) {
          ends.add(first + row);
          stretches.add(Integer.toString(stretch));
        }
      }
      Rows rows =
          new Rows(Stream.concat(before.parts().stream(), Stream.of(Rows.Part.of(batch))).toList());
      int reach = rows.size() - length;
      before =
          new Rows(
              rows.atPositions(row -> row > reach).parts().stream()
                  .filter(part -> part.size() > 0)
                  .toList());
      anyWindow |= !ends.isEmpty();
      return ends.isEmpty()
          ? Table.builder().build()
          : windows(rows, ends, stretches, batch.select(List.of()), first);
    }

    private boolean changesAt(Table batch, int row) {
      boolean changes = stretch < 0;
      for (int mark = 0; mark < marks.length; mark++) {
        String text = batch.text(mark, row);
        changes =
            changes
                || !(text.equals(marks[mark])
                    || LabelMatcher.key(text).equals(LabelMatcher.key(marks[mark])));
        marks[mark] = text;
      }
      return changes;
    }

    private Table windows(
        Rows rows, List<Integer> ends, List<String> stretches, Table places, int first) {
      Map<Integer, double[]> numbers = new HashMap<>();
      Table.Builder table =
          Table.builder().places(window -> places.place(ends.get(window) - first));
      for (int index = 0; index < wanted.size(); index++) {
        Column column = wanted.get(index);
        int back = rowsBack[index];
        if (column.name().equals(NUMBERED)) {
          table.text(NUMBERED, stretches.toArray(String[]::new));
        } else if (column.isText()) {
          List<String> cells = rows.texts(sourceOf[index]).toList();
          table.text(
              column.name(),
              ends.stream().map(end -> cells.get(end - back)).toArray(String[]::new));
        } else {
          double[] cells =
              numbers.computeIfAbsent(sourceOf[index], source -> rows.numbers(source).toArray());
          double[] samples = new double[ends.size()];
          Arrays.setAll(samples, window -> cells[ends.get(window) - back]);
          Tables.addNumbers(table, column, samples);
        }
      }
      return table.build();
    }

    Stream<Table> end() {
      if (!anyWindow) {
        throw new InputException(
            label()
                + ": no recording has the "
                + length
                + " rows in a run that a window needs; keep each recording's rows together, or"
                + " shorten signals.window");
      }
      return Stream.empty();
    }
  }
}
