package dev.backprop.api.text;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.DateOrder;
import dev.backprop.api.Decimal;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of one column of numbers or dates, in order. What could be read in two ways is
 * settled by the rest of the column, then by how training's column was written, or is refused. Used
 * by one thread.
 *
 * <p>A refusal is an {@link InputException} that starts with the cell; the caller adds its place.
 */
public final class ColumnParser {
  /** How a spreadsheet's accounting format shows no money. */
  private static final Pattern ACCOUNTING_ZERO = Pattern.compile("\\p{Sc}\\h*-|-\\h*\\p{Sc}");

  private final Column.Type type;
  private final Evidence evidence;
  private final Notation trained;
  private final UnitCheck units;
  private final int thisYear = Year.now(ZoneOffset.UTC).getValue();
  private final boolean clock;
  private final DoubleSummaryStatistics days = new DoubleSummaryStatistics();
  private Notation.@Nullable Form form;
  private @Nullable Decimal decimal;
  private @Nullable DateOrder order;
  private @Nullable Integer firstYear;
  private boolean zoned;

  /**
   * What is known of a column.
   *
   * @param sample its first cells
   * @param whole all of its cells that can be seen; asked for only if the sample leaves a doubt
   * @param stated the decimal mark and the order of dates, where the user gave them
   * @param trained how it was written for the model that is to read it
   * @param suggestsPoint whether the rest of the file lets 1.234 pass for a decimal number
   */
  public record Evidence(
      Profile sample,
      Supplier<Profile> whole,
      Notation stated,
      Optional<Notation> trained,
      BooleanSupplier suggestsPoint) {}

  public ColumnParser(Column.Type type, Evidence evidence) {
    this.type = type;
    this.evidence = evidence;
    trained = evidence.trained().orElse(Notation.UNKNOWN);
    units = new UnitCheck(evidence.sample().numbers.unit(), evidence.trained());
    decimal = evidence.stated().decimal().or(evidence.sample()::decimal).orElse(null);
    order = evidence.stated().dates().orElse(null);
    form = evidence.trained().map(Notation::form).orElse(null);
    clock = (form == null ? evidence.sample().form() : form).isClock();
    firstYear = trained.firstYear().orElse(null);
  }

  /** Whether a point is known to be the decimal mark, so that a reader may parse 1.5 for itself. */
  public boolean knowsPoint() {
    return decimal == Decimal.POINT;
  }

  /** The value of a cell that has no padding; NaN if it is missing. */
  public double parse(String cell) {
    if (type == Column.Type.DATE) {
      return date(cell);
    }
    ClockText time = clock ? ClockText.of(cell) : null;
    NumberText number = time == null ? NumberText.of(cell) : null;
    if (number != null) {
      return checked(number.value(markFor(number, cell)), number.unit(), cell);
    }
    if (time == null && ACCOUNTING_ZERO.matcher(cell).matches()) {
      return 0;
    }
    if (time == null && Cells.isMissingNumber(cell)) {
      return Double.NaN;
    }
    time = time == null ? ClockText.of(cell) : time;
    if (time == null || (!clock && evidence.trained().isEmpty())) {
      throw fault(
          cell,
          "is not a "
              + (clock ? "time such as 21:15" : "number")
              + "; correct it, leave it empty, or declare it under missing"
              + UnitCheck.OTHERWISE);
    }
    form = form == null ? evidence.whole().get().form() : form;
    double value = time.in(form);
    if (Double.isNaN(value)) {
      throw fault(
          cell,
          form == Notation.Form.FEW_HOURS
              ? "has two parts, which may be hours or minutes, where training's had three; write it"
                  + " like 1:02:10"
              : clock
                  ? "has three parts, where the column's others, or training's, have two that may"
                      + " be hours or minutes; write them all one way"
                  : "is a time, but training had plain numbers here; write it as one of those");
    }
    return value;
  }

  /** Checks a number that needed no parsing, with its unit or the empty string, and returns it. */
  public double accept(double value, String unit) {
    if (unit.isEmpty() && !clock && Double.isFinite(value) && units.acceptsBare(value)) {
      return value;
    }
    return checked(value, unit, Cells.spell(value) + unit);
  }

