package dev.backprop.datasets.grid;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the rows below the header. It leaves out totals and remarks, counting them, and
 * gives empty rows where those matter. It reads every column of numbers, so that the same rows come
 * whichever columns are wanted.
 */
final class Body implements AutoCloseable {
  /** No footer is longer. */
  private static final int MAX_HELD = 50;

  /**
   * A column with more faults than this is not being read, or the first would have ended the pass.
   */
  private static final int MAX_FAULTS = 20;

  private static final String TOTAL = "the totals of other rows";
  private static final String REMARK = "a note and no data";

  private final Survey survey;
  private final Grid.Cursor records;
  private final int width;
  private final int namedWidth;
  private final boolean declared;
  private final boolean everyRow;
  private final int[] columns;
  private final Map<Integer, ValueReader> readers = new HashMap<>();
  private final ValueReader[] inOrder;
  private final int[] faultCounts;
  private final double[] numbers;
  private final Totals totals;
  private final Set<Long> leadingTotals;
  private final Remarks remarks;
  private final Map<String, LongSummaryStatistics> leftOut = new LinkedHashMap<>();

  /** Rows that are not data if no data follows them. */
  private final List<Doubtful> held = new ArrayList<>();

  private final Deque<ParsedRow> ready = new ArrayDeque<>();

  /** The last line that was given, and the last that was read. */
  private long givenLine;

  private long readLine;
  private long dataRows;
  private long skipped;
  private boolean apart;
  private @Nullable ParsedRow units;

  /** How many empty rows come before those that are ready. */
  private long gaps;

  private record Doubtful(ParsedRow parsed, String reason) {}

  /** See {@link Grid#openAll}. */
  Body(Survey survey, Runnable beforeWaiting) {
    this.survey = survey;
    List<String> names = survey.header().names();
    width = names.size();
    namedWidth =
        IntStream.range(0, width).filter(position -> !names.get(position).isEmpty()).max().orElse(0)
            + 1;
    declared = survey.grid().declared().isPresent();
    everyRow = survey.settings().hints().everyRow();
    columns = survey.numberColumns();
    leadingTotals = survey.leadingTotals();
    IntStream.of(columns)
        .forEach(position ->
            readers.put(position, new ValueReader(survey, position, Column.Type.NUMBER)));
    inOrder = IntStream.of(columns).mapToObj(readers::get).toArray(ValueReader[]::new);
    faultCounts = new int[width];
    numbers = ParsedRow.empty(0, width).numbers();
    totals = new Totals(survey, columns);
    remarks = new Remarks(survey);
    readLine = survey.header().firstLine() - 1;
    records = survey.grid().openAll(survey.header().firstLine(), beforeWaiting);
  }

  /** What fills a column of {@link ParsedRow#numbers}; null if it does not hold numbers. */
  @Nullable ValueReader readerOf(int position) {
    return readers.get(position);
  }

  /** The next row, valid until the following call; null at the end. */
  @Nullable ParsedRow next() {
    while (gaps == 0 && ready.isEmpty()) {
      Row row = records.next();
      if (row == null) {
        return end();
      }
      take(row);
    }
    if (gaps > 0) {
      gaps--;
      return ParsedRow.empty(++givenLine, width);
    }
    ParsedRow next = ready.remove();
    givenLine = next.row().line();
    requireWidth(next.row());
    return next;
  }

  private @Nullable ParsedRow end() {
    held.forEach(each -> leaveOut(each.parsed().row(), each.reason()));
    held.clear();
    // With no data below it, a row of words was meant for data.
    ParsedRow last = units;
    units = null;
    return last;
  }

  private void take(Row row) {
    long emptyLines = row.line() - readLine - 1;
    readLine =
        row.line()
            + (survey.hasGaps() && !survey.grid().omitsEmptyRows()
                ? row.text(0).chars().filter(c -> c == '\n').count()
                : 0);
    apart |= emptyLines > 0;
    boolean gapsCount =
        survey.hasGaps()
            ? dataRows > 0 || (everyRow && survey.grid().omitsEmptyRows())
            : everyRow && survey.grid().omitsEmptyRows();
    skipped += gapsCount && !declared ? Math.max(0, emptyLines) : 0;
    if (row.isBlank() && !row.isAggregate()) {
      takeBlank(row);
      return;
    }
    ParsedRow parsed = parse(row);
    if (declared || !isSetAside(parsed)) {
      give(parsed);
    }
  }

  /** A line of spaces is an empty line. One of separators, or of empty quotes, is a row. */
  private void takeBlank(Row row) {
    apart = true;
    boolean isRow = declared || row.size() > 1 || row.isQuoted(0);
    if (declared
        || (isRow && held.isEmpty() && (everyRow || (survey.hasGaps() && row.isQuoted(0))))) {
      gaps += skipped;
      skipped = 0;
      ready.add(ParsedRow.empty(row.line(), width));
    } else if ((isRow && everyRow) || (survey.hasGaps() && dataRows > 0)) {
      skipped++;
    }
  }

