package dev.backprop.runtime.internal.util;

import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** A plugin that a pipeline or a model uses. */
public interface PluginUse<P extends Plugin> {
  P plugin();

  String name();

  /** What to call it in messages. */
  String label();

  /** How a model file names it: by its name, or by a map of its type and options. */
  Object saved();

  /** What is thrown when its code throws. */
  PluginFailure failure(Throwable cause);

  /** The use of this very plugin, if it is one of some. */
  @SuppressWarnings("ReferenceEquality") // A plugin's own equals need not take in its options.
  static <U extends PluginUse<?>> Optional<U> among(List<? extends U> uses, Plugin plugin) {
    return uses.stream().filter(use -> use.plugin() == plugin).<U>map(use -> use).findAny();
  }

  /**
   * Runs work that calls these plugins, and blames a failure on the one whose code it came from.
   * Finding the culprit afterwards, in the stack trace, keeps wrappers out of the hot loops.
   */
  static <T> T blaming(List<? extends PluginUse<?>> plugins, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw blame(plugins, e);
    } catch (LinkageError | StackOverflowError | AssertionError e) {
      throw culprit(plugins, e).orElseThrow(() -> e);
    }
  }

  /**
   * The failure as one of these plugins', if it came from one and is not already meant for users.
   */
  static RuntimeException blame(List<? extends PluginUse<?>> plugins, RuntimeException failure) {
    boolean explained =
        failure instanceof InputException
            || failure instanceof PluginFailure
            || failure instanceof CancellationException;
    return explained ? failure : culprit(plugins, failure).orElse(failure);
  }

  private static Optional<RuntimeException> culprit(
      List<? extends PluginUse<?>> plugins, Throwable failure) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      for (PluginUse<?> use : plugins) {
        if (use.owns(frame.getClassName())) {
          return Optional.of(use.failure(failure));
        }
      }
    }
    return Optional.empty();
  }

  private boolean owns(String className) {
    for (Class<?> type = plugin().getClass();
        type != null && type != Object.class;
        type = type.getSuperclass()) {
      String outer = type.getName().replaceFirst("\\$\\$Lambda.*", "");
      if (className.equals(outer) || className.startsWith(outer + "$")) {
        return true;
      }
    }
    return false;
  }

  /** The name of a plugin that is written as a pipeline would choose it. */
  static String nameOf(Object choice) {
    return String.valueOf(choice instanceof Map<?, ?> map ? map.get("type") : choice);
  }
}
