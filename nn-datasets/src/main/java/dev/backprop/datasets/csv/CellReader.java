package dev.backprop.datasets.csv;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one column into a batch. */
final class CellReader {
  /** Repeated labels share one String, up to this many different ones. */
  private static final int SHARED_LABELS = 4096;

  private final Survey survey;
  private final Column column;
  private final int position;
  private final double[] numbers;
  private final String[] texts;
  private final Map<String, String> labels = new HashMap<>();
  private String symbol = "";
  private boolean bare;
  private boolean onlyPlain = true;
  private Csv.@Nullable Decimal decimal;
  private Csv.@Nullable DateOrder dateOrder;

  CellReader(Survey survey, Csv.Options options, Column column, int batchRows) {
    this.survey = survey;
    this.column = column;
    position = survey.position(column.name());
    numbers = new double[column.isText() ? 0 : batchRows];
    texts = new String[column.isText() ? batchRows : 0];
    decimal = options.decimal().or(() -> survey.likelyDecimal(position)).orElse(null);
    dateOrder = options.dates().orElse(null);
  }

  void read(CsvRow record, int row) {
    if (column.type() == Column.Type.NUMBER) {
      int length = record.length(position);
      double plain =
          length == 0
              ? Double.NaN
              : NumberText.parsePlain(
                  record.chars(),
                  record.start(position),
                  length,
                  decimal == Csv.Decimal.POINT,
                  decimal == Csv.Decimal.POINT && onlyPlain);
      boolean careful = length > 0 && (Double.isNaN(plain) || !symbol.isEmpty());
      bare |= !careful && length > 0 && plain != 0;
      numbers[row] = careful ? number(record.text(position), record) : plain;
    } else if (column.type() == Column.Type.DATE) {
      numbers[row] = date(record.text(position), record);
    } else {
      String text = record.text(position);
      texts[row] =
          labels.size() < SHARED_LABELS
              ? labels.computeIfAbsent(text, same -> same)
              : labels.getOrDefault(text, text);
    }
  }

  void addTo(Table.Builder table, int rows) {
    switch (column.type()) {
      case NUMBER ->
          table.numbers(
              column.name(), rows == numbers.length ? numbers : Arrays.copyOf(numbers, rows));
      case DATE -> table.dates(column.name(), Arrays.copyOf(numbers, rows));
      case TEXT -> table.text(column.name(), Arrays.copyOf(texts, rows));
    }
  }

  private double number(String cell, CsvRow record) {
    if (Cells.isMissingNumber(cell)) {
      return Double.NaN;
    }
    onlyPlain = false;
    int marks = NumberText.marks(cell);
    if (marks == NumberText.NEITHER) {
      throw fault(
          cell,
          record,
          "is not a number; "
              + (NumberText.hasUnit(cell) ? "remove the unit" : "correct it or leave it empty")
              + ". To train on the column as labels list it under categories, and to leave it out,"
              + " under ignore");
    }
    if (decimal == null && NumberText.hasMark(cell)) {
      decimal = survey.decimal(position).orElseGet(() -> unsettledMark(cell, record));
    }
    Csv.Decimal mark = decimal == null ? Csv.Decimal.POINT : decimal;
    if ((marks & NumberText.bit(mark)) == 0) {
      throw fault(
          cell,
          record,
          "is not a number with a decimal "
              + spelt(mark)
              + ", as the column's others are; write them all one way, or set data.decimal");
    }
    double value = NumberText.parse(cell, mark);
    String own = NumberText.symbol(cell);
    bare |= own.isEmpty() && value != 0;
    symbol = symbol.isEmpty() ? own : symbol;
    // A bare amount among pounds is pounds, but 0.5 among percentages could be 0.5% or 50%.
    if ((!own.isEmpty() && !own.equals(symbol)) || (bare && symbol.equals("%"))) {
      throw fault(
          cell,
          record,
          "is not in the unit of the rows above it; write the whole column in one unit");
    }
    return value;
  }

  private Csv.Decimal unsettledMark(String cell, CsvRow record) {
    if (cell.indexOf(',') >= 0 || !survey.suggestsPoint()) {
      throw fault(
          cell,
          record,
          "could be read two ways, and no other row tells which; set data.decimal to point if it"
              + " means "
              + Cells.spell(NumberText.parse(cell, Csv.Decimal.POINT))
              + ", or to comma if it means "
              + Cells.spell(NumberText.parse(cell, Csv.Decimal.COMMA)));
    }
    return Csv.Decimal.POINT;
  }

  private double date(String cell, CsvRow record) {
    if (Cells.isMissingNumber(cell)) {
      return Double.NaN;
    }
    if (dateOrder == null) {
      double dayFirst = DateText.parse(cell, Csv.DateOrder.DAY_FIRST);
      if (Double.compare(dayFirst, DateText.parse(cell, Csv.DateOrder.MONTH_FIRST)) == 0) {
        return requireDate(dayFirst, cell, record);
      }
      dateOrder =
          survey
              .dateOrder(position)
              .orElseThrow(
                  () ->
                      fault(
                          cell,
                          record,
                          "could have its day or its month first, and no other row tells which; set"
                              + " data.dates to day-first or month-first"));
    }
    return requireDate(DateText.parse(cell, dateOrder), cell, record);
  }

  private double requireDate(double days, String cell, CsvRow record) {
    if (Double.isNaN(days)) {
      throw fault(
          cell,
          record,
          "is not a "
              + (dateOrder == null ? "" : spelt(dateOrder) + " ")
              + "date; write it like 2026-03-31, or leave it empty");
    }
    return days;
  }

  private static String spelt(Enum<?> option) {
    return option.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private InputException fault(String cell, CsvRow record, String what) {
    return new InputException(
        survey.name()
            + ", row "
            + record.line()
            + ", column "
            + Cells.quote(column.name())
            + ": "
            + Cells.quote(cell)
            + " "
            + what);
  }
}
