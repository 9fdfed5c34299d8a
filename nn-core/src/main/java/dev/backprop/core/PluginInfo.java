package dev.backprop.core;

import java.util.List;

/**
 * An installed plugin.
 *
 * @param origin the jar, folder, file or Guice module that it came from
 * @param version from its jar's manifest; empty if there is none
 */
public record PluginInfo(
    PluginKind kind,
    String name,
    String description,
    String origin,
    String version,
    List<OptionInfo> options) {
  public PluginInfo {
    options = List.copyOf(options);
  }

  /**
   * One option of a plugin.
   *
   * @param accepts the values that it takes, in words
   * @param defaultValue empty if it has none
   */
  public record OptionInfo(
      String name, String help, String accepts, String defaultValue, boolean required) {}
}
