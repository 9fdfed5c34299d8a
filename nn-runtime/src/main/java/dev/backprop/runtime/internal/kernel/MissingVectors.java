package dev.backprop.runtime.internal.kernel;

import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** Tells a program, once, that its JVM lacks the vector module, when that has cost it seconds. */
final class MissingVectors {
  /** About two seconds of plain loops. */
  private static final long LONG_JOB = 6_000_000_000L;

  private static final AtomicLong DONE = new AtomicLong();

  private MissingVectors() {}

  /** Counts operations done in plain loops, and returns whether the program has been told. */
  static boolean count(long operations) {
    long before = DONE.getAndAdd(operations);
    if (before < LONG_JOB && before + operations >= LONG_JOB) {
      LoggerFactory.getLogger(MissingVectors.class)
          .warn(
              "Backprop is running without vector kernels, and so several times slower than it"
                  + " could; start Java with --add-modules jdk.incubator.vector");
    }
    return before + operations >= LONG_JOB;
  }
}
