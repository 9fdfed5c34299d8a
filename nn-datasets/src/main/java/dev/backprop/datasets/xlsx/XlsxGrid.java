package dev.backprop.datasets.xlsx;

import static java.util.stream.Collectors.joining;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Source;
import dev.backprop.datasets.grid.Grid;
import dev.backprop.datasets.grid.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * One sheet of a workbook. Its rows are filled out to one width, since a sheet omits empty cells.
 */
final class XlsxGrid implements Grid {
  private static final int SAMPLED_ROWS = 200;

  /** A sheet with fewer rows of two or more cells is a cover or a note, if another has as many. */
  private static final int LEAST_TABLE = 4;

  private final String file;
  private final XlsxPackage workbook;
  private final XlsxPackage.Sheet sheet;
  private final int width;

  /**
   * By column, the first and last row of each range that is merged down. The file fills only the
   * first.
   */
  private final Map<Integer, NavigableMap<Integer, Integer>> merges = new HashMap<>();

  /**
   * The columns in which some formula has a result other than 0, which programs save in place of
   * one.
   */
  private final BitSet calculated = new BitSet();

  XlsxGrid(Source source, Optional<String> wanted) {
    file = source.name();
    workbook = new XlsxPackage(source);
    sheet = wanted.map(this::named).orElseGet(this::onlyTable);
    width = sizes(sheet).max().orElse(0);
    try {
      scan();
    } catch (IOException | XMLStreamException | RuntimeException e) {
      throw workbook.damaged(e);
    }
  }

