package dev.backprop.runtime.internal.format;

import dev.backprop.api.DateOrder;
import dev.backprop.api.Decimal;
import dev.backprop.api.Notation;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.util.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@link TrainingData} as it is stored. */
record StoredData(List<Map<String, Object>> notations, List<List<String>> rows) {
  /** The one key that is no name of Java's. */
  private static final String FIRST_YEAR = "first-year";

  /** Columns that were written alike, as the thousands of a signal are, share an entry. */
  private record Alike(
      List<String> columns,
      Notation.Form form,
      boolean zoned,
      @Nullable Decimal decimal,
      @Nullable DateOrder dates,
      @Nullable String unit) {}

  static StoredData of(TrainingData data) {
    Map<Notation, List<String>> alike = new LinkedHashMap<>();
    data.notations()
        .forEach(
            (name, notation) -> alike.computeIfAbsent(notation, _ -> new ArrayList<>()).add(name));
    return new StoredData(
        alike.entrySet().stream().map(each -> entry(each.getKey(), each.getValue())).toList(),
        data.rows().filters());
  }

  private static Map<String, Object> entry(Notation notation, List<String> columns) {
    Map<String, Object> entry =
        Json.object(
            new Alike(
                columns,
                notation.form(),
                notation.zoned(),
                notation.decimal().orElse(null),
                notation.dates().orElse(null),
                notation.unit().orElse(null)));
    notation.firstYear().ifPresent(year -> entry.put(FIRST_YEAR, year));
    return entry;
  }

  TrainingData remembered() {
    Map<String, Notation> byName = new LinkedHashMap<>();
    for (Map<String, Object> entry : notations) {
      Alike alike = Json.bind(entry, Alike.class);
      Notation notation =
          new Notation(
              alike.form(),
              Optional.ofNullable(alike.decimal()),
              Optional.ofNullable(alike.dates()),
              Optional.ofNullable((Integer) entry.get(FIRST_YEAR)),
              alike.zoned(),
              Optional.ofNullable(alike.unit()),
              Set.of());
      alike.columns().forEach(name -> byName.put(name, notation));
    }
    return new TrainingData(byName, new RowHistory(rows));
  }
}
