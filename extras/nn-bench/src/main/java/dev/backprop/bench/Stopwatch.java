package dev.backprop.bench;

import static java.util.Objects.requireNonNull;

import dev.backprop.core.Backprop;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Training;
import java.util.concurrent.atomic.AtomicReference;

/**
 * The best rate over three windows of 0.8 s, after a warm-up, as the peers' drivers take theirs.
 */
final class Stopwatch {
  private static final long WARM_UP_NANOS = 3_000_000_000L;
  private static final long WINDOW_NANOS = 800_000_000;
  private static final int WINDOWS = 3;

  private long windowStart = System.nanoTime();
  private int window;
  private long rows;
  private double best;

  /** Counts a pass over some rows, and returns whether the measurement is complete. */
  boolean passed(int count) {
    rows += count;
    long elapsed = System.nanoTime() - windowStart;
    if (elapsed >= (window == 0 ? WARM_UP_NANOS : WINDOW_NANOS)) {
      best = window++ == 0 ? 0 : Math.max(best, rows * 1e9 / elapsed);
      rows = 0;
      windowStart += elapsed;
    }
    return window > WINDOWS;
  }

  double rowsPerSecond() {
    return best;
  }

  static double repeating(int rows, Runnable pass) {
    Stopwatch stopwatch = new Stopwatch();
    do {
      pass.run();
    } while (!stopwatch.passed(rows));
    return stopwatch.rowsPerSecond();
  }

  /**
   * Trains with the whole loop of epochs, as a program would, until the measurement is complete.
   */
  static double training(Backprop backprop, Pipeline pipeline, int rows) {
    Training training = backprop.prepare(pipeline.epochs(Integer.MAX_VALUE));
    AtomicReference<Stopwatch> stopwatch = new AtomicReference<>();
    training
        .listen(epoch -> {
          if (requireNonNull(
                  stopwatch.updateAndGet(started -> started == null ? new Stopwatch() : started))
              .passed(rows)) {
            training.cancel();
          }
        })
        .run();
    return requireNonNull(stopwatch.get()).rowsPerSecond();
  }
}
