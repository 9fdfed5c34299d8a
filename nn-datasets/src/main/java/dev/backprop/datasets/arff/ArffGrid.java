package dev.backprop.datasets.arff;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.datasets.grid.Grid;
import dev.backprop.datasets.grid.Row;
import dev.backprop.datasets.text.Lines;
import dev.backprop.datasets.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of an ARFF file. */
final class ArffGrid implements Grid {
  /** The column that holds the rows' weights, where any row has one. */
  private static final String WEIGHT = "(weight)";

  private static final Pattern WEIGHTED =
      Pattern.compile("[,}\\s]\\s*\\{\\s*[-+.\\deE]+\\s*}\\s*(%|$)");

  private final Text text;
  private final List<ArffAttribute> attributes = new ArrayList<>();
  private final long dataLine;
  private final boolean weighted;

  ArffGrid(Text text) {
    this.text = text;
    try (Lines lines = new Lines(text)) {
      readHeader(lines);
      dataLine = lines.number();
      String line = lines.next();
      while (line != null
          && (line.startsWith("%") || line.indexOf('{', 1) < 0 || !WEIGHTED.matcher(line).find())) {
        line = lines.next();
      }
      weighted = line != null;
    }
  }

  private void readHeader(Lines lines) {
    for (ArffLine line; (line = nextLine(lines)) != null; ) {
      String word = line.value().text().toLowerCase(Locale.ROOT);
      if (word.equals("@data") && !attributes.isEmpty()) {
        return;
      }
      if (word.equals("@attribute") && attributes.size() < Schema.MAX_COLUMNS) {
        attributes.add(ArffAttribute.parse(line, lines));
      } else if (!word.equals("@relation")) {
        break;
      }
    }
    throw lines.fault(
        "an ARFF file has @relation, up to "
            + Schema.MAX_COLUMNS
            + " @attribute lines, and then @data");
  }

  private static @Nullable ArffLine nextLine(Lines lines) {
    for (String text; (text = lines.next()) != null; ) {
      ArffLine line = new ArffLine(text, lines);
      if (line.hasMore()) {
        return line;
      }
    }
    return null;
  }

  @Override
  public String name() {
    return text.name();
  }

  @Override
  public Optional<Schema> declared() {
    List<Column> columns = attributes.stream().map(ArffAttribute::column).toList();
    List<String> target = List.of(columns.getLast().name());
    return Optional.of(
        weighted
            ? Schema.of(
                    Stream.concat(
                            columns.stream(), Stream.of(new Column(WEIGHT, Column.Type.NUMBER)))
                        .toList())
                .withTargets(target)
                .withWeights(WEIGHT)
            : Schema.of(columns).withTargets(target));
  }

  @Override
  public Set<String> labels(int position) {
    return position < attributes.size() ? attributes.get(position).labels() : Set.of();
  }

  @Override
  public Cursor open(long firstLine) {
    Lines lines = new Lines(text);
    while (lines.number() < dataLine) {
      lines.next();
    }
    Row row = new Row();
    return new Cursor() {
      @Override
      public @Nullable Row next() {
        ArffLine line = nextLine(lines);
        if (line == null) {
          return null;
        }
        List<ArffLine.Value> values = line.take('{') ? sparse(line, lines) : dense(line, lines);
        row.begin(lines.number());
        for (int index = 0; index < values.size(); index++) {
          row.add(attributes.get(index).cell(values.get(index), lines));
        }
        if (weighted) {
          row.add(weight(line, lines));
        } else if (line.hasMore()) {
          throw misplaced(lines);
        }
        return row;
      }

      @Override
      public void close() {
        lines.close();
      }
    };
  }

  private List<ArffLine.Value> dense(ArffLine line, Lines lines) {
    List<ArffLine.Value> values = new ArrayList<>();
    while (line.hasMore() && !line.isAt('{')) {
      values.add(line.value());
    }
    if (values.size() != attributes.size()) {
      throw lines.fault(
          "the row has "
              + values.size()
              + " values, but there are "
              + attributes.size()
              + " attributes; write ? for a missing value, and put quotes around one that holds a"
              + " space or a comma");
    }
    return values;
  }

  private List<ArffLine.Value> sparse(ArffLine line, Lines lines) {
    List<ArffLine.Value> values =
        new ArrayList<>(attributes.stream().map(ArffAttribute::zero).toList());
    while (!line.take('}')) {
      String index = line.value().text();
      if (!index.matches("\\d{1,6}") || Integer.parseInt(index) >= values.size()) {
        throw lines.fault(
            Cells.quote(index)
                + " is not the number of an attribute; give 0 to "
                + (values.size() - 1));
      }
      values.set(Integer.parseInt(index), line.value());
    }

    return values;
  }

  private static String weight(ArffLine line, Lines lines) {
    boolean given = line.take('{');
    String weight = given ? line.value().text() : "1";
    if ((given && !line.take('}')) || line.hasMore()) {
      throw misplaced(lines);
    }
    return weight;
  }

  private static InputException misplaced(Lines lines) {
    return lines.fault("something follows the values; only a weight may, such as {5}");
  }
}
