package dev.backprop.core.internal.pipeline;

import java.nio.file.Path;

/**
 * Where a value was written.
 *
 * @param source a file, an option such as {@code --set}, or empty for a value given in Java
 * @param line counts from 1; 0 if there is none
 * @param folder what a path written there is relative to
 */
public record Place(String source, int line, Path folder) {
  public static final Place PROGRAM = of("");

  public static Place of(String source) {
    return new Place(source, 0, Path.of(""));
  }

  Place onLine(int number) {
    return new Place(source, number, folder);
  }

  /** The start of a message about this place. */
  public String prefix() {
    return source.isEmpty() ? "" : source + (line > 0 ? ", line " + line : "") + ": ";
  }
}
