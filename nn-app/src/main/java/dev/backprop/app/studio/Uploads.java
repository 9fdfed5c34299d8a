package dev.backprop.app.studio;

import dev.backprop.api.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** The files that were dropped on the page, kept in a private folder until the studio closes. */
final class Uploads implements AutoCloseable {
  static final long MAX_BYTES = 200L << 20;

  /** Beyond this many, the oldest is forgotten. */
  private static final int MAX_FILES = 10;

  private final Path folder;
  private final SequencedMap<String, Path> files = new LinkedHashMap<>();

  static final class TooLarge extends InputException {
    TooLarge() {
      super(
          "the file is larger than "
              + (MAX_BYTES >> 20)
              + " MB, which is the limit of the page; name it on the command line instead");
    }
  }

  Uploads() throws IOException {
    folder = Files.createTempDirectory("backprop-studio");
  }

  /**
   * Keeps a file, and returns the name by which a pipeline finds it.
   *
   * @param length as the sender declares it; negative if it does not
   */
  String add(String givenName, long length, InputStream in) throws IOException {
    if (length > MAX_BYTES) {
      throw new TooLarge();
    }
    String safe =
        givenName.replaceFirst("(?s).*[/\\\\]", "").replaceAll("(?U)[^\\w .()-]|^\\.", "_");
    String name = safe.isEmpty() ? "data.csv" : safe.substring(Math.max(0, safe.length() - 100));
    Path file = Files.createTempDirectory(folder, "").resolve(name);
    try (OutputStream out = Files.newOutputStream(file)) {
      long written = 0;
      byte[] chunk = new byte[1 << 16];
      for (int size = in.read(chunk); size >= 0; size = in.read(chunk)) {
        written += size;
        if (written > MAX_BYTES) {
          throw new TooLarge();
        }
        out.write(chunk, 0, size);
      }
    } catch (IOException | RuntimeException e) {
      delete(file);
      throw e;
    }
    keep(name, file);
    return name;
  }

  private synchronized void keep(String name, Path file) {
    Optional.ofNullable(files.remove(name)).ifPresent(Uploads::delete);
    files.put(name, file);
    if (files.size() > MAX_FILES) {
      delete(files.sequencedValues().removeFirst());
    }
  }

  synchronized Optional<Path> find(String name) {
    return Optional.ofNullable(files.get(name));
  }

  /** A message with this folder taken out of its paths. */
  String tidy(String message) {
    return message.replaceAll(Pattern.quote(folder.toString()) + "[/\\\\]\\d+[/\\\\]", "");
  }

  private static void delete(Path file) {
    file.toFile().delete();
    file.toFile().getParentFile().delete();
  }

  @Override
  public synchronized void close() {
    files.values().forEach(Uploads::delete);
    files.clear();
    folder.toFile().delete();
  }
}
