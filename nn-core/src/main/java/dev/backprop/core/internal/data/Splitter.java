package dev.backprop.core.internal.data;

import dev.backprop.api.Split;
import dev.backprop.core.internal.engine.Seeds;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Deals rows into training, validation and test parts. */
final class Splitter {
  static final byte TRAINING = 0;
  static final byte VALIDATION = 1;
  static final byte TEST = 2;

  private Splitter() {}

  /**
   * Gives each row its part. Each stratum is shared out in the same proportions, and a random split
   * keeps at least one row of each for training.
   *
   * @param strata for each row, its class; all 0 for regression
   */
  static byte[] deal(int[] strata, Split split, long seed) {
    int rows = strata.length;
    int test = count(split.test(), rows);
    int validation = count(split.validation(), rows);
    byte[] parts = new byte[rows];
    if (test + validation == 0) {
      return parts;
    }
    int[] order =
        split.ordered()
            ? IntStream.range(0, rows).map(row -> rows - 1 - row).toArray()
            : drawingOrder(strata, seed);
    for (int drawn = 0; drawn < Math.min(order.length, test + validation); drawn++) {
      parts[order[drawn]] = drawn < test ? TEST : VALIDATION;
    }
    return parts;
  }

  private static int count(double fraction, int rows) {
    return fraction == 0 ? 0 : (int) Math.max(1, Math.round(fraction * rows));
  }

  /** Shuffles each stratum, and interleaves them evenly; each one's last row is never drawn. */
  private static int[] drawingOrder(int[] strata, long seed) {
    int[] shuffled = new int[strata.length];
    Seeds.SPLIT.shuffle(seed, 0, shuffled);
    int[] sizes = new int[IntStream.of(strata).max().orElse(0) + 1];
    IntStream.of(strata).forEach(stratum -> sizes[stratum]++);
    int[] ranks = new int[sizes.length];
    long[] keys = new long[strata.length];
    int count = 0;
    for (int position = 0; position < shuffled.length; position++) {
      int stratum = strata[shuffled[position]];
      int rank = ranks[stratum]++;
      if (rank < sizes[stratum] - 1) {
        keys[count++] =
            (long) ((rank + 0.5) / sizes[stratum] * Integer.MAX_VALUE) << Integer.SIZE | position;
      }
    }
    return LongStream.of(keys).limit(count).sorted().mapToInt(key -> shuffled[(int) key]).toArray();
  }
}
