package dev.backprop.api;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Bytes that the host supplies. A dataset that reads a file declares an option of this type, and
 * never touches the file system itself.
 */
public interface Source {
  /** What to call the source in messages. */
  String name();

  /** Opens the bytes from their start, as often as asked. The caller closes the stream. */
  InputStream open() throws IOException;

  /** The contents of a file. */
  static Source of(Path file) {
    return new Source() {
      @Override
      public String name() {
        return file.toString();
      }

      @Override
      public InputStream open() throws IOException {
        return Files.newInputStream(file);
      }
    };
  }
}
