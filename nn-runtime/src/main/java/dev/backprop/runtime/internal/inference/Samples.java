package dev.backprop.runtime.internal.inference;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.ForwardingDataset;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.table.Tables;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Which columns of a series or a signal hold its samples. */
public final class Samples {
  private static final Pattern CLOCK =
      Pattern.compile("(?i)t|n|(time|timestamp|sample|index|step|id)([ _(].*)?|unnamed.*");
  private static final Pattern LAST_NUMBER = Pattern.compile("-?[\\d.]*\\d(?=\\D*$)");

  private Samples() {}

  /** Whether a column of a recording, by its name, counts the samples and is not a channel. */
  public static boolean isClock(String column) {
    return CLOCK.matcher(column).matches();
  }

  /** What the names of one channel's samples share. */
  public static String channelName(String column) {
    return LAST_NUMBER.matcher(column).replaceFirst("");
  }

  /**
   * Among signals, a padded number is a sample and a time of day is none, unless it is a target.
   */
  public static Dataset ofSignals(Dataset data, List<String> targets) {
    List<Column> kept = named(data, targets);
    return retyped(data, kept::contains, kept::contains);
  }

  /**
   * In a series, a padded number is a number. A time of day is one only if it is asked for, or is
   * alone.
   */
  public static Dataset ofSeries(Dataset data, List<String> values) {
    List<Column> stated = named(data, values);
    boolean alone =
        data.schema().columns().stream()
                    .filter(column -> column.type() == Column.Type.NUMBER)
                    .count()
                == 1
            && stated.isEmpty();
    return retyped(data, padded -> false, clock -> alone || stated.contains(clock));
  }

  private static List<Column> named(Dataset data, List<String> names) {
    Columns columns = Columns.of(data);
    return columns.expand(names).stream().flatMap(name -> columns.find(name).stream()).toList();
  }

  private static Dataset retyped(
      Dataset data, Predicate<Column> staysCode, Predicate<Column> staysNumber) {
    Map<String, Notation> notations = data.notations();
    Schema schema = data.schema();
    List<Column> columns =
        schema.columns().stream()
            .map(column -> {
              Notation.Form form = notations.getOrDefault(column.name(), Notation.UNKNOWN).form();
              return form == Notation.Form.PADDED && !staysCode.test(column)
                  ? new Column(column.name(), Column.Type.NUMBER)
                  : form.isClock() && !staysNumber.test(column)
                      ? new Column(column.name(), Column.Type.TEXT)
                      : column;
            })
            .toList();
    return columns.equals(schema.columns())
        ? data
        : new ForwardingDataset(data) {
          @Override
          public Schema schema() {
            return new Schema(
                columns, schema.targets(), schema.task(), schema.split(), schema.weights());
          }
        };
  }

  /**
   * The signals that have a sample among their first columns. Tells {@code notes} of the others.
   */
  public static Rows withoutEmptySignals(
      Rows rows, int columns, String label, Consumer<String> notes) {
    Rows filled = new Rows(rows.parts().stream().map(part -> withSamples(part, columns)).toList());
    reportEmptySignals(label, rows.size(), rows.size() - filled.size(), notes);
    return filled;
  }

  /**
   * Tells of signals that have no samples.
   *
   * @throws InputException if none has any
   */
  public static void reportEmptySignals(
      String label, long signals, long empty, Consumer<String> notes) {
    if (empty == signals) {
      throw new InputException(label + ": none of its signals has a sample");
    }
    if (empty > 0) {
      notes.accept(
          label + ": left out " + empty + " of " + signals + " signals, which have no samples");
    }
  }

  public static Rows.Part withSamples(Rows.Part part, int columns) {
    Table table = part.table();
    return part.where(row -> !Tables.isEmpty(table, row, columns));
  }
}
