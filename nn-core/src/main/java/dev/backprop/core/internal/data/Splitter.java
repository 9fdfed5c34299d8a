package dev.backprop.core.internal.data;

import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Deals rows into parts. It deals units, which are single rows, copies of a row or whole groups,
 * and shares each stratum out in the same proportions.
 */
public final class Splitter {
  /** The part of a row that is never held out. A validation row's part is its fold, from 0. */
  static final byte TRAINING = -1;

  static final byte TEST = -2;

  /** A quantity's strata are ranges of about this many rows, up to a hundred of them. */
  private static final int ROWS_IN_A_RANGE = 20;

  private static final int MAX_RANGES = 100;

  private final int[] unitOfRow;
  private final int[] sizes;
  private final int[] strata;
  private final byte[] parts;
  private final boolean ordered;

  /** Units that {@link #holdOut} does not draw. */
  private final BitSet withheld = new BitSet();

  /**
   * Starts with every row in training.
   *
   * @param unitOfRow units count from 0, in the order of their first rows
   */
  Splitter(int[] unitOfRow, int[] stratumOfRow, boolean ordered) {
    this.unitOfRow = unitOfRow;
    this.ordered = ordered;
    sizes = new int[IntStream.of(unitOfRow).max().orElse(-1) + 1];
    strata = new int[sizes.length];
    for (int row = 0; row < unitOfRow.length; row++) {
      if (sizes[unitOfRow[row]]++ == 0) {
        strata[unitOfRow[row]] = stratumOfRow[row];
      }
    }
    parts = new byte[sizes.length];
    Arrays.fill(parts, TRAINING);
  }

  /** For each row, the first of its group. A row with no label is a group of its own. */
  public static int[] firstsOfGroups(Rows rows, int column, Labels groups) {
    Map<Integer, Integer> firsts = new HashMap<>();
    int[] next = {0};
    return rows.texts(column)
        .mapToInt(cell -> {
          int row = next[0]++;
          return groups.isMissing(cell)
              ? row
              : firsts.computeIfAbsent(groups.indexOf(cell), _ -> row);
        })
        .toArray();
  }

  /**
   * Numbers the units that arise when each row stays with the rows, none later, that some arrays
   * give for it.
   */
  static int[] units(List<int[]> companions) {
    int[] roots = IntStream.range(0, companions.get(0).length).toArray();
    for (int[] firsts : companions) {
      for (int row = 0; row < roots.length; row++) {
        int own = root(roots, row);
        int other = root(roots, firsts[row]);
        roots[Math.max(own, other)] = Math.min(own, other);
      }
    }
    int[] units = new int[roots.length];
    for (int row = 0, next = 0; row < units.length; row++) {
      units[row] = roots[row] == row ? next++ : units[roots[row]];
    }
    return units;
  }

  private static int root(int[] roots, int row) {
    int at = row;
    while (roots[at] != at) {
      roots[at] = roots[roots[at]];
      at = roots[at];
    }
    return at;
  }

  /** Puts the units of some rows in a part, and keeps {@link #holdOut} from drawing them. */
  void place(IntPredicate rows, byte part) {
    IntStream.range(0, unitOfRow.length)
        .filter(rows)
        .forEach(row -> {
          parts[unitOfRow[row]] = part;
          withheld.set(unitOfRow[row]);
        });
  }

  /** Lets {@link #holdOut} draw any unit that is in training. */
  void release() {
    withheld.clear();
  }

  long rowsIn(byte part) {
    return IntStream.range(0, parts.length)
        .filter(unit -> parts[unit] == part)
        .mapToLong(unit -> sizes[unit])
        .sum();
  }

  /** Strata for a quantity: ranges that hold about equal numbers of the values. */
  static int[] ranges(double[] values) {
    double[] sorted = DoubleStream.of(values).sorted().toArray();
    int count = Math.max(1, Math.min(MAX_RANGES, values.length / ROWS_IN_A_RANGE));
    double[] cuts =
        IntStream.range(1, count)
            .mapToDouble(cut -> sorted[(int) ((long) cut * sorted.length / count)])
            .toArray();
    return DoubleStream.of(values)
        .mapToInt(value -> Math.abs(Arrays.binarySearch(cuts, value) + 1))
        .toArray();
  }

  /** Moves a fraction of the rows from training to a part. At random, each stratum keeps a unit. */
  void holdOut(double fraction, byte part, long seed) {
    long rows = unitOfRow.length - withheld.stream().mapToLong(unit -> sizes[unit]).sum();
    long wanted = fraction == 0 ? 0 : Math.max(1, Math.round(fraction * (double) rows));
    if (wanted == 0) {
      return;
    }
    long taken = 0;
    for (int unit : ordered ? lastFirst() : interleaved(shuffled(seed, part))) {
      if (taken == 0 || 2 * (wanted - taken) >= sizes[unit]) {
        parts[unit] = part;
        taken += sizes[unit];
      } else if (ordered || taken >= wanted) {
        break;
      }
    }
  }

  /**
   * Deals the training units into folds of nearly equal size, and returns how many it could fill.
   */
  int fold(int wanted, long seed) {
    int[] units = ordered ? lastFirst() : byStratum(shuffled(seed, 0));
    int folds = Math.min(wanted, units.length);
    long[] filled = new long[folds];
    for (int position = 0; position < units.length; position++) {
      int fold = ordered ? (int) ((long) position * folds / units.length) : 0;
      for (int other = 1; other < folds && !ordered; other++) {
        fold = filled[other] < filled[fold] ? other : fold;
      }
      parts[units[position]] = (byte) fold;
      filled[fold] += sizes[units[position]];
    }
    return folds;
  }

  /** How many strata have just one unit. */
  long loners() {
    return IntStream.of(strata)
        .boxed()
        .collect(Collectors.groupingBy(stratum -> stratum, Collectors.counting()))
        .values()
        .stream()
        .filter(count -> count == 1)
        .count();
  }

  byte partOf(int row) {
    return parts[unitOfRow[row]];
  }

  private int[] lastFirst() {
    return IntStream.range(0, parts.length)
        .map(unit -> parts.length - 1 - unit)
        .filter(unit -> parts[unit] == TRAINING)
        .toArray();
  }

  private int[] shuffled(long seed, int counter) {
    int[] units = new int[parts.length];
    Seeds.SPLIT.shuffle(seed, counter, units);
    return IntStream.of(units)
        .filter(unit -> parts[unit] == TRAINING && !withheld.get(unit))
        .toArray();
  }

  private int[] byStratum(int[] units) {
    return IntStream.range(0, units.length)
        .mapToLong(position -> (long) strata[units[position]] << Integer.SIZE | position)
        .sorted()
        .mapToInt(key -> units[(int) key])
        .toArray();
  }

  /** Spreads each stratum evenly along the order, and leaves out its last unit. */
  private int[] interleaved(int[] units) {
    int[] counts = new int[IntStream.of(strata).max().orElse(0) + 1];
    IntStream.of(units).forEach(unit -> counts[strata[unit]]++);
    int[] ranks = new int[counts.length];
    LongStream.Builder keys = LongStream.builder();
    for (int position = 0; position < units.length; position++) {
      int stratum = strata[units[position]];
      int rank = ranks[stratum]++;
      if (rank < counts[stratum] - 1) {
        keys.add(
            (long) ((rank + 0.5) / counts[stratum] * Integer.MAX_VALUE) << Integer.SIZE | position);
      }
    }
    return keys.build().sorted().mapToInt(key -> units[(int) key]).toArray();
  }
}
