package dev.backprop.spark;

import dev.backprop.api.InputException;
import dev.backprop.core.Backprop;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Backprop as this JVM has it, on the driver or an executor. */
final class Framework {
  private static final Map<ClassLoader, Backprop> BY_LOADER = new ConcurrentHashMap<>();

  private Framework() {}

  /** Spark gives a task the jars of --jars as its context class loader, and one core. */
  static Backprop get() {
    return BY_LOADER.computeIfAbsent(
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), Framework.class.getClassLoader()),
        loader -> Backprop.builder().threads(1).build());
  }

  /** Runs a Spark action. A fault in the user's input comes out as itself. */
  static <T> T unwrapping(Supplier<T> action) {
    try {
      return action.get();
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof InputException fault) {
          throw fault;
        }
      }
      throw e;
    }
  }
}
