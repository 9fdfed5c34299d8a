package dev.backprop.core;

/**
 * A failure inside a plugin's own code. The message names the plugin; the cause is what it threw.
 */
public final class PluginException extends RuntimeException {
  public PluginException(String plugin, Throwable cause) {
    super(
        plugin
            + " failed: "
            + cause
            + (cause.getStackTrace().length == 0 ? "" : " at " + cause.getStackTrace()[0]),
        cause);
  }
}
