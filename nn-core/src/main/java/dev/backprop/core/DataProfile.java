package dev.backprop.core;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.core.internal.data.Columns;
import dev.backprop.core.internal.data.LabelCounts;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.encoding.NumberSummary;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a dataset holds, as training would read it. */
public record DataProfile(long rows, List<ColumnProfile> columns) {
  public DataProfile {
    columns = List.copyOf(columns);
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
    Columns columns = Columns.of(dataset);
    Rows rows;
    try (Stream<Table> tables = columns.read(columns.all())) {
      rows = new Rows(tables.map(Rows.Part::of).toList());
    }
    return new DataProfile(
        rows.size(),
        IntStream.range(0, columns.all().size())
            .mapToObj(index -> profile(rows, index, columns.all().get(index)))
            .toList());
  }

  private static ColumnProfile profile(Rows rows, int index, Column column) {
    if (column.isText()) {
      List<LabelCounts.Label> labels = new LabelCounts(rows.texts(index)).commonestFirst();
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
