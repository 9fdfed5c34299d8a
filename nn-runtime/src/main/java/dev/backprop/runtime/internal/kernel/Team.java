package dev.backprop.runtime.internal.kernel;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The threads that share each large kernel of one job. Every part of a kernel writes places of its
 * own, so the number of parts never changes a result.
 *
 * @param contexts one for each part, since the parts run at once
 */
public record Team(Workers workers, List<KernelContext> contexts) {
  /** Multiply-adds, some microseconds of them, that repay moving their operands to another core. */
  private static final long LEAST_PART = 100_000;

  /** An operation outside a product waits for memory, and takes as long as this many within one. */
  private static final int SLOWNESS = 3;

  /** The first context is the given one. */
  public static Team of(Workers workers, KernelContext first) {
    return new Team(
        workers,
        IntStream.range(0, workers.threads())
            .mapToObj(part -> part == 0 ? first : first.sibling())
            .toList());
  }

  public static Team alone(KernelContext context) {
    return of(new Workers(1), context);
  }

  /** The context of the thread that asks. */
  public KernelContext own() {
    return contexts.getFirst();
  }

  /** How many parts a product of this many multiply-adds is worth. */
  public int partsOfProduct(long work) {
    return Math.clamp(work / LEAST_PART, 1, contexts.size());
  }

  /** How many parts any other kernel of this many operations is worth. */
  public int partsFor(long operations) {
    return partsOfProduct(SLOWNESS * operations);
  }

  /** Where one of some parts of a count starts, on a multiple of {@code grain}. */
  public static int start(int count, int part, int parts, int grain) {
    long even = (long) count * part / parts;
    return part == parts ? count : (int) Math.min(count, (even + grain / 2) / grain * grain);
  }
}
