package dev.backprop.core;

/** Which code does a network's arithmetic. All choices give the same results, bit for bit. */
public enum Kernels {
  /**
   * Vector code wherever the JVM has the module {@code jdk.incubator.vector}. Vector code is slow
   * until the JIT has compiled it, so plain loops stand in while it warms up in the background.
   */
  AUTO,
  /** Vector code from the first call, and an error if the JVM cannot run it. */
  VECTOR,
  /** Plain Java loops. */
  PLAIN
}
