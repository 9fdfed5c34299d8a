package dev.backprop.runtime.internal.series;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.ForwardingDataset;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.table.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file as a model of a series reads it, batch by batch: for each row, its window and its targets.
 * Columns of text are those of the file's own row. A file that starts out of order is read whole.
 */
public final class Windows extends ForwardingDataset {
  /** A batch may hold one row, and may skip as many times as one of this many. */
  private static final int NOTIONAL_ROWS = 10_000;

  private final Forecaster forecaster;
  private final boolean everyRow;

  /**
   * With {@code everyRow}, a row that has too little before it is given too, with every number
   * missing.
   */
  public Windows(Forecaster forecaster, Dataset data, boolean everyRow) {
    super(data);
    this.forecaster = forecaster;
    this.everyRow = everyRow;
  }

  private List<String> ownNames() {
    Window window = forecaster.window();
    return Stream.concat(
            IntStream.range(0, window.inputs()).mapToObj(window::nameOf),
            window.columns().targets().stream())
        .toList();
  }

  @Override
  public Schema schema() {
    Set<String> own = ownNames().stream().map(Cells::nameKey).collect(Collectors.toSet());
    return Schema.of(
        Stream.concat(
                ownNames().stream().map(name -> new Column(name, Column.Type.NUMBER)),
                data.schema().columns().stream()
                    .filter(column -> !own.contains(Cells.nameKey(column.name()))))
            .toList());
  }

  @Override
  public Stream<Table> read(List<Column> wanted) {
    Pass pass = new Pass(wanted);
    Stream<Table> batches =
        Columns.of(data)
            .read(
                Stream.concat(pass.own.stream(), wanted.stream().filter(Column::isText)).toList());
    return Stream.concat(
        batches.filter(batch -> batch.rows() > 0).mapMulti(pass::next),
        Stream.of(pass).mapMulti(Pass::end));
  }

  private final class Pass {
    private final Window window = forecaster.window();
    private final Timeline timeline = forecaster.timelineOf(data);
    private final List<Column> own =
        Sequence.columns(timeline.columns(), window.columns().values());
    private final Map<String, Integer> positions = new HashMap<>();
    private final List<Column> wanted;

    /** The batches of a file that is out of order. */
    private final List<Table> unordered = new ArrayList<>();

    /** The last row that was read, which comes again so that the step from it is checked too. */
    private List<Rows.Part> last = List.of();

    private @Nullable Sequence past;
    private boolean anyWindow;

    Pass(List<Column> wanted) {
      this.wanted = wanted;
      ownNames().forEach(name -> positions.put(name, positions.size()));
    }

    void next(Table batch, Consumer<Table> results) {
      List<Table> answered;
      try {
        if (!unordered.isEmpty() || (past == null && !isInOrder(List.of(steps(batch))))) {
          unordered.add(batch);
          return;
        }
        answered = windows(List.of(batch));
      } catch (InputException e) {
        // Halving finds the faulty row, and gives those before it.
        if (batch.rows() == 1) {
          throw e;
        }
        next(Tables.rows(batch, IntStream.range(0, batch.rows() / 2).toArray()), results);
        next(
            Tables.rows(batch, IntStream.range(batch.rows() / 2, batch.rows()).toArray()), results);
        return;
      }
      answered.forEach(results);
    }

    /** Where there are times, an empty row is no step of the series. */
    private Rows.Part steps(Table batch) {
      return Rows.Part.of(batch).where(row -> timeline.columns().isEmpty() || !batch.isBlank(row));
    }

    private boolean isInOrder(List<Rows.Part> parts) {
      return timeline.columns().isEmpty() || Times.isInOrder(Times.read(new Rows(parts), timeline));
    }

    private List<Table> windows(List<Table> batches) {
      List<Rows.Part> parts = batches.stream().map(this::steps).toList();
      Sequence series = new Rows(parts).size() == 0 ? forecaster.tail() : continued(parts);
      int first = series.firstWhole() + window.span();
      List<Table> tables = new ArrayList<>();
      int given = 0;
      for (Rows.Part part : parts) {
        int[] rows = new int[part.table().rows()];
        Arrays.fill(rows, -1);
        for (int position = 0; position < part.size(); position++) {
          int row = series.rowOf(given++);
          rows[part.row(position)] = row >= first ? row : -1;
        }
        tables.add(table(part.table(), series, rows));
      }
      return tables;
    }

    /**
     * For each row of a batch, {@code rows} gives its row in the series, or -1 if it has no window.
     */
    private Table table(Table batch, Sequence series, int[] rows) {
      Table windows = window.table(series, IntStream.of(rows).filter(row -> row >= 0).toArray());
      anyWindow |= windows.rows() > 0;
      int[] kept =
          IntStream.range(0, rows.length).filter(row -> everyRow || rows[row] >= 0).toArray();
      Table.Builder table = Table.builder().places(row -> batch.place(kept[row]));
      int text = own.size();
      for (Column column : wanted) {
        if (column.isText()) {
          String[] cells = Tables.texts(batch, text++);
          table.text(
              column.name(), IntStream.of(kept).mapToObj(row -> cells[row]).toArray(String[]::new));
        } else {
          int position = requireNonNull(positions.get(column.name()));
          double[] cells = new double[kept.length];
          for (int row = 0, next = 0; row < cells.length; row++) {
            cells[row] = rows[kept[row]] < 0 ? Double.NaN : windows.number(position, next++);
          }
          table.numbers(column.name(), cells);
        }
      }
      return table.build();
    }

    /**
     * Some rows after as much of their past as a window needs. They are those that count as given.
     */
    private Sequence continued(List<Rows.Part> parts) {
      List<Rows.Part> all = Stream.concat(last.stream(), parts.stream()).toList();
      Rows.Part end = parts.getLast();
      if (past != null && !isInOrder(all)) {
        throw new InputException(
            end.table().place(end.row(0))
                + ": its time is earlier than that of the row before, though the file starts in"
                + " order; sort the file by time");
      }
      Sequence next = Sequence.onTimeline(new Rows(all), timeline, window.width(), NOTIONAL_ROWS);
      Sequence series = past == null ? forecaster.afterTail(next) : past.overlappedBy(next);
      past = series.lastFilled(window.span());
      last = List.of(end.where(row -> row == end.row(end.size() - 1)));
      return series;
    }

    void end(Consumer<Table> results) {
      windows(unordered).forEach(results);
      if (!anyWindow) {
        throw new InputException(
            label()
                + (past == null
                    ? ": it has no rows of data"
                    : ": the model looks back "
                        + window.span()
                        + " rows, so no row has enough before it; give more rows"));
      }
    }
  }
}
