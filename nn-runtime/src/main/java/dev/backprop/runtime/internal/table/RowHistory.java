package dev.backprop.runtime.internal.table;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.backprop.api.InputException;
import dev.backprop.runtime.internal.util.Seeds;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What each row was used for in making a model, so that further training tests on none that it has
 * learnt. It holds no rows, only a Bloom filter of their digests for each round of training.
 *
 * @param filters for each round, the filter's bytes in pieces of Base64; no pieces if its rows are
 *     not known
 */
public record RowHistory(List<List<String>> filters) {
  /** Of a model that does not know its rows. */
  public static final RowHistory UNKNOWN = new RowHistory(List.of(List.of()));

  /** Before any training. */
  public static final RowHistory NONE = new RowHistory(List.of());

  /** Beyond this many rows, size matters more than a few new rows being taken for old ones. */
  private static final int MANY_ROWS = 50_000;

  private static final int PIECE = 1 << 20;

  /** In the order of how much a model has learnt from the row. */
  public enum Use {
    NONE(0),
    TESTED(1),
    VALIDATED(2),
    TRAINED(3);

    private final long code;

    Use(long code) {
      this.code = code;
    }

    public boolean isLearnt() {
      return this == VALIDATED || this == TRAINED;
    }

    private long key(long digest) {
      return Seeds.mix(digest) + code;
    }
  }

  /** Whether every round is on record. */
  public boolean isKnown() {
    return filters.stream().noneMatch(List::isEmpty);
  }

  /** This history, and then one more round. */
  public RowHistory with(RowDigests rows, IntFunction<Use> uses) {
    long[] digests = rows.distinct();
    BloomFilter<Long> filter =
        BloomFilter.create(
            Funnels.longFunnel(),
            Math.max(100, digests.length),
            digests.length > MANY_ROWS ? 1e-2 : 1e-6);
    IntStream.range(0, digests.length)
        .forEach(row -> filter.put(uses.apply(row).key(digests[row])));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      filter.writeTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> pieces =
        com.google.common.base.Splitter.fixedLength(PIECE)
            .splitToList(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    return new RowHistory(Stream.concat(filters.stream(), Stream.of(pieces)).toList());
  }

  /**
   * For each row, the most that it was used for in a round on record. A round that knows no more of
   * the rows than chance would have it is taken to know none.
   */
  public IntFunction<Use> usesOf(RowDigests rows) {
    if (filters.stream().allMatch(List::isEmpty)) {
      return row -> Use.NONE;
    }
    long[] digests = rows.distinct();
    List<BloomFilter<Long>> rounds =
        filters.stream()
            .filter(pieces -> !pieces.isEmpty())
            .map(RowHistory::read)
            .filter(filter -> knowsSome(filter, digests))
            .toList();
    return LongStream.of(digests)
            .mapToObj(digest ->
                Stream.of(Use.TRAINED, Use.VALIDATED, Use.TESTED)
                    .filter(use ->
                        rounds.stream().anyMatch(filter -> filter.mightContain(use.key(digest))))
                    .findFirst()
                    .orElse(Use.NONE))
            .toList()
        ::get;
  }

  private static boolean knowsSome(BloomFilter<Long> filter, long[] digests) {
    double chance = filter.expectedFpp() * digests.length;
    return Stream.of(Use.TRAINED, Use.VALIDATED, Use.TESTED)
        .anyMatch(use ->
            (double)
                    LongStream.of(digests)
                        .filter(digest -> filter.mightContain(use.key(digest)))
                        .count()
                > chance + 5 * Math.sqrt(chance));
  }

  private static BloomFilter<Long> read(List<String> pieces) {
    try {
      return BloomFilter.readFrom(
          new ByteArrayInputStream(Base64.getDecoder().decode(String.join("", pieces))),
          Funnels.longFunnel());
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "the model's record of its rows is damaged; restore the model from a copy", e);
    }
  }
}
