package dev.backprop.app.cli;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Lets a command finish in good order after Ctrl-C or a request to terminate. */
final class Interruption implements AutoCloseable {
  /** What a shell reports of a command that Ctrl-C ended. */
  static final int STATUS = 130;

  /**
   * A signal within this time of the first is its echo: some tools signal a process and then its
   * group.
   */
  private static final long ECHO_MILLISECONDS = 100;

  private final CountDownLatch finished = new CountDownLatch(1);
  private final Thread hook;

  /**
   * Once the JVM is told to end, it runs {@code stop} and waits until this is closed, or until it
   * is told again.
   */
  Interruption(Runnable stop) {
    hook =
        new Thread(() -> {
          stop.run();
          try {
            if (!finished.await(ECHO_MILLISECONDS, TimeUnit.MILLISECONDS)) {
              letSignalsKill();
              finished.await();
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /**
   * A JVM that is already ending ignores further signals, and only this unofficial class can change
   * that.
   */
  private static void letSignalsKill() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, handler)
            .invoke(
                null,
                signal.getConstructor(String.class).newInstance(name),
                handler.getField("SIG_DFL").get(null));
      }
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Interruption.class).debug("A second signal will be ignored", e);
    }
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
