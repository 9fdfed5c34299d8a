package dev.backprop.runtime.internal.predict;

import static java.util.Objects.requireNonNull;

import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.kernel.KernelPath;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lends runners of one graph to threads. Thread-safe, and it leaves nothing behind in them. */
public final class Runners {
  private static final int SLOTS = 64;

  /** Puts the slots of the pool on separate cache lines. */
  private static final int SPACING = 16;

  private final Graph graph;
  private final KernelPath kernels;
  private final AtomicReferenceArray<@Nullable Runner> idle =
      new AtomicReferenceArray<>(SLOTS * SPACING);
  private final AtomicReferenceArray<@Nullable Owned> owned = new AtomicReferenceArray<>(SLOTS);

  private record Owned(long thread, Runner runner) {}

  public Runners(Graph graph, KernelPath kernels) {
    this.graph = graph;
    this.kernels = kernels;
  }

  /**
   * The runner that this thread keeps for single rows, or null if another thread has its slot. An
   * atomic exchange for each row would stop the processor from overlapping one row with the next.
   */
  @Nullable Runner own() {
    long thread = Thread.currentThread().threadId();
    int slot = (int) (thread & (SLOTS - 1));
    Owned holder = owned.get(slot);
    if (holder == null) {
      owned.compareAndSet(slot, null, new Owned(thread, new Runner(graph, kernels)));
      holder = requireNonNull(owned.get(slot));
    }
    return holder.thread() == thread ? holder.runner() : null;
  }

  /** Lends a runner to some work. */
  public <T> T lend(Function<Runner, T> work) {
    Runner runner = borrow();
    T result = work.apply(runner);
    giveBack(runner);
    return result;
  }

  Runner borrow() {
    Runner runner = idle.getAndSet(slot(), null);
    return runner == null ? new Runner(graph, kernels) : runner;
  }

  void giveBack(Runner runner) {
    idle.lazySet(slot(), runner);
  }

  private static int slot() {
    return (int) (Thread.currentThread().threadId() & (SLOTS - 1)) * SPACING;
  }
}
