package dev.backprop.runtime.internal.predict;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Notation;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.model.Trained;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns Java values, by column name, into a table of one row. */
public final class NamedValues {
  /** Whole numbers from here on may not be exact as a double, which matters to a label. */
  private static final double EXACT = 1e15;

  /** For each input of dates, by its key, whether its times had a zone in training. */
  private final Map<String, Boolean> zoned = new HashMap<>();

  public NamedValues(Trained model) {
    model.needed().stream()
        .filter(column -> column.type() == Column.Type.DATE)
        .forEach(column ->
            zoned.put(
                Cells.nameKey(column.name()),
                model.data().notations().getOrDefault(column.name(), Notation.UNKNOWN).zoned()));
  }

  public Table row(Map<String, ? extends @Nullable Object> values) {
    Table.Builder row = Table.builder().places(only -> "the values");
    values.forEach((name, value) -> {
      Boolean hadZone = zoned.isEmpty() ? null : zoned.get(Cells.nameKey(name));
      // A float stands for the decimal that it prints as.
      double number =
          value instanceof Float
              ? Double.parseDouble(value.toString())
              : value instanceof Number given ? given.doubleValue() : Double.NaN;
      if (hadZone == null
          && (Math.abs(number) < EXACT || (Double.isFinite(number) && value instanceof Double))) {
        row.numbers(name, number);
      } else {
        row.text(name, text(value, Boolean.TRUE.equals(hadZone)));
      }
    });
    return row.build();
  }

  /** JDBC's types hold a local time, unless training shows that the column holds instants. */
  private static String text(@Nullable Object value, boolean hadZone) {
    if (value instanceof ZonedDateTime time) {
      return time.toInstant().toString();
    }
    if (value instanceof java.sql.Timestamp time) {
      return (hadZone ? time.toInstant() : time.toLocalDateTime()).toString();
    }
    if (value instanceof java.sql.Date || value instanceof java.sql.Time) {
      return value.toString();
    }
    return value instanceof java.util.Date time
        ? time.toInstant().toString()
        : Objects.toString(value, "");
  }
}
