package dev.backprop.datasets.xlsx;

import dev.backprop.api.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** One pass over the XML of a sheet. Rows and cells need not give their positions. */
final class XlsxRows {
  private static final Pattern OVER_ROWS =
      Pattern.compile(
          "(?i)(?:SUM|SUBTOTAL|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\\((?:\\d+,)?(?:\\$?([A-Z]+)\\$?\\d+:\\$?\\1\\$?(\\d+)|\\w+\\[[^\\]]*])\\)");

  private final XMLStreamReader xml;
  private final List<Cell> cells = new ArrayList<>();
  private final List<String> merges = new ArrayList<>();
  private int number;
  private @Nullable String value;
  private @Nullable String formula;

  /**
   * A cell as it is stored.
   *
   * @param column from 0
   * @param value null if none was saved
   * @param formula null if it has none; empty if it shares another cell's
   */
  record Cell(
      int column, String type, int style, @Nullable String value, @Nullable String formula) {
    boolean isEmpty() {
      return formula == null && (value == null || value.isBlank());
    }

    /** Whether it is a formula with no result. One that gave empty text has a result. */
    boolean lacksResult() {
      return formula != null && (value == null || value.isEmpty()) && !type.equals("str");
    }
  }

  XlsxRows(XMLStreamReader xml) {
    this.xml = xml;
  }

  /** Moves to the next row, and returns whether there is one. */
  boolean next() throws XMLStreamException {
    while (xml.hasNext()) {
      if (xml.next() != XMLStreamConstants.START_ELEMENT) {
        continue;
      }
      if (xml.getLocalName().equals("mergeCell")) {
        merges.add(XlsxPackage.attribute(xml, "ref"));
      } else if (xml.getLocalName().equals("row")) {
        String given = XlsxPackage.attribute(xml, "r");
        number = given.isEmpty() ? number + 1 : Integer.parseInt(given);
        cells.clear();
        XlsxPackage.within(xml, this::readCell);
        return true;
      }
    }
    return false;
  }

  private void readCell(XMLStreamReader cell) throws XMLStreamException {
    if (!cell.getLocalName().equals("c")) {
      return;
    }
    String address = XlsxPackage.attribute(cell, "r");
    String type = XlsxPackage.attribute(cell, "t");
    String style = XlsxPackage.attribute(cell, "s");
    value = null;
    formula = null;
    XlsxPackage.within(
        cell,
        part -> {
          switch (part.getLocalName()) {
            case "v" -> value = part.getElementText();
            case "f" -> formula = part.getElementText();
            case "is" -> value = XlsxPackage.text(part);
            default -> {}
          }
        });
    int column =
        !address.isEmpty() ? columnOf(address) : cells.isEmpty() ? 0 : cells.getLast().column() + 1;
    cells.add(
        new Cell(
            Objects.checkIndex(column, Schema.MAX_COLUMNS),
            type,
            style.isEmpty() ? 0 : Integer.parseInt(style),
            value,
            formula));
  }

  /** The column of an address such as B5, from 0. */
  static int columnOf(String address) {
    int column = 0;
    for (int at = 0; at < address.length() && Character.isLetter(address.charAt(at)); at++) {
      column = 26 * column + Character.toUpperCase(address.charAt(at)) - 'A' + 1;
    }
    return column - 1;
  }

  static String lettersOf(int column) {
    return (column < 26 ? "" : lettersOf(column / 26 - 1)) + (char) ('A' + column % 26);
  }

  /** The row's number, from 1. */
  int number() {
    return number;
  }

  List<Cell> cells() {
    return cells;
  }

  /** The ranges that are merged, such as A2:A4. They follow the last row. */
  List<String> merges() {
    return merges;
  }

  /** Whether a formula sums up its own column above the row, which has no typed-in number. */
  boolean isAggregate() {
    boolean found = false;
    for (Cell cell : cells) {
      if (cell.formula() == null) {
        if (!cell.isEmpty() && (cell.type().isEmpty() || cell.type().equals("n"))) {
          return false;
        }
      } else {
        Matcher range = OVER_ROWS.matcher(cell.formula());
        found |=
            range.matches()
                && (range.group(1) == null
                    ? cell.formula().startsWith("SUBTOTAL")
                    : columnOf(range.group(1)) == cell.column()
                        && Long.parseLong(range.group(2)) != number);
      }
    }
    return found;
  }
}
