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

  /**
   * True if the bytes come once, and perhaps slowly. A reader should then look ahead as little as
   * it can, and hand on the rows that it has before it waits for more.
   */
  default boolean isPipe() {
    return false;
  }

  /**
   * Bytes that come once, such as standard input. It can be opened again until 16 MB have been
   * read, and never closes the stream.
   */
  static Source ofPipe(String name, InputStream in) {
    return new Pipe(name, in);
  }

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
