package dev.backprop.datasets.csv;

import dev.backprop.api.Cells;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Source;
import java.nio.charset.Charset;
import java.util.Optional;

/** The {@code csv} dataset. */
public final class Csv extends PluginFactory<Dataset, Csv.Options> {
  /** The mark between the whole part of a number and its fraction. */
  public enum Decimal {
    POINT,
    COMMA
  }

  /** How a date such as 03/04/2026 is read. */
  public enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST
  }

  public record Options(
      @Option(help = "The file") Source path,
      @Option(help = "The character between cells, or tab; found from the file if not given")
          Optional<String> separator,
      @Option(help = "Whether the first row names the columns; found from the file if not given")
          Optional<Boolean> header,
      @Option(help = "The decimal mark; found from each column if not given")
          Optional<Decimal> decimal,
      @Option(help = "The order in dates like 03/04/2026; found from each column if not given")
          Optional<DateOrder> dates,
      @Option(help = "The character encoding", defaultValue = "UTF-8") String encoding) {}

  public Csv() {
    super(
        "csv",
        "A file of comma-, semicolon-, tab- or bar-separated values",
        Dataset.class,
        Options.class);
  }

  @Override
  public Dataset create(Options options) {
    Optional<String> separator =
        options
            .separator()
            .map(text -> text.equalsIgnoreCase("tab") || text.equals("\\t") ? "\t" : text);
    if (separator.isPresent() && !separator.get().matches("[^\"\\r\\n]")) {
      throw new InputException(
          "separator is "
              + Cells.quote(separator.get())
              + "; give one character other than a quote, or tab");
    }
    Charset charset;
    try {
      charset = Charset.forName(options.encoding());
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "encoding is "
              + Cells.quote(options.encoding())
              + "; give a name such as UTF-8, UTF-16 or windows-1252",
          e);
    }
    return new CsvDataset(
        options, new Text(options.path(), charset), separator.map(text -> text.charAt(0)));
  }
}
