package dev.backprop.runtime.internal.kernel;

import com.google.common.collect.MapMaker;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.codegen.Program;
import dev.backprop.runtime.internal.codegen.Routine;
import dev.backprop.runtime.internal.codegen.Target;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One kernel in one precision, in its plain and vector forms. Shared by every run in the JVM. */
final class Kernel {
  /**
   * Operations done in plain loops, about 10 ms of them, before the vector form is worth compiling.
   */
  static final long WORTH_WARMING = 30_000_000;

  /** Those that a call or a {@link KernelLease} still holds. */
  private static final Map<String, Kernel> IN_USE = new MapMaker().weakValues().makeMap();

  private final Precision precision;
  private final Consumer<Code> body;
  private Program.@Nullable Compiled plain;
  private final Object vectorLock = new Object();
  private @Nullable Routine vector;
  private volatile @Nullable Routine warm;
  private final AtomicLong workBeforeWarming = new AtomicLong(WORTH_WARMING);

  private final AtomicLong postponement = new AtomicLong(WORTH_WARMING);

  private Kernel(Precision precision, Consumer<Code> body) {
    this.precision = precision;
    this.body = body;
  }

  /** The key names everything that the body's code depends on. The body holds no plugin. */
  static Kernel of(Precision precision, String key, Consumer<Code> body) {
    Kernel kernel = IN_USE.computeIfAbsent(precision + " " + key, _ -> new Kernel(precision, body));
    KernelLease.keep(kernel);
    return kernel;
  }

  synchronized Program.Compiled plain() {
    if (plain == null) {
      plain = compile(0);
    }
    return plain;
  }

  Routine vector() {
    synchronized (vectorLock) {
      if (vector == null) {
        vector = compile(Machine.vectorBits()).routine();
      }
      return vector;
    }
  }

  /** The vector form, once the JIT has made it fast. */
  @Nullable Routine warm() {
    return warm;
  }

  void markWarm() {
    warm = vector();
  }

  /** Counts work done in plain loops, and says whether this is the work that earns a warm-up. */
  boolean earnsWarmUp(long work) {
    long due = workBeforeWarming.get();
    return due > 0 && workBeforeWarming.compareAndSet(due, due - work) && work >= due;
  }

  /** After a warm-up that was abandoned, lets the kernel earn another. */
  void forgetWarmUp() {
    workBeforeWarming.set(WORTH_WARMING);
  }

  /**
   * After a warm-up that gained nothing, allows another one, later each time. The JIT may only have
   * been half way through the kernel's parts.
   */
  void postponeWarmUp() {
    workBeforeWarming.set(
        postponement.updateAndGet(last -> Math.min(8 * last, Long.MAX_VALUE / 8)));
  }

  private Program.Compiled compile(int vectorBits) {
    return Program.compile(new Target(precision, vectorBits, Machine.hasFusedMultiplyAdd()), body);
  }
}
