package dev.backprop.core;

import java.util.stream.Stream;

/**
 * A failure inside a plugin's own code. The message names the plugin; the cause is what it threw.
 */
public final class PluginException extends RuntimeException {
  public PluginException(String plugin, Throwable cause) {
    super(plugin + " failed: " + cause + where(cause), cause);
  }

  /** The innermost place that is neither the JDK's nor the framework's. */
  private static String where(Throwable cause) {
    return Stream.of(cause.getStackTrace())
        .filter(frame -> !frame.getClassName().matches("(java|jdk|dev\\.backprop)\\..*"))
        .findFirst()
        .map(frame -> ", at " + frame)
        .orElse("");
  }
}
