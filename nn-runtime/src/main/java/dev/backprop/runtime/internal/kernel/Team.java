package dev.backprop.runtime.internal.kernel;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The threads that share each large kernel of one job. Every part of a kernel writes places of its
 * own, so the number of parts never changes a result. Used by one thread at a time.
 */
public final class Team {
  /** Multiply-adds, some microseconds of them, that repay moving their operands to another core. */
  private static final long LEAST_PART = 100_000;

  /** An operation outside a product waits for memory, and takes as long as this many within one. */
  private static final int SLOWNESS = 3;

  private final Workers workers;
  private final List<KernelContext> contexts;
  private boolean sharing = true;

  // In fields, so that a run allocates nothing.
  private IntConsumer current = _ -> {};
  private final Workers.Job job = (part, _) -> current.accept(part);

  /** For kernels of up to some parts, of which the first has the given context. */
  public Team(Workers workers, int parts, KernelContext first) {
    this.workers = workers;
    contexts =
        IntStream.range(0, parts).mapToObj(part -> part == 0 ? first : first.sibling()).toList();
  }

  public static Team alone(KernelContext context) {
    return new Team(new Workers(1), 1, context);
  }

  /** One for each part, since the parts run at once. */
  public List<KernelContext> contexts() {
    return contexts;
  }

  /** The context of the thread that asks. */
  public KernelContext own() {
    return contexts.getFirst();
  }

  /** Without sharing, the thread that asks runs every part. */
  public void setSharing(boolean sharing) {
    this.sharing = sharing;
  }

  public void run(int parts, IntConsumer part) {
    if (sharing && parts > 1) {
      current = part;
      workers.run(parts, job);
    } else {
      for (int index = 0; index < parts; index++) {
        part.accept(index);
      }
    }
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
