package dev.backprop.datasets.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.backprop.api.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a file that are not blank. */
final class CsvRows implements AutoCloseable {
  private final Text text;
  private final CsvReader<CsvRow> reader;
  private final Iterator<CsvRow> iterator;
  private final long firstLine;
  private long line;

  /** Skips the rows that start before {@code firstLine}. */
  CsvRows(Text text, Dialect dialect, long firstLine) {
    this.text = text;
    this.firstLine = firstLine;
    try {
      reader = dialect.parse(text.open());
    } catch (IOException e) {
      throw text.unreadable(e);
    }
    iterator = reader.iterator();
  }

  /** The next row, valid until the following call; null at the end. */
  @Nullable CsvRow next() {
    try {
      while (iterator.hasNext()) {
        CsvRow record = iterator.next();
        line = record.line();
        if (line >= firstLine && !record.isBlank()) {
          return record;
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw text.unreadable(requireNonNull(e.getCause()));
    } catch (CsvParseException e) {
      String fault =
          e.getCause() instanceof InputException limit
              ? limit.getMessage()
              : "a quoted cell is not closed properly, or is longer than 16 million characters; end"
                  + " it with \", and write a quote inside it as \"\"";
      throw new InputException(text.name() + ", row " + (line + 1) + ": " + fault, e);
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }
}
