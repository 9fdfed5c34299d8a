package dev.backprop.datasets.files;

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

  private @Nullable Decimal decimal;
  private @Nullable DateOrder dateOrder;

  CellReader(Survey survey, Column column, int batchRows) {
    this.survey = survey;
    this.column = column;
    position = survey.position(column.name());
    numbers = new double[column.isText() ? 0 : batchRows];
    texts = new String[column.isText() ? batchRows : 0];
    decimal = survey.notation().decimal().or(() -> survey.likelyDecimal(position)).orElse(null);
    dateOrder = survey.notation().dates().orElse(null);
  }

  void read(Row record, int row) {
    if (column.type() == Column.Type.NUMBER) {
      numbers[row] = number(record);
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

  private double number(Row record) {
    int length = record.length(position);
    if (length == 0) {
      return Double.NaN;
    }
    double plain = record.number(position);
    if (Double.isNaN(plain)) {
      plain =
          NumberText.parsePlain(
              record.chars(), record.start(position), length, decimal == Decimal.POINT);
    }
    if (Double.isNaN(plain) || !symbol.isEmpty()) {
      return number(record.text(position), record);
    }
    bare = bare || plain != 0;
    return plain;
  }

  private double number(String cell, Row record) {
    if (survey.notation().isMissing(cell)) {
      return Double.NaN;
    }
    int marks = NumberText.marks(cell);
    if (marks == NumberText.NEITHER
        && record.line() == survey.header().firstLine()
        && record.texts().stream().noneMatch(Header::isValue)) {
      throw fault(
          cell,
          record,
          "is not a number, nor is any cell beside it; if this row holds units or a second header,"
              + " remove it");
    }
    if (marks == NumberText.NEITHER) {
      throw fault(
          cell,
          record,
          "is not a number; "
              + (NumberText.hasUnit(cell)
                  ? "remove the unit"
                  : "correct it, leave it empty, or declare it under missing")
              + ". To train on the column as labels list it under categories, and to leave it out,"
              + " under ignore");
    }
    if (decimal == null && NumberText.hasMark(cell)) {
      decimal =
          survey
              .decimal(position)
              .or(() -> alone(cell).decimal())
              .orElseGet(() -> unsettledMark(cell, record));
    }
    Decimal mark = decimal == null ? Decimal.POINT : decimal;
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

  /** The survey of a pipe sees only its start, and a later cell may be the first that tells. */
  private static Profile alone(String cell) {
    Profile profile = new Profile();
    profile.add(cell);
    return profile;
  }

  private Decimal unsettledMark(String cell, Row record) {
    if (cell.indexOf(',') >= 0 || !survey.suggestsPoint()) {
      throw fault(
          cell,
          record,
          "could be read two ways, and no other row tells which; set data.decimal to point if it"
              + " means "
              + Cells.spell(NumberText.parse(cell, Decimal.POINT))
              + ", or to comma if it means "
              + Cells.spell(NumberText.parse(cell, Decimal.COMMA)));
    }
    return Decimal.POINT;
  }

  private double date(String cell, Row record) {
    if (survey.notation().isMissing(cell)) {
      return Double.NaN;
    }
    if (dateOrder == null) {
      double dayFirst = DateText.parse(cell, DateOrder.DAY_FIRST);
      if (Double.compare(dayFirst, DateText.parse(cell, DateOrder.MONTH_FIRST)) == 0) {
        return requireDate(dayFirst, cell, record);
      }
      dateOrder =
          survey
              .dateOrder(position)
              .or(() -> alone(cell).dateOrder())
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

  private double requireDate(double days, String cell, Row record) {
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

  private InputException fault(String cell, Row record, String what) {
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
