package dev.backprop.datasets.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.backprop.api.Cells;
import dev.backprop.api.text.Profile;
import dev.backprop.datasets.grid.Row;
import java.io.Reader;
import java.io.StringReader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
  private static final int TITLE_ROWS = 3;
  private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+]?[\\d.]+([eE][-+]?\\d+)?");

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
    boolean free = stated.isEmpty() && !hint.lookingAt();
    if (free && best.separator() == ',' && isOneColumnOfNumbers(head)) {
      return with('\t', head);
    }
    return free && bestScore <= TITLE_ROWS && isSpacedNumbers(head) ? with(' ', head) : best;
  }

  /** Under a header of one name, the commas of 100,5 and 1,200 belong to the numbers. */
  private static boolean isOneColumnOfNumbers(String head) {
    List<String> lines =
        head.lines().map(Cells::strip).filter(line -> !line.isEmpty()).limit(SAMPLED_ROWS).toList();
    return lines.size() > 1
        && !lines.get(0).contains(",")
        && Profile.kindOf(lines.get(0)) == Profile.Kind.WORD
        && lines.stream().anyMatch(line -> line.contains(","))
        && lines.stream()
            .skip(1)
            .allMatch(line ->
                !line.endsWith(",")
                    && !line.startsWith(",")
                    && (Profile.kindOf(line) == Profile.Kind.NUMBER
                        || Cells.isMissingNumber(line)));
  }

  /** Spaces also lie within cells, so they separate only where the last rows are mostly numbers. */
  private static boolean isSpacedNumbers(String head) {
    List<String> lines = head.lines().filter(line -> !line.isBlank()).limit(SAMPLED_ROWS).toList();
    List<String[]> rows =
        lines.stream().skip(lines.size() / 2).map(line -> line.strip().split(" +", -1)).toList();
    return !rows.isEmpty()
        && rows.stream().allMatch(cells -> cells.length > 1)
        && 2 * rows.stream().flatMap(Stream::of).filter(PLAIN_NUMBER.asMatchPredicate()).count()
            > rows.stream().mapToLong(cells -> cells.length).sum()
        && rows.stream().flatMap(Stream::of).noneMatch(cell -> cell.matches("(?s).*[\t;|,].*"))
        && lines.get(0).strip().contains(" ");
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
    Iterator<Row> records = parse(new StringReader(head)).iterator();
    try {
      for (int row = 0; row < SAMPLED_ROWS && records.hasNext(); row++) {
        Row record = records.next();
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

  CsvReader<Row> parse(Reader reader) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(false)
        .trimWhitespacesAroundQuotes(paddedQuotes)
        .build(new Handler(separator == ' '), reader);
  }

  /** Collects a row's cells. Where spaces separate them, a run of spaces counts as one. */
  private static final class Handler extends AbstractBaseCsvCallbackHandler<Row> {
    private final Row row = new Row();
    private final boolean spaced;

    Handler(boolean spaced) {
      this.spaced = spaced;
    }

    @Override
    protected void handleBegin(long line) {
      row.begin(line);
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      if (!spaced || length > 0 || quoted) {
        row.add(buffer, offset, length, quoted);
      }
    }

    @Override
    protected Row buildRecord() {
      return row;
    }
  }
}
