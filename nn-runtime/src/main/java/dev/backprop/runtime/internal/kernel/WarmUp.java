package dev.backprop.runtime.internal.kernel;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.backprop.runtime.internal.codegen.Program;
import dev.backprop.runtime.internal.codegen.Routine;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats a real call on copies of its arrays, in the background, until the JIT has compiled the
 * vector form. Until then that form boxes every vector and is over ten times slower than plain
 * loops. Timing decides only when the forms change places, and never a result.
 */
final class WarmUp {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
  private static final long TURN_NANOS = 2_000_000;
  private static final long SAMPLE_NANOS = 100_000;
  private static final int PLAIN_SAMPLES = 4;

  /**
   * A vector form within this factor of the plain one has been compiled, but may not be better: on
   * a tiny network plain loops win. The two are then timed for some more turns.
   */
  private static final double CLOSE = 1.6;

  private static final int CLOSE_TURNS = 25;

  private static final long PATIENCE_NANOS = 20_000_000_000L;

  /** A job with larger arrays than this runs so long that a slow start is cheaper than copies. */
  private static final int MAX_COPIED_ELEMENTS = 1 << 23;

  /** A caller may rewrite a short list of places for each block. Longer ones never change. */
  private static final int MAX_COPIED_PLACES = 1024;

  private static final Deque<WarmUp> PENDING = new ArrayDeque<>();
  private static @Nullable Thread running;
  private static boolean abandoned;

  private final Kernel kernel;
  private final Routine plain;
  private final Object[] objects;
  private final int[] whole;

  /** Cut down, until the vector form has been compiled. */
  private final int[] integers;

  private final double[] numbers;
  private final long deadline = System.nanoTime() + PATIENCE_NANOS;
  private double plainNanos = Double.POSITIVE_INFINITY;
  private double vectorNanos = Double.POSITIVE_INFINITY;
  private int closeTurns;

  private WarmUp(Kernel kernel, Routine plain, Object[] objects, Call call) {
    this.plain = plain;
    this.kernel = kernel;
    this.objects = objects;
    whole = call.integers.clone();
    integers = new int[whole.length];
    Arrays.setAll(integers, slot -> Math.min(whole[slot], call.warmUpLimits[slot]));
    this.numbers = call.numbers.clone();
  }

  static void start(Kernel kernel, Call call) {
    Program.Compiled plain = kernel.plain();
    Object[] objects = call.objects.clone();
    for (int slot = 0; slot < objects.length; slot++) {
      if (plain.writes().test(slot)) {
        if (Array.getLength(objects[slot]) > MAX_COPIED_ELEMENTS && Machine.vectorBits() > 0) {
          kernel.markWarm();
          return;
        }
        objects[slot] =
            objects[slot] instanceof float[] floats
                ? floats.clone()
                : ((double[]) objects[slot]).clone();
      } else if (objects[slot] instanceof int[] places && places.length <= MAX_COPIED_PLACES) {
        objects[slot] = places.clone();
      }
    }
    enqueue(new WarmUp(kernel, plain.routine(), objects, call));
  }

  private static synchronized void enqueue(WarmUp warmUp) {
    PENDING.add(warmUp);
    if (running == null) {
      Thread thread = new Thread(WarmUp::drain, "backprop-warm-up");
      running = thread;
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      thread.start();
    }
  }

  /** Returns when the thread has ended, which it does after the turn that it is taking. */
  static void abandonAll() {
    Thread thread;
    synchronized (WarmUp.class) {
      thread = running;
      if (thread == null) {
        return;
      }
      abandoned = true;
      thread.interrupt();
    }
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private static synchronized @Nullable WarmUp next() {
    if (abandoned) {
      abandoned = false;
      PENDING.forEach(warmUp -> warmUp.kernel.forgetWarmUp());
      PENDING.clear();
    }
    if (PENDING.isEmpty()) {
      running = null;
    }
    return PENDING.poll();
  }

  private static void drain() {
    for (WarmUp warmUp = next(); warmUp != null; warmUp = next()) {
      try {
        if (Machine.vectorBits() > 0 && !warmUp.takeTurn()) {
          // What the turns wait for is the compiler, which needs this processor more.
          LockSupport.parkNanos(TURN_NANOS);
          enqueue(warmUp);
        }
      } catch (RuntimeException | Error e) {
        // The run itself reports the fault if it meets it, and other kernels still need this
        // thread.
        LOG.debug("A warm-up failed", e);
        warmUp.kernel.postponeWarmUp();
      }
    }
  }

  /** Returns whether the warm-up is over. */
  private boolean takeTurn() {
    vectorNanos =
        Math.min(
            vectorNanos, nanosPerCall(kernel.vector(), closeTurns > 0 ? SAMPLE_NANOS : TURN_NANOS));
    // One sample of the plain form may have lost its processor, so a win must survive several.
    for (int sample = 0; sample < PLAIN_SAMPLES && vectorNanos < CLOSE * plainNanos; sample++) {
      plainNanos = Math.min(plainNanos, nanosPerCall(plain, SAMPLE_NANOS));
    }
    if (vectorNanos < CLOSE * plainNanos && !Arrays.equals(integers, whole)) {
      System.arraycopy(whole, 0, integers, 0, whole.length);
      vectorNanos = Double.POSITIVE_INFINITY;
      plainNanos = Double.POSITIVE_INFINITY;
      return false;
    }
    closeTurns += vectorNanos < CLOSE * plainNanos ? 1 : 0;
    boolean decided =
        CLOSE * vectorNanos < plainNanos
            || closeTurns == CLOSE_TURNS
            || System.nanoTime() - deadline > 0;
    if (decided && vectorNanos < plainNanos) {
      kernel.markWarm();
    } else if (decided) {
      kernel.postponeWarmUp();
    }
    return decided;
  }

  private double nanosPerCall(Routine routine, long duration) {
    long start = System.nanoTime();
    long elapsed;
    int calls = 0;
    do {
      routine.run(objects, integers, numbers);
      calls++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < duration);
    return (double) elapsed / calls;
  }
}
