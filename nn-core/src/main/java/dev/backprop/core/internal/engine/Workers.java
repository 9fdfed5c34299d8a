package dev.backprop.core.internal.engine;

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
  private static final long SPIN_NANOS = 200_000;

  /** A task; {@code worker} is 0 on the calling thread, and otherwise below the thread count. */
  public interface Job {
    void run(int task, int worker);
  }

  private final int threads;
  private final List<Thread> helpers = new ArrayList<>();
  private final AtomicInteger unclaimed = new AtomicInteger();
  private final AtomicInteger unfinished = new AtomicInteger();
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

  /** Runs the tasks in any order, and returns when all have ended. For one caller at a time. */
  public void run(int tasks, Job job) {
    run(tasks, job, null);
  }

  /** As {@link #run(int, Job)}, where the calling thread first does something of its own. */
  public void run(int tasks, Job job, @Nullable Runnable own) {
    int wanted = Math.min(threads, own == null ? tasks : tasks + 1) - 1;
    if (wanted <= 0) {
      if (own != null) {
        own.run();
      }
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
    unclaimed.set(tasks);
    for (int helper = 0; helper < wanted; helper++) {
      LockSupport.unpark(helpers.get(helper));
    }
    if (own != null) {
      try {
        own.run();
      } catch (RuntimeException | Error e) {
        failure = e;
      }
    }
    work(0);
    long start = System.nanoTime();
    while (unfinished.get() > 0) {
      pause(start);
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
      work(worker);
      long start = System.nanoTime();
      while (unclaimed.get() == 0 && !closed) {
        pause(start);
      }
    }
  }

  @SuppressWarnings(
      "ThreadPriorityCheck") // On a busy machine, spinning would starve the thread awaited.
  private static void pause(long waitingSince) {
    if (System.nanoTime() - waitingSince < SPIN_NANOS) {
      Thread.yield();
    } else {
      LockSupport.park();
    }
  }

  private void work(int worker) {
    for (int left = unclaimed.get(); left > 0; left = unclaimed.get()) {
      if (unclaimed.compareAndSet(left, left - 1)) {
        try {
          job.run(left - 1, worker);
        } catch (RuntimeException | Error e) {
          failure = e;
        }
        if (unfinished.decrementAndGet() == 0 && worker > 0) {
          LockSupport.unpark(caller);
        }
      }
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
