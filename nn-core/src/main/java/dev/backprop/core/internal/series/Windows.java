package dev.backprop.core.internal.series;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.core.internal.data.Columns;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.data.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file as a model of a series reads it, batch by batch: for each row, its window and its targets.
 * Columns of text are those of the file's own row.
 *
 * @param everyRow whether a row with too little before it is given too, with every number missing
 */
public record Windows(Forecaster forecaster, Dataset data, boolean everyRow) implements Dataset {
  /** A batch may hold one row, and may skip as many times as one of this many. */
  private static final int NOTIONAL_ROWS = 10_000;

  @Override
  public String name() {
    return data.name();
  }

  @Override
  public String label() {
    return data.label();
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
    Map<String, Column> columns = new LinkedHashMap<>();
    Stream.concat(
            ownNames().stream().map(name -> new Column(name, Column.Type.NUMBER)),
            data.schema().columns().stream())
        .forEach(column -> columns.putIfAbsent(Cells.nameKey(column.name()), column));
    return Schema.of(List.copyOf(columns.values()));
  }

  @Override
  public Stream<Table> read(List<Column> wanted) {
    Pass pass = new Pass(wanted);
    Stream<Table> batches =
        Columns.of(data)
            .read(
                Stream.concat(pass.own.stream(), wanted.stream().filter(Column::isText)).toList());
    return Stream.concat(
        batches.filter(batch -> batch.rows() > 0).map(pass::next),
        Stream.of(pass).flatMap(Pass::end));
  }

  private final class Pass {
    private final Window window = forecaster.window();
    private final Timeline timeline = forecaster.timelineOf(data);
    private final List<Column> own =
        Sequence.columns(timeline.columns(), window.columns().values());
    private final Map<String, Integer> positions = new HashMap<>();
    private final List<Column> wanted;
    private final List<Rows.Part> parts = new ArrayList<>();
    private @Nullable Sequence past;
    private boolean anyWindow;

    Pass(List<Column> wanted) {
      this.wanted = wanted;
      ownNames().forEach(name -> positions.put(name, positions.size()));
    }

    Table next(Table batch) {
      Sequence series = continued(batch);
      int[] rows = IntStream.range(0, batch.rows()).map(series::rowOf).toArray();
      int first = series.firstWhole() + window.span();
      Table windows =
          window.table(series, IntStream.of(rows).filter(row -> row >= first).toArray());
      anyWindow |= windows.rows() > 0;
      int without = rows.length - windows.rows();
      int from = everyRow ? 0 : without;
      Table.Builder table = Table.builder().places(row -> batch.place(from + row));
      int text = own.size();
      for (Column column : wanted) {
        if (column.isText()) {
          table.text(
              column.name(), Arrays.copyOfRange(Tables.texts(batch, text++), from, rows.length));
        } else {
          int position = requireNonNull(positions.get(column.name()));
          double[] cells = new double[rows.length - from];
          Arrays.setAll(
              cells,
              row ->
                  from + row < without
                      ? Double.NaN
                      : windows.number(position, from + row - without));
          table.numbers(column.name(), cells);
        }
      }
      return table.build();
    }

    /** The batch after as much of its past as a window needs. Its rows are those that are given. */
    private Sequence continued(Table batch) {
      // The last row of the batch before comes again, so that the step from it is checked too.
      Rows.Part part = Rows.Part.of(batch);
      parts.add(part);
      Sequence next =
          Sequence.onTimeline(
              new Rows(List.copyOf(parts)), timeline, window.width(), NOTIONAL_ROWS);
      Sequence series = past == null ? forecaster.afterTail(next) : past.overlappedBy(next);
      past = series.lastFilled(window.span());
      parts.clear();
      parts.add(part.where(row -> row == batch.rows() - 1));
      return series;
    }

    Stream<Table> end() {
      if (!anyWindow) {
        throw new InputException(
            label()
                + (past == null
                    ? ": it has no rows of data"
                    : ": the model looks back "
                        + window.span()
                        + " rows, so no row has enough before it; give more rows"));
      }
      return Stream.empty();
    }
  }
}
