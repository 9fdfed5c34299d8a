package dev.backprop.app;

import java.util.concurrent.CountDownLatch;

/** Lets a command finish in good order after Ctrl-C or a request to terminate. */
final class Interruption implements AutoCloseable {
  /** What a shell reports of a command that Ctrl-C ended. */
  static final int STATUS = 130;

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread hook;

  /** Once the JVM is told to end, it runs {@code stop} and waits until this is closed. */
  Interruption(Runnable stop) {
    hook =
        new Thread(
            () -> {
              stop.run();
              try {
                finished.await();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  @Override
  public void close() {
    finished.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException ending) {
      // The hook is running, and has just been let go.
    }
  }
}
