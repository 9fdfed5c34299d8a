package dev.backprop.datasets.files;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One read of a file's rows, as batches of the columns that were asked for. */
final class BatchReader extends Spliterators.AbstractSpliterator<Table> implements AutoCloseable {
  /** A batch of this many cells stays in the processor's cache while it is filled. */
  private static final int BATCH_CELLS = 1 << 16;

  private static final Pattern TOTAL =
      Pattern.compile("(grand )?totals?:?|sum:?", Pattern.CASE_INSENSITIVE);

  private final Survey survey;
  private final CellReader[] readers;
  private final int batchRows;
  private final int width;
  private final int namedWidth;
  private final Grid.Cursor records;
  private long totalLine;
  private long lastLine;
  private final long[] lines;
  private int rows;

  /** Takes a batch that is not yet full, so that a row from a pipe never waits for the next. */
  private @Nullable Consumer<? super Table> eager;

  private @Nullable RuntimeException eagerFailure;

  BatchReader(Survey survey, List<Column> columns) {
    super(Long.MAX_VALUE, Spliterator.ORDERED);
    this.survey = survey;
    // One row over a power of two keeps the columns' arrays from sharing cache sets.
    batchRows = Math.max(64, Math.min(4096, BATCH_CELLS / Math.max(1, columns.size()))) + 1;
    readers =
        columns.stream()
            .map(column -> new CellReader(survey, column, batchRows))
            .toArray(CellReader[]::new);
    List<String> names = survey.header().names();
    width = names.size();
    namedWidth =
        IntStream.range(0, width).filter(position -> !names.get(position).isEmpty()).max().orElse(0)
            + 1;
    lines = new long[batchRows];
    records = survey.openAll(this::beforeWaiting);
  }

  @Override
  public void forEachRemaining(Consumer<? super Table> action) {
    eager = action;
    try {
      super.forEachRemaining(action);
    } catch (RuntimeException e) {
      // The parser takes a failure that passed through it for its own.
      throw eagerFailure == null ? e : eagerFailure;
    }
  }

  private void beforeWaiting() {
    try {
      if (eager != null && rows > 0 && totalLine != lastLine) {
        handOn(eager);
      }
    } catch (RuntimeException e) {
      eagerFailure = e;
      throw e;
    }
  }

  @Override
  public boolean tryAdvance(Consumer<? super Table> action) {
    for (Row record; rows < batchRows && (record = records.next()) != null; rows++) {
      check(record);
      lines[rows] = record.line();
      for (CellReader reader : readers) {
        reader.read(record, rows);
      }
    }
    if (rows < batchRows && totalLine > 0 && totalLine == lastLine) {
      throw new InputException(
          survey.name()
              + ", row "
              + totalLine
              + ": the last row holds totals, not data; remove it");
    }
    if (rows == 0) {
      return false;
    }
    handOn(action);
    return true;
  }

  private void handOn(Consumer<? super Table> action) {
    Table.Builder table = Table.builder().places(places(survey.name(), lines, rows));
    for (CellReader reader : readers) {
      reader.addTo(table, rows);
    }
    rows = 0;
    action.accept(table.build());
  }

  /** Rows on consecutive lines, as nearly all are, need no number each. */
  private static IntFunction<String> places(String name, long[] lines, int rows) {
    long first = lines[0];
    if (lines[rows - 1] - first == rows - 1) {
      return row -> name + ", row " + (first + row);
    }
    long[] own = Arrays.copyOf(lines, rows);
    return row -> name + ", row " + own[row];
  }

  private void check(Row record) {
    if (record.size() != width && (record.size() < namedWidth || record.usedSize() > width)) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "%s, row %d: the row has %d %s, but %s has %d; give every row one cell for each"
                  + " column, and put quotes around a cell that holds the separator",
              survey.name(),
              record.line(),
              record.size(),
              record.size() == 1 ? "cell" : "cells",
              survey.header().present() ? "the header" : "the first row",
              width));
    }
    lastLine = record.line();
    boolean word = record.length(0) > 2 && Character.isLetter(record.chars()[0]);
    if (totalLine == 0
        && word
        && "tsg".indexOf(Character.toLowerCase(record.chars()[0])) >= 0
        && TOTAL.matcher(record.text(0)).matches()) {
      totalLine = lastLine;
    }
  }

  @Override
  public void close() {
    records.close();
  }
}