  private double checked(double value, String unit, String cell) {
    if (Double.isInfinite(value)) {
      throw new InputException(
          "the value is infinite; give a finite number, or leave the cell empty");
    }
    if (clock && value != 0) {
      throw fault(cell, "is a plain number in a column of times; write it like 21:15 or 1:02:10");
    }
    units
        .faultOf(value, unit)
        .ifPresent(what -> {
          throw fault(cell, what);
        });
    return value;
  }

  private Decimal markFor(NumberText number, String cell) {
    if (decimal == null && number.hasMark()) {
      Profile whole = evidence.whole().get();
      // A pipe shows only its start, so this cell may be the first that tells.
      decimal = whole.decimal().or(number::onlyMark).or(trained::decimal).orElse(null);
      if (decimal == null
          && ((cell.indexOf(',') >= 0
                  ? !whole.numbers.groupsByCommas()
                  : whole.numbers.mayGroupByPoints())
              || !evidence.suggestsPoint().getAsBoolean())) {
        throw fault(
            cell,
            "could be read two ways, and no other row tells which; set data.decimal to point if it"
                + " means "
                + Cells.spell(number.value(Decimal.POINT))
                + ", or to comma if it means "
                + Cells.spell(number.value(Decimal.COMMA)));
      }
      decimal = decimal == null ? Decimal.POINT : decimal;
    }
    Decimal mark = decimal == null ? Decimal.POINT : decimal;
    if (!number.allows(mark)) {
      throw fault(
          cell,
          "is not a number with a decimal "
              + spelt(mark)
              + ", as the column's others are; write them all one way, or set data.decimal");
    }
    return mark;
  }

  private double date(String cell) {
    DateText date = DateText.of(cell);
    if (date == null && Cells.isMissingNumber(cell)) {
      return Double.NaN;
    }
    double value = Double.NaN;
    if (date != null) {
      order = order == null && date.dependsOnOrder() ? orderFor(date, cell) : order;
      DateOrder used = order == null ? DateOrder.DAY_FIRST : order;
      if (firstYear == null && date.shortYear()) {
        firstYear = evidence.whole().get().dates.firstYear(used, thisYear);
      }
      value = date.days(used, firstYear == null ? 0 : firstYear);
      zoned |= date.zoned();
    }
    if (Double.isNaN(value)) {
      throw fault(
          cell,
          "is not a "
              + (order == null ? "" : spelt(order) + " ")
              + "date; write it like 2026-03-31, or leave it empty");
    }
    days.accept(value);
    return value;
  }

  /** Null if nothing settles the order, but this date is the same in both. */
  private @Nullable DateOrder orderFor(DateText date, String cell) {
    DateEvidence column =
        (evidence.sample().dates.isSettled() ? evidence.sample() : evidence.whole().get()).dates;
    DateEvidence alone = new DateEvidence();
    alone.add(date);
    Optional<DateOrder> found =
        trained
            .dates()
            .filter(column::allows)
            .filter(date::allows)
            .or(column::order)
            .or(() -> alone.order().filter(_ -> !column.mayHaveYearFirst()));
    if (found.isEmpty() && (date.first() != date.second() || column.mayHaveYearFirst())) {
      throw fault(
          cell,
          column.mayHaveYearFirst()
              ? "could have its year first or last, and no other row tells which; set data.dates to"
                  + " year-first, day-first or month-first"
              : "could have its day or its month first, and no other row tells which; set"
                  + " data.dates to day-first or month-first");
    }
    return found.orElse(null);
  }

  /** How the cells so far were written. */
  public Notation notation() {
    if (type == Column.Type.NUMBER) {
      return Notation.UNKNOWN
          .withForm(clock && form != null ? form : Notation.Form.PLAIN)
          .withDecimal(Optional.ofNullable(decimal))
          .withUnit(units.seen());
    }
    Optional<Integer> years =
        Optional.ofNullable(firstYear)
            .or(() ->
                days.getCount() == 0
                    ? Optional.empty()
                    : Optional.of(
                        DateEvidence.firstYearAround(
                            yearOf(days.getMin()), yearOf(days.getMax()), thisYear)));
    return new Notation(
        Notation.Form.PLAIN,
        Optional.empty(),
        Optional.ofNullable(order),
        years,
        zoned,
        Optional.empty(),
        Set.of());
  }

  private static int yearOf(double days) {
    return LocalDate.ofEpochDay((long) Math.floor(days)).getYear();
  }

  private static String spelt(Enum<?> option) {
    return option.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static InputException fault(String cell, String what) {
    return new InputException(Cells.quote(cell) + " " + what);
  }
}
