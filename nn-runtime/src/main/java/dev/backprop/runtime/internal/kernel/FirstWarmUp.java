package dev.backprop.runtime.internal.kernel;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides when this JVM begins to use vectors at all. The first vector kernel loads and compiles
 * much of the Vector API, which slows a job of under a second by a quarter and never repays it.
 */
public final class FirstWarmUp {
  /** Operations, about half a second of them in plain loops. */
  private static final long WORTH_LOADING = 1_500_000_000;

  private static final AtomicLong DONE = new AtomicLong();

  private FirstWarmUp() {}

  /** Tells of a job that may take this many operations. A long one need not wait. */
  public static void expect(double operations) {
    if (operations >= WORTH_LOADING) {
      DONE.set(WORTH_LOADING);
    }
  }

  /** Counts work that was done in plain loops, and says whether warm-ups may begin. */
  static boolean isDueAfter(long operations) {
    return DONE.get() >= WORTH_LOADING || DONE.addAndGet(operations) >= WORTH_LOADING;
  }
}
