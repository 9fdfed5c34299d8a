package dev.backprop.runtime.internal.kernel;

import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * Keeps compiled kernels for later runs. When the last lease is closed, warming up stops, and a
 * kernel lasts only as long as a model uses it.
 */
public final class KernelLease implements AutoCloseable {
  private static final int KEPT_KERNELS = 512;
  private static final SequencedSet<Kernel> RECENT = new LinkedHashSet<>();
  private static int open;

  private boolean closed;

  public KernelLease() {
    synchronized (RECENT) {
      open++;
    }
  }

  static void keep(Kernel kernel) {
    synchronized (RECENT) {
      if (open > 0) {
        RECENT.addLast(kernel);
      }
      if (RECENT.size() > KEPT_KERNELS) {
        RECENT.removeFirst();
      }
    }
  }

  @Override
  public void close() {
    synchronized (RECENT) {
      boolean last = !closed && --open == 0;
      closed = true;
      if (!last) {
        return;
      }
      RECENT.clear();
    }
    WarmUp.abandonAll();
  }
}
