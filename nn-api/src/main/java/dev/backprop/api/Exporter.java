package dev.backprop.api;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes a model in a form that runs without Backprop. An exporter is thread-safe, and the same
 * model always gives the same bytes.
 */
public interface Exporter extends Plugin {
  /** The extension of its files, without the dot. */
  default String extension() {
    return name();
  }

  /**
   * Writes the model, and leaves the stream open.
   *
   * @param title the name of the file being written, without its folder or extension
   * @throws InputException naming any part of the model that the format cannot express
   */
  void export(ModelGraph model, String title, OutputStream out) throws IOException;

  /**
   * Whether a file is one that this exporter wrote. Only such a file is ever replaced.
   *
   * @param start its first kilobyte, with each byte as one character
   */
  default boolean wrote(String start) {
    return false;
  }
}