  private void scan() throws IOException, XMLStreamException {
    XlsxRows rows = new XlsxRows(workbook.open(sheet.part()));
    while (rows.next()) {
      for (XlsxRows.Cell cell : rows.cells()) {
        if (cell.formula() != null && !cell.lacksResult() && !"0".equals(cell.value())) {
          calculated.set(cell.column());
        }
      }
    }
    for (String range : rows.merges()) {
      String[] ends = range.replaceAll("[^\\d:]", "").split(":", -1);
      merges
          .computeIfAbsent(XlsxRows.columnOf(range), column -> new TreeMap<>())
          .put(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
    }
  }

  private XlsxPackage.Sheet named(String name) {
    List<XlsxPackage.Sheet> sheets = workbook.sheets();
    return sheets.stream()
        .filter(each -> Cells.nameKey(each.name()).equals(Cells.nameKey(name)))
        .findFirst()
        .or(() ->
            sheets.stream()
                .filter(each -> name.equals(Integer.toString(sheets.indexOf(each) + 1)))
                .findFirst())
        .orElseThrow(() ->
            new InputException(
                file
                    + " has no sheet "
                    + Cells.quote(name)
                    + "; set data.sheet to one of "
                    + listed(sheets)));
  }

  private XlsxPackage.Sheet onlyTable() {
    List<XlsxPackage.Sheet> filled =
        workbook.sheets().stream()
            .filter(each -> each.visible() && sizes(each).count() > 0)
            .toList();
    List<XlsxPackage.Sheet> tables =
        filled.stream()
            .filter(each -> sizes(each).filter(size -> size > 1).count() >= LEAST_TABLE)
            .toList();
    List<XlsxPackage.Sheet> likely = tables.isEmpty() ? filled : tables;
    if (likely.size() != 1) {
      throw new InputException(
          file
              + (likely.isEmpty()
                  ? ": the workbook is empty; it needs a header and rows of data"
                  : ": several sheets hold a table; choose one of "
                      + listed(likely)
                      + " with data.sheet"));
    }
    return likely.get(0);
  }

  private static String listed(List<XlsxPackage.Sheet> sheets) {
    return sheets.stream().map(each -> Cells.quote(each.name())).collect(joining(", "));
  }

  /** The cells in use in each of the first rows. */
  private IntStream sizes(XlsxPackage.Sheet any) {
    List<Integer> sizes = new ArrayList<>();
    try {
      for (XlsxRows rows = new XlsxRows(workbook.open(any.part()));
          sizes.size() < SAMPLED_ROWS && rows.next(); ) {
        rows.cells().stream()
            .filter(cell -> !cell.isEmpty())
            .mapToInt(cell -> cell.column() + 1)
            .max()
            .ifPresent(sizes::add);
      }
    } catch (IOException | XMLStreamException | RuntimeException e) {
      throw workbook.damaged(e);
    }
    return sizes.stream().mapToInt(Integer::intValue);
  }

  @Override
  public String name() {
    return file;
  }

  /** A spreadsheet leaves a number as text when it is written in another country's way. */
  @Override
  public boolean suggestsDecimalComma() {
    return true;
  }

  @Override
  public boolean omitsEmptyRows() {
    return true;
  }

  @Override
  public Cursor open(long firstLine) {
    try {
      return new Pass(new XlsxRows(workbook.open(sheet.part())), firstLine);
    } catch (IOException | XMLStreamException e) {
      throw workbook.damaged(e);
    }
  }

  private final class Pass implements Cursor {
    private final XlsxRows rows;
    private final long firstLine;
    private final Row row = new Row();

    /** By column, the last cell that was not covered by one above it. */
    private final Map<Integer, XlsxRows.@Nullable Cell> tops = new HashMap<>();

    Pass(XlsxRows rows, long firstLine) {
      this.rows = rows;
      this.firstLine = firstLine;
    }

    @Override
    public @Nullable Row next() {
      try {
        while (rows.next()) {
          fill();
          if (row.line() >= firstLine && (!row.isBlank() || row.isAggregate())) {
            return row;
          }
        }
        return null;
      } catch (InputException e) {
        throw new InputException(file + ", row " + row.line() + ": " + e.getMessage(), e);
      } catch (XMLStreamException | RuntimeException e) {
        throw workbook.damaged(e);
      }
    }

    private void fill() {
      row.begin(rows.number());
      if (rows.isAggregate()) {
        row.markAggregate();
      }
      for (XlsxRows.Cell cell : rows.cells()) {
        if (!cell.isEmpty()) {
          while (row.size() < cell.column()) {
            add(null);
          }
          add(cell);
        }
      }
      while (row.size() > 0 && row.size() < width) {
        add(null);
      }
    }

    private void add(XlsxRows.@Nullable Cell own) {
      int column = row.size();
      NavigableMap<Integer, Integer> spans = merges.get(column);
      Map.Entry<Integer, Integer> above = spans == null ? null : spans.lowerEntry(rows.number());
      XlsxRows.Cell cell =
          above != null && rows.number() <= above.getValue() ? tops.get(column) : own;
      if (spans != null) {
        tops.put(column, cell);
      }
      if (cell != null && !row.isAggregate() && isUncalculated(cell)) {
        throw new InputException(
            "the formula in "
                + XlsxRows.lettersOf(column)
                + rows.number()
                + " has no saved value, as nothing has calculated it; open the workbook in a"
                + " spreadsheet, and save it again");
      }
      String value = cell == null ? null : cell.value();
      if (cell == null || value == null || value.isEmpty()) {
        row.add("");
        return;
      }
      switch (cell.type()) {
        case "s" -> row.add(workbook.sharedString(Integer.parseInt(value)));
        case "b" -> row.add(XlsxPackage.isTrue(value) ? "TRUE" : "FALSE");
        case "d" -> row.add(value.replaceFirst("T00:00:00(\\.0+)?Z?$|^T", ""));
        case "", "n" ->
            workbook
                .format(cell.style())
                .add(JavaDoubleParser.parseDouble(value), workbook.dayZero(), row);
        default -> row.add(value);
      }
    }

    private boolean isUncalculated(XlsxRows.Cell cell) {
      return cell.lacksResult()
          || (cell.formula() != null
              && workbook.awaitsCalculation()
              && !calculated.get(cell.column()));
    }

    @Override
    public void close() {}
  }
}
