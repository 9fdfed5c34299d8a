package dev.backprop.datasets.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.io.StringReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a file is cut into cells.
 *
 * @param paddedQuotes whether quoted cells have spaces around them, which takes a slower parser
 */
record Dialect(char separator, boolean paddedQuotes) {
  /** Excel's hint, on a first line of its own. */
  static final Pattern HINT = Pattern.compile("\"?sep=(.)\"?\\R", Pattern.CASE_INSENSITIVE);

  /** A comma comes last and so loses a tie, because it is also a decimal mark. */
  private static final String SEPARATORS = "\t;|,";

  private static final int SAMPLED_ROWS = 200;

  /** Chooses the separator that cuts the most rows into one same number of cells. */
  static Dialect of(String head, Optional<Character> stated) {
    Matcher hint = HINT.matcher(head);
    String candidates =
        stated.map(String::valueOf).orElse(hint.lookingAt() ? hint.group(1) : SEPARATORS);
    Dialect best = with(candidates.charAt(candidates.length() - 1), head);
    int bestScore = 0;
    for (int index = 0; index < candidates.length(); index++) {
      Dialect dialect = with(candidates.charAt(index), head);
      int score = dialect.agreeingRows(head);
      if (score > bestScore) {
        best = dialect;
        bestScore = score;
      }
    }
    return best;
  }

  private static Dialect with(char separator, String head) {
    return new Dialect(
        separator,
        separator != ' '
            && (head.contains(separator + " \"")
                || head.contains("  \"")
                || head.contains("\" " + separator)
                || head.contains("\"  ")));
  }

  private int agreeingRows(String head) {
    Map<Integer, Integer> rowsBySize = new HashMap<>();
    Iterator<CsvRow> records = parse(new StringReader(head)).iterator();
    try {
      for (int row = 0; row < SAMPLED_ROWS && records.hasNext(); row++) {
        CsvRow record = records.next();
        if (!record.isBlank()) {
          rowsBySize.merge(record.size(), 1, Integer::sum);
        }
      }
    } catch (CsvParseException e) {
      // A wrong separator, or a head that ends inside a quote: the rows so far are the evidence.
    }
    int single = rowsBySize.getOrDefault(1, 0);
    rowsBySize.remove(1);
    int agreeing = rowsBySize.values().stream().max(Comparator.naturalOrder()).orElse(0);
    // A few cells of a one-column file may hold a separator; a table may have a few titles.
    return single > 10 && single > agreeing ? 0 : agreeing;
  }

  CsvReader<CsvRow> parse(Reader reader) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(false)
        .trimWhitespacesAroundQuotes(paddedQuotes)
        .build(new CsvRow(), reader);
  }
}
