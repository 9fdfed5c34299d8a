package dev.backprop.datasets.files;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a look at a grid shows: its header, and its columns' types and notations. */
final class Survey {
  private static final int SAMPLED_CELLS = 20_000;
  private static final int LEAST_SAMPLED_ROWS = 200;

  private final Grid grid;
  private final Notation notation;
  private final Header header;
  private final List<Profile> sample;
  private final Map<Integer, Profile> whole = new HashMap<>();
  private final Map<String, Integer> positions = new LinkedHashMap<>();

  Survey(Grid grid, Optional<Boolean> hasHeader, Notation notation) {
    this.grid = grid;
    this.notation = notation;
    header =
        grid.declared()
            .map(
                schema -> new Header(1, schema.columns().stream().map(Column::name).toList(), true))
            .orElseGet(() -> Header.find(grid, hasHeader));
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
    try (Grid.Cursor records = open()) {
      Map<Integer, Integer> seen = new HashMap<>();
      for (Row record; !open.isEmpty() && (record = records.next()) != null; ) {
        boolean anyDone = false;
        for (int position : open) {
          Profile profile = profiles.get(position);
          profile.add(cell(record, position));
          anyDone |= !profile.isEmpty() && seen.merge(position, 1, Integer::sum) == sampledRows;
        }
        if (anyDone) {
          open.removeIf(position -> seen.getOrDefault(position, 0) == sampledRows);
        }
      }
    }
    return profiles;
  }

  private String cell(Row row, int position) {
    String text = row.text(position);
    return notation.isMarker(text) ? "" : text;
  }

  private Grid.Cursor open() {
    return grid.open(header.firstLine());
  }

  /** See {@link Grid#openAll}. */
  Grid.Cursor openAll(Runnable beforeWaiting) {
    return grid.openAll(header.firstLine(), beforeWaiting);
  }

  String name() {
    return grid.name();
  }

  Notation notation() {
    return notation;
  }

  Header header() {
    return header;
  }

  Schema schema() {
    return grid.declared().orElseGet(() -> Schema.of(columns()));
  }

  private List<Column> columns() {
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
  Optional<Decimal> likelyDecimal(int position) {
    return sample.get(position).decimal();
  }

  /** The decimal mark, if any row of the column settles it. */
  Optional<Decimal> decimal(int position) {
    return likelyDecimal(position).or(() -> whole(position).decimal());
  }

  /**
   * Whether 1.234 is a decimal number when its own column does not tell. It is, unless the file
   * looks as though it was saved where the comma is the decimal mark.
   */
  boolean suggestsPoint() {
    List<Decimal> marks =
        sample.stream()
            .filter(profile -> profile.type() == Column.Type.NUMBER)
            .flatMap(profile -> profile.decimal().stream())
            .toList();
    return !marks.contains(Decimal.COMMA)
        && (!grid.suggestsDecimalComma() || marks.contains(Decimal.POINT));
  }

  /** The order of day and month, if any row of the column settles it. */
  Optional<DateOrder> dateOrder(int position) {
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
      try (Grid.Cursor records = open()) {
        for (Row record; (record = records.next()) != null; ) {
          for (int index = 0; index < open.length; index++) {
            profiles.get(index).add(cell(record, open[index]));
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
