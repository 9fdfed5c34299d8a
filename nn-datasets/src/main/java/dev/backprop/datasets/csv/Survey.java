package dev.backprop.datasets.csv;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a look at a file shows: its dialect, its header, and its columns' types and notations. */
final class Survey {
  private static final int HEAD_CHARACTERS = 1 << 16;
  private static final int SAMPLED_CELLS = 20_000;
  private static final int LEAST_SAMPLED_ROWS = 200;

  private final Text text;
  private final Dialect dialect;
  private final Header header;
  private final List<Profile> sample;
  private final Map<Integer, Profile> whole = new HashMap<>();
  private final Map<String, Integer> positions = new LinkedHashMap<>();

  Survey(Text text, Optional<Character> separator, Optional<Boolean> hasHeader) {
    this.text = text;
    String head = text.head(HEAD_CHARACTERS);
    dialect = Dialect.of(head, separator);
    header = Header.find(text, dialect, Dialect.HINT.matcher(head).lookingAt() ? 2 : 1, hasHeader);
    sample = sample();
    for (int position = 0; position < sample.size(); position++) {
      String name = header.names().get(position);
      if (!name.isEmpty() || !sample.get(position).isEmpty()) {
        positions.putIfAbsent(name.isEmpty() ? "unnamed" + (position + 1) : name, position);
      }
    }
  }

  /** Profiles the first rows, and reads on for any column that has had no value yet. */
  private List<Profile> sample() {
    List<Profile> profiles = Stream.generate(Profile::new).limit(header.names().size()).toList();
    List<Integer> open = new ArrayList<>(IntStream.range(0, profiles.size()).boxed().toList());
    int sampledRows = Math.max(LEAST_SAMPLED_ROWS, SAMPLED_CELLS / profiles.size());
    try (CsvRows records = open()) {
      Map<Integer, Integer> seen = new HashMap<>();
      for (CsvRow record; !open.isEmpty() && (record = records.next()) != null; ) {
        boolean anyDone = false;
        for (int position : open) {
          Profile profile = profiles.get(position);
          profile.add(record.text(position));
          anyDone |= !profile.isEmpty() && seen.merge(position, 1, Integer::sum) == sampledRows;
        }
        if (anyDone) {
          open.removeIf(position -> seen.getOrDefault(position, 0) == sampledRows);
        }
      }
    }
    return profiles;
  }

  CsvRows open() {
    return new CsvRows(text, dialect, header.firstLine());
  }

  String name() {
    return text.name();
  }

  Header header() {
    return header;
  }

  List<Column> columns() {
    return positions.entrySet().stream()
        .map(column -> new Column(column.getKey(), sample.get(column.getValue()).type()))
        .toList();
  }

  int position(String name) {
    Integer position = positions.get(name);
    if (position == null) {
      throw new InputException(name() + ": there is no column " + Cells.quote(name));
    }
    return position;
  }

  /** The decimal mark, if the first rows settle it. */
  Optional<Csv.Decimal> likelyDecimal(int position) {
    return sample.get(position).decimal();
  }

  /** The decimal mark, if any row of the column settles it. */
  Optional<Csv.Decimal> decimal(int position) {
    return likelyDecimal(position).or(() -> whole(position).decimal());
  }

  /**
   * Whether 1.234 is a decimal number when its own column does not tell. It is, unless the file
   * looks as though it was saved where the comma is the decimal mark.
   */
  boolean suggestsPoint() {
    List<Csv.Decimal> marks =
        sample.stream()
            .filter(profile -> profile.type() == Column.Type.NUMBER)
            .flatMap(profile -> profile.decimal().stream())
            .toList();
    return !marks.contains(Csv.Decimal.COMMA)
        && (dialect.separator() != ';' || marks.contains(Csv.Decimal.POINT));
  }

  /** The order of day and month, if any row of the column settles it. */
  Optional<Csv.DateOrder> dateOrder(int position) {
    return sample.get(position).dateOrder().or(() -> whole(position).dateOrder());
  }

  /** Profiles, in one pass, every row of this column and of all others that are not yet settled. */
  private synchronized Profile whole(int wanted) {
    if (!whole.containsKey(wanted)) {
      int[] open =
          IntStream.range(0, sample.size())
              .filter(position -> position == wanted || isUnsettled(sample.get(position)))
              .filter(position -> !whole.containsKey(position))
              .toArray();
      List<Profile> profiles = Stream.generate(Profile::new).limit(open.length).toList();
      try (CsvRows records = open()) {
        for (CsvRow record; (record = records.next()) != null; ) {
          for (int index = 0; index < open.length; index++) {
            profiles.get(index).add(record.text(open[index]));
          }
        }
      }
      for (int index = 0; index < open.length; index++) {
        whole.put(open[index], profiles.get(index));
      }
    }
    return requireNonNull(whole.get(wanted));
  }

  private static boolean isUnsettled(Profile profile) {
    return profile.type() != Column.Type.TEXT
        && profile.decimal().isEmpty()
        && profile.dateOrder().isEmpty();
  }
}
