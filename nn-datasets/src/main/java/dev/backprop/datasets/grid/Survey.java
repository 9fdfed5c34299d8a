package dev.backprop.datasets.grid;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.DateOrder;
import dev.backprop.api.Decimal;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import dev.backprop.api.Schema;
import dev.backprop.api.text.ColumnParser;
import dev.backprop.api.text.Profile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a look at a grid shows: its header, and its columns' types and notations. */
final class Survey {
  private static final int SAMPLED_CELLS = 20_000;
  private static final int LEAST_SAMPLED_ROWS = 200;
  private static final Pattern PLAIN_WORD = Pattern.compile("(?!NA$)[\\p{L}\\d]+");

  private final Grid grid;
  private final ReaderSettings settings;
  private final Header header;
  private final List<Profile> sample;
  private final List<Column.Type> types;
  private final Map<Integer, Profile> whole = new HashMap<>();
  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final Map<Integer, Notation> trained = new HashMap<>();

  /** By column, how many more plain words have quotes, which they do not need, than have none. */
  private final Map<Integer, Integer> quoting = new HashMap<>();

  private @Nullable Set<Long> leadingTotals;
  private long sampledRows;
  private boolean leadsWithTotal;

  /** How many sampled rows come straight after another, with no empty line between. */
  private long adjacentRows;

  Survey(Grid grid, ReaderSettings settings) {
    this.grid = grid;
    this.settings = settings;
    Optional<Schema> declared = grid.declared();
    header =
        declared
            .map(
                schema -> new Header(1, schema.columns().stream().map(Column::name).toList(), true))
            .orElseGet(
                () -> Header.find(grid, settings.header(), settings.hints().trained().keySet()));
    sample = sample();
    types =
        declared
            .map(schema -> schema.columns().stream().map(Column::type))
            .orElseGet(() -> sample.stream().map(Profile::type))
            .toList();
    for (int position = 0; position < sample.size(); position++) {
      String name = header.names().get(position);
      if (!name.isEmpty() || !sample.get(position).isEmpty()) {
        positions.putIfAbsent(name.isEmpty() ? "unnamed" + (position + 1) : name, position);
      }
    }
    matchTraining();
  }

  /** Profiles the first rows, and reads on for any column that has had no value yet. */
  private List<Profile> sample() {
    List<Profile> profiles = Stream.generate(Profile::new).limit(header.names().size()).toList();
    List<Integer> open = new ArrayList<>(IntStream.range(0, profiles.size()).boxed().toList());
    int wanted = Math.max(LEAST_SAMPLED_ROWS, SAMPLED_CELLS / profiles.size());
    int[] seen = new int[profiles.size()];
    long[] lastLine = {0};
    eachRow(row -> {
      if (sampledRows == 0 || leadsWithTotal) {
        leadsWithTotal = Totals.isNamed(row) == (sampledRows == 0);
      }
      adjacentRows += sampledRows++ > 0 && row.line() == lastLine[0] + 1 ? 1 : 0;
      lastLine[0] = row.line();
      open.removeIf(position -> {
        add(row, position, profiles.get(position));
        if ((row.isQuoted(position) || profiles.get(position).hasWords())
            && PLAIN_WORD.matcher(row.text(position)).matches()) {
          quoting.merge(position, row.isQuoted(position) ? 1 : -1, Integer::sum);
        }
        return !profiles.get(position).isEmpty() && ++seen[position] == wanted;
      });
      return !open.isEmpty();
    });
    return profiles;
  }

  /** Gives rows to an action until it returns false. */
  void eachRow(Predicate<Row> action) {
    boolean any = false;
    try (Grid.Cursor records = grid.open(header.firstLine())) {
      for (Row row; (row = records.nextFilled()) != null; any = true) {
        boolean remark =
            header.names().size() > 1 && row.usedSize() == 1 && Remarks.isProse(row.text(0));
        if (!remark && !action.test(row)) {
          return;
        }
      }
    } catch (InputException e) {
      // The read itself meets the fault, once it has given the rows before it.
      if (!any) {
        throw e;
      }
    }
  }

  private void add(Row row, int position, Profile profile) {
    String text = row.text(position);
    if (settings.isMarker(text)) {
      return;
    }
    if (Double.isNaN(row.number(position))) {
      profile.add(text);
    } else {
      profile.addStored(text, row.unit(position));
    }
  }

