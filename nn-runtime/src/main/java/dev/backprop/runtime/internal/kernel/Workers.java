package dev.backprop.runtime.internal.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Threads that share out numbered tasks with the thread that asks. They start when first needed,
 * sleep when idle, and never keep the JVM alive.
 */
public final class Workers implements AutoCloseable {
  /** Waking a thread takes tens of microseconds, as long as a small step, so it waits this long. */
  private static final long AWAKE_NANOS = 200_000;

  /** Yielding takes a microsecond, as long as a kernel's share, so it first spins this long. */
  private static final long SPIN_NANOS = 20_000;

  /** A task; {@code worker} is 0 on the calling thread, and otherwise below the thread count. */
  public interface Job {
    void run(int task, int worker);
  }

  private final int threads;
  private final List<Thread> helpers = new ArrayList<>();
  private final AtomicInteger unclaimed = new AtomicInteger();
  private final AtomicInteger unfinished = new AtomicInteger();

  /** Helpers take tasks from the end. So a task tends to find its data in its thread's cache. */
  private final AtomicInteger lastTaken = new AtomicInteger();

  private volatile Job job = (task, worker) -> {};
  private volatile @Nullable Thread caller;
  private volatile @Nullable Throwable failure;
  private volatile boolean closed;

  /** More threads than processors would only take turns, so the count is capped there. */
  public Workers(int threads) {
    this.threads = Math.min(threads, Runtime.getRuntime().availableProcessors());
  }

  public int threads() {
    return threads;
  }

  /**
   * Runs the tasks in any order, and returns when all have ended. The first runs on the calling
   * thread. For one caller at a time.
   */
  public void run(int tasks, Job job) {
    int wanted = Math.min(threads, tasks) - 1;
    if (wanted <= 0) {
      for (int task = 0; task < tasks; task++) {
        job.run(task, 0);
      }
      return;
    }
    while (helpers.size() < wanted) {
      startHelper(helpers.size() + 1);
    }
    this.job = job;
    caller = Thread.currentThread();
    unfinished.set(tasks);
    lastTaken.set(tasks);
    unclaimed.set(tasks - 1);
    for (int helper = 0; helper < wanted; helper++) {
      LockSupport.unpark(helpers.get(helper));
    }
    int task = 0;
    do {
      work(task++, 0);
    } while (claim());
    long start = System.nanoTime();
    while (unfinished.get() > 0) {
      start = pause(start);
    }
    rethrowFailure();
  }

  private void startHelper(int worker) {
    Thread helper = new Thread(() -> help(worker), "backprop-worker-" + worker);
    helper.setDaemon(true);
    helpers.add(helper);
    helper.start();
  }

  private void help(int worker) {
    while (!closed) {
      while (claim()) {
        work(lastTaken.decrementAndGet(), worker);
      }
      long start = System.nanoTime();
      while (unclaimed.get() == 0 && !closed) {
        start = pause(start);
      }
    }
  }

  /** Returns when the wait counts from. A thread that was woken too late for a task stays awake. */
  @SuppressWarnings(
      "ThreadPriorityCheck") // On a busy machine, spinning would starve the thread awaited.
  private static long pause(long waitingSince) {
    long waited = System.nanoTime() - waitingSince;
    if (waited < SPIN_NANOS) {
      Thread.onSpinWait();
    } else if (waited < AWAKE_NANOS) {
      Thread.yield();
    } else {
      LockSupport.park();
      return System.nanoTime();
    }
    return waitingSince;
  }

  private boolean claim() {
    return unclaimed.get() > 0 && unclaimed.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
  }

  private void work(int task, int worker) {
    try {
      job.run(task, worker);
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    if (unfinished.decrementAndGet() == 0 && worker > 0) {
      LockSupport.unpark(caller);
    }
  }

  private void rethrowFailure() {
    Throwable thrown = failure;
    failure = null;
    if (thrown instanceof RuntimeException exception) {
      throw exception;
    }
    if (thrown instanceof Error error) {
      throw error;
    }
  }

  @Override
  public void close() {
    closed = true;
    helpers.forEach(LockSupport::unpark);
  }
}
