package dev.backprop.core;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.core.internal.data.ColumnFacts;
import dev.backprop.core.internal.data.DeclaredMarkers;
import dev.backprop.core.internal.data.LabelCounts;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a dataset holds, as training would read it.
 *
 * @param notes the rows and columns that were left out
 */
public record DataProfile(long rows, List<ColumnProfile> columns, List<String> notes) {
  public DataProfile {
    columns = List.copyOf(columns);
    notes = List.copyOf(notes);
  }

  /**
   * One column. The numbers are NaN for text, and days since 1970 for dates.
   *
   * @param labels for text, its labels from the commonest down
   */
  public record ColumnProfile(
      Column column, long missing, double min, double mean, double max, List<String> labels) {}

  /** Reads the whole dataset. */
  public static DataProfile of(Dataset dataset) {
    return of(dataset, dataset.schema().columns(), Set.of(), List.of());
  }

  /** Of a pipeline's data, less the columns that it ignores, and with its categories as labels. */
  static DataProfile of(Plan plan) {
    Settings settings = plan.settings();
    Dataset dataset = DeclaredMarkers.cleaned(settings.data().plugin(), settings, Map.of());
    Columns columns = Columns.of(dataset);
    List<Column> ignored = plan.columns(columns, "ignore", settings.ignore());
    List<Column> categories = plan.columns(columns, "categories", settings.categories());
    return of(
        dataset,
        columns.all().stream()
            .filter(column -> !ignored.contains(column))
            .map(column ->
                categories.contains(column) ? new Column(column.name(), Column.Type.TEXT) : column)
            .toList(),
        Set.copyOf(settings.notMissing()),
        ignored.isEmpty()
            ? List.of()
            : List.of(
                "left out "
                    + Suggestions.listed(ignored.stream().map(Column::name).toList())
                    + ": listed under ignore"));
  }

  private static DataProfile of(
      Dataset dataset, List<Column> columns, Set<String> realWords, List<String> notes) {
    Rows rows;
    try (Stream<Table> tables = Columns.of(dataset).read(columns)) {
      rows = new Rows(tables.map(Rows.Part::of).toList());
    }
    ColumnFacts facts = new ColumnFacts(dataset.notations(), realWords, List.of(), Set.of());
    return new DataProfile(
        rows.size(),
        IntStream.range(0, columns.size())
            .mapToObj(index -> profile(rows, index, columns.get(index), facts))
            .toList(),
        Stream.concat(dataset.notes().stream(), notes.stream()).toList());
  }

  private static ColumnProfile profile(Rows rows, int index, Column column, ColumnFacts facts) {
    if (column.isText()) {
      List<LabelCounts.Label> labels =
          new LabelCounts(rows.texts(index), facts.declared(column)).commonestFirst();
      return new ColumnProfile(
          column,
          labels.stream()
              .filter(label -> label.text().isEmpty())
              .mapToLong(LabelCounts.Label::count)
              .sum(),
          Double.NaN,
          Double.NaN,
          Double.NaN,
          labels.stream().map(LabelCounts.Label::text).filter(text -> !text.isEmpty()).toList());
    }
    NumberSummary summary = NumberSummary.of(rows, index);
    return summary.count() == 0
        ? new ColumnProfile(
            column, summary.missing(), Double.NaN, Double.NaN, Double.NaN, List.of())
        : new ColumnProfile(
            column, summary.missing(), summary.min(), summary.mean(), summary.max(), List.of());
  }
}