  private ParsedRow parse(Row row) {
    Map<Integer, InputException> faults = Map.of();
    for (int index = 0; index < columns.length; index++) {
      int position = columns[index];
      try {
        numbers[position] =
            faultCounts[position] > MAX_FAULTS ? Double.NaN : inOrder[index].read(row);
      } catch (InputException e) {
        numbers[position] = Double.NaN;
        faults = faults.isEmpty() ? new HashMap<>() : faults;
        faults.put(position, e);
      }
    }
    return new ParsedRow(row, numbers, faults);
  }

  /** Whether a row is left out, or held until it is known whether data follows. */
  private boolean isSetAside(ParsedRow parsed) {
    Row row = parsed.row();
    if (!leadingTotals.isEmpty() && leadingTotals.contains(row.line())) {
      leaveOutAmongData(row, TOTAL);
      return true;
    }
    boolean inFooter = apart || !held.isEmpty();
    boolean caption = dataRows > 0 && remarks.isCaption(row, inFooter);
    boolean wordy = (caption || remarks.lacksValues(parsed)) && !row.isAggregate();
    if (wordy && dataRows > 0 && remarks.isHeader(row)) {
      leaveOutAmongData(row, "the header again");
      return true;
    }
    if (wordy
        && dataRows == 0
        && units == null
        && held.isEmpty()
        && row.size() >= namedWidth
        && remarks.isUnits(row, everyRow)) {
      units = parsed.copy();
      return true;
    }
    // An answer too many does no harm, so a row that could be answered is, unless it is surely a
    // sum.
    boolean answerable = everyRow && !wordy && parsed.faults().isEmpty();
    boolean leadingTotal = !wordy && !answerable && dataRows == 0 && survey.leadsWithTotal();
    Certainty certainty =
        leadingTotal && !leftOut.containsKey(TOTAL)
            ? Certainty.YES
            : caption && parsed.hasNumber()
                ? Certainty.IF_LAST
                : wordy ? remarks.isNote(row, inFooter) : totals.judge(parsed);
    if (certainty == Certainty.NO
        && inFooter
        && (Totals.isStatistic(row)
            || (!held.isEmpty() && row.filled() < 3 && row.filled() < namedWidth - 1))) {
      certainty = Certainty.IF_LAST;
    }
    if (certainty == Certainty.YES) {
      leaveOutAmongData(row, wordy ? REMARK : TOTAL);
      if (!wordy) {
        totals.endBlock();
      }
      return true;
    }
    boolean holds =
        certainty == Certainty.IF_LAST
            && (caption || !answerable)
            && dataRows > 0
            && held.size() < MAX_HELD;
    if (holds) {
      held.add(new Doubtful(parsed.copy(), wordy ? REMARK : TOTAL));
    }
    return holds;
  }

  /** Where every row is answered, it leaves an empty one if data follows. */
  private void leaveOutAmongData(Row row, String reason) {
    leaveOut(row, reason);
    apart = true;
    skipped += everyRow && (dataRows > 0 || reason.equals(TOTAL)) ? 1 : 0;
  }

  private void leaveOut(Row row, String reason) {
    leftOut.computeIfAbsent(reason, _ -> new LongSummaryStatistics()).accept(row.line());
  }

  private void give(ParsedRow parsed) {
    if (units != null) {
      leaveOut(units.row(), "units");
      units = null;
    }
    for (Doubtful each : held) {
      if (each.reason().equals(REMARK)) {
        remarks.wasData();
      }
      count(each.parsed());
    }
    held.clear();
    if (ready.isEmpty()) {
      gaps += skipped;
    } else {
      LongStream.range(0, skipped)
          .forEach(
              before -> ready.add(ParsedRow.empty(parsed.row().line() - skipped + before, width)));
    }
    skipped = 0;
    apart = false;
    count(parsed);
  }

  private void count(ParsedRow data) {
    dataRows++;
    if (!declared) {
      totals.add(data);
    }
    if (!data.faults().isEmpty()) {
      data.faults().keySet().forEach(position -> faultCounts[position]++);
    }
    ready.add(data);
  }

  private void requireWidth(Row row) {
    if (row.size() != width
        && !row.isBlank()
        && (row.size() < namedWidth || row.usedSize() > width)) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "%s, row %d: the row has %d %s, but %s has %d; give every row one cell for each"
                  + " column, and put quotes around a cell that holds the separator",
              survey.grid().name(),
              row.line(),
              row.size(),
              row.size() == 1 ? "cell" : "cells",
              survey.header().present() ? "the header" : "the first row",
              width));
    }
  }

  /** The rows that were left out so far, in words. */
  List<String> notes() {
    return leftOut.entrySet().stream()
        .map(each -> {
          LongSummaryStatistics lines = each.getValue();
          return survey.grid().name()
              + ": left out "
              + (lines.getCount() == 1
                  ? "row " + lines.getMin() + ", which holds "
                  : lines.getCount() + " rows, from row " + lines.getMin() + " on, which hold ")
              + each.getKey();
        })
        .toList();
  }

  @Override
  public void close() {
    records.close();
  }
}
