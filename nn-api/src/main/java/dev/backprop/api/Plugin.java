package dev.backprop.api;

/** What every kind of plugin has in common. */
public interface Plugin {
  /**
   * The id by which pipelines and saved models name this plugin: letters, digits, {@code -}, {@code
   * _} and {@code .}. It is unique within its kind, ignoring letter case and the difference between
   * {@code -} and {@code _}, and should never change.
   */
  String name();

  /** One line for listings. */
  default String description() {
    return "";
  }
}