  /**
   * Finds how each column was written in training. Where one shows that this file has another
   * decimal mark or order of dates, so have the columns that were written like it.
   */
  private void matchTraining() {
    Map<String, Notation> given = settings.hints().trained();
    Map<String, Notation> byKey = new HashMap<>();
    given.forEach((name, notation) -> byKey.put(Cells.nameKey(name), notation));
    Map<Decimal, Decimal> marks = new EnumMap<>(Decimal.class);
    Map<DateOrder, DateOrder> orders = new EnumMap<>(DateOrder.class);
    positions.forEach((name, position) -> {
      Notation then =
          given.isEmpty() ? null : given.getOrDefault(name, byKey.get(Cells.nameKey(name)));
      if (then != null) {
        trained.put(position, then);
        Profile now = sample.get(position);
        then.decimal()
            .ifPresent(mark ->
                now.decimal().filter(own -> own != mark).ifPresent(own -> marks.put(mark, own)));
        then.dates()
            .filter(order -> !now.allows(order))
            .ifPresent(order -> now.dateOrder().ifPresent(own -> orders.put(order, own)));
      }
    });
    trained.replaceAll((position, then) ->
        then.withDecimal(then.decimal().map(mark -> marks.getOrDefault(mark, mark)))
            .withDates(then.dates().map(order -> orders.getOrDefault(order, order))));
  }

  Grid grid() {
    return grid;
  }

  ReaderSettings settings() {
    return settings;
  }

  Header header() {
    return header;
  }

  Schema schema() {
    return grid.declared()
        .orElseGet(() ->
            Schema.of(
                positions.entrySet().stream()
                    .map(column -> new Column(column.getKey(), type(column.getValue())))
                    .toList()));
  }

  Column.Type type(int position) {
    return types.get(position);
  }

  /** The positions of the columns that hold numbers. */
  int[] numberColumns() {
    return IntStream.range(0, types.size())
        .filter(position -> type(position) == Column.Type.NUMBER)
        .toArray();
  }

  /** See {@link LeadingTotals#lines}. */
  synchronized Set<Long> leadingTotals() {
    if (leadingTotals == null) {
      leadingTotals = grid.declared().isPresent() ? Set.of() : LeadingTotals.lines(this);
    }
    return leadingTotals;
  }

  /** See {@link Profile#isOneOff}. */
  boolean isOneOff(int position, String word) {
    return sample.get(position).isOneOff(word);
  }

  /** Whether the first rows have no value in a column. */
  boolean isEmpty(int position) {
    return sample.get(position).isEmpty();
  }

  /** Whether the first of several rows, and no other, is called a total. */
  boolean leadsWithTotal() {
    return leadsWithTotal && sampledRows > 2;
  }

  /**
   * Whether an empty line stands for a missing value: there is one column, and it is not
   * double-spaced.
   */
  boolean hasGaps() {
    return positions.size() == 1 && (adjacentRows > 0 || sampledRows < 4);
  }

  /** Whether a column's labels are in quotes, as R writes all but a missing one. */
  boolean quotes(int position) {
    return quoting.getOrDefault(position, 0) > 0;
  }

  /** As far as the first rows show them. */
  Map<String, Notation> notations() {
    Map<String, Notation> all = new HashMap<>();
    positions.forEach((name, position) -> all.put(name, notation(position)));
    return all;
  }

  Notation notation(int position) {
    return Notation.UNKNOWN
        .withForm(grid.declared().isPresent() ? Notation.Form.PLAIN : sample.get(position).form())
        .withLabels(grid.labels(position));
  }

  int position(String name) {
    Integer position = positions.get(name);
    if (position == null) {
      throw new InputException(grid.name() + ": there is no column " + Cells.quote(name));
    }
    return position;
  }

  ColumnParser parser(int position, Column.Type type) {
    return new ColumnParser(
        type,
        new ColumnParser.Evidence(
            sample.get(position),
            () -> whole(position),
            settings.stated(),
            Optional.ofNullable(trained.get(position)),
            this::suggestsPoint));
  }

  /** The decimal marks that the columns of numbers show. */
  Set<Decimal> marks() {
    return IntStream.range(0, sample.size())
        .filter(position -> type(position) == Column.Type.NUMBER)
        .boxed()
        .flatMap(position -> sample.get(position).decimal().stream())
        .collect(Collectors.toSet());
  }

  /**
   * Whether 1.234 is a decimal number when its own column does not tell. It is, unless the file
   * looks as though it was saved where the comma is the decimal mark.
   */
  private boolean suggestsPoint() {
    Set<Decimal> marks = marks();
    return !marks.contains(Decimal.COMMA)
        && (!grid.suggestsDecimalComma() || marks.contains(Decimal.POINT));
  }

  /** Profiles, in one pass, every row of this column and of all others that are not yet settled. */
  private synchronized Profile whole(int wanted) {
    if (!whole.containsKey(wanted)) {
      int[] open =
          IntStream.range(0, sample.size())
              .filter(position -> position == wanted || sample.get(position).isOpen())
              .filter(position -> !whole.containsKey(position))
              .toArray();
      List<Profile> profiles = Stream.generate(Profile::new).limit(open.length).toList();
      eachRow(row -> {
        for (int index = 0; index < open.length; index++) {
          add(row, open[index], profiles.get(index));
        }
        return true;
      });
      for (int index = 0; index < open.length; index++) {
        whole.put(open[index], profiles.get(index));
      }
    }
    return requireNonNull(whole.get(wanted));
  }
}
