package dev.backprop.core.internal.data;

import com.google.common.collect.Sets;
import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Notation;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.table.Columns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What was declared or found of a problem's columns, by name.
 *
 * @param realWords words that the pipeline declares to be labels, though they look missing
 * @param counters inputs that count the rows
 * @param used inputs to learn from, even if they count the rows or look like identifiers
 */
public record ColumnFacts(
    Map<String, Notation> notations,
    Set<String> realWords,
    List<String> counters,
    Set<String> used) {
  /** For columns that a run made itself. */
  public static final ColumnFacts NONE = new ColumnFacts(Map.of(), Set.of(), List.of(), Set.of());

  /** As far as a dataset has been read. */
  public static ColumnFacts of(Settings settings, Dataset data) {
    Columns columns = Columns.of(data);
    return new ColumnFacts(
        data.notations(),
        Set.copyOf(settings.notMissing()),
        List.of(),
        columns.expand(settings.use()).stream()
            .flatMap(name -> columns.find(name).stream())
            .map(Column::name)
            .collect(Collectors.toSet()));
  }

  public ColumnFacts withCounters(List<String> names) {
    return new ColumnFacts(notations, realWords, names, used);
  }

  ColumnFacts usingCounters() {
    return new ColumnFacts(
        notations, realWords, List.of(), Sets.union(used, Set.copyOf(counters)).immutableCopy());
  }

  /** The labels of a column that stay as they are written. */
  public Set<String> declared(Column column) {
    return Sets.union(
        notations.getOrDefault(column.name(), Notation.UNKNOWN).labels(),
        realWords.stream().filter(Cells::isMissing).collect(Collectors.toSet()));
  }

  /** What a model is to remember of some columns. Numbers that came as such had no unit. */
  public Map<String, Notation> remembered(Stream<Column> columns) {
    Map<String, Notation> kept = new LinkedHashMap<>();
    columns.forEach(column -> {
      Notation own = notations.getOrDefault(column.name(), Notation.UNKNOWN);
      kept.put(
          column.name(), column.isText() ? Notation.UNKNOWN : own.withUnit(own.unit().orElse("")));
    });
    return kept;
  }
}
