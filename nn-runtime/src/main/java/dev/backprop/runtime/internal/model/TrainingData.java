package dev.backprop.runtime.internal.model;

import dev.backprop.api.DateOrder;
import dev.backprop.api.Decimal;
import dev.backprop.api.Notation;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.util.Fields;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a model remembers of the data that it was trained on.
 *
 * @param notations by name, how each column that it reads was written
 */
public record TrainingData(Map<String, Notation> notations, RowHistory rows) {
  public static final TrainingData UNKNOWN = new TrainingData(Map.of(), RowHistory.UNKNOWN);

  /** Columns that were written alike, as the thousands of a signal are, share an entry. */
  public Map<String, Object> write() {
    Map<Notation, List<String>> alike = new LinkedHashMap<>();
    notations.forEach(
        (name, notation) -> alike.computeIfAbsent(notation, _ -> new ArrayList<>()).add(name));
    return Fields.object(
        "notations",
        alike.entrySet().stream().map(each -> write(each.getKey(), each.getValue())).toList(),
        "rows",
        rows.filters());
  }

  private static Map<String, Object> write(Notation notation, List<String> columns) {
    Map<String, Object> json =
        Fields.object(
            "columns",
            columns,
            "form",
            Suggestions.folded(notation.form().name()),
            "zoned",
            notation.zoned());
    notation.decimal().ifPresent(mark -> json.put("decimal", Suggestions.folded(mark.name())));
    notation.dates().ifPresent(order -> json.put("dates", Suggestions.folded(order.name())));
    notation.firstYear().ifPresent(year -> json.put("first-year", year));
    notation.unit().ifPresent(unit -> json.put("unit", unit));
    return json;
  }

  public static TrainingData read(Fields json) {
    Map<String, Notation> notations = new LinkedHashMap<>();
    for (Fields entry : json.list("notations", Fields::of)) {
      Notation notation =
          new Notation(
              entry.choice("form", Notation.Form.class),
              entry.optional("decimal", key -> entry.choice(key, Decimal.class)),
              entry.optional("dates", key -> entry.choice(key, DateOrder.class)),
              entry.optional("first-year", entry::integer),
              (Boolean) entry.value("zoned"),
              entry.optional("unit", entry::text),
              Set.of());
      entry.texts("columns").forEach(name -> notations.put(name, notation));
    }
    return new TrainingData(
        notations,
        new RowHistory(
            json.list(
                "rows", pieces -> ((List<?>) pieces).stream().map(String.class::cast).toList())));
  }
}
