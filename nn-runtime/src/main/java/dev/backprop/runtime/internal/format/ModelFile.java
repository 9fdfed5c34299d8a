package dev.backprop.runtime.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backprop.api.InputException;
import dev.backprop.api.Source;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.util.Heap;
import dev.backprop.runtime.internal.util.Json;
import dev.backprop.runtime.internal.util.PluginFailure;
import dev.backprop.runtime.internal.util.Version;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The model file: a magic word, the format version, the length of a JSON description, that
 * description, the networks' parameters, and a CRC-32C of all that came before. Numbers are
 * little-endian. Every version keeps the magic word, version and checksum where they are, so that a
 * damaged file can be told from a newer one.
 */
public final class ModelFile {
  private static final int VERSION = 3;
  private static final byte[] MAGIC = "BACKPROP\0".getBytes(UTF_8);
  private static final int FRAME_BYTES = MAGIC.length + 3 * Integer.BYTES;
  private static final int MAX_BYTES = 1 << 30;

  private ModelFile() {}

  public static byte[] write(Trained model) {
    return write(model, null, 0, out -> {});
  }

  /** With what a checkpoint adds to the description, and its bytes after the parameters. */
  public static byte[] write(
      Trained model,
      @Nullable Map<String, Object> checkpoint,
      long moreBytes,
      Consumer<ByteBuffer> more) {
    byte[] description = Json.bytes(Description.of(model, checkpoint));
    long size =
        FRAME_BYTES
            + description.length
            + moreBytes
            + model.networks().stream().mapToLong(GraphFormat::parameterBytes).sum();
    requireSize(size, "the file would be");
    ByteBuffer out = ByteBuffer.allocate((int) size).order(ByteOrder.LITTLE_ENDIAN);
    out.put(MAGIC).putInt(VERSION).putInt(description.length).put(description);
    model.networks().forEach(network -> GraphFormat.writeParameters(network, out));
    more.accept(out);
    return out.putInt(checksum(out.array(), out.position())).array();
  }

  private static void requireSize(long bytes, String subject) {
    if (bytes > MAX_BYTES) {
      throw new InputException(subject + " larger than the limit of " + (MAX_BYTES >> 20) + " MB");
    }
  }

  /** Whether a file starts as a model file does, and its description with some ASCII text. */
  public static boolean startsWith(Path file, String description) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      boolean magic = startsAsModel(in);
      in.readNBytes(2 * Integer.BYTES);
      return magic && new String(in.readNBytes(description.length()), UTF_8).equals(description);
    } catch (IOException e) {
      throw InputException.unreadable(file.toString(), e);
    }
  }

  private static boolean startsAsModel(InputStream in) throws IOException {
    return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
  }

  /** The source is asked only if the model calls a plugin's own code. */
  public static Trained read(Source source, PluginSource installed) {
    return read(source, 0, (json, in) -> json.model(in, installed));
  }

  public static Trained read(Path file, PluginSource installed) {
    return parse(file, (json, in) -> json.model(in, installed));
  }

  /** Checks a file, and gives its description and the bytes after that to a parser. */
  public static <T> T parse(Path file, BiFunction<Description, ByteBuffer, T> parser) {
    return read(Source.of(file), file.toFile().length(), parser);
  }

  /** The size is 0 if it is not known. */
  private static <T> T read(
      Source source, long size, BiFunction<Description, ByteBuffer, T> parser) {
    try (InputStream stream = source.open()) {
      return read(stream, source.name(), size, parser);
    } catch (IOException e) {
      throw InputException.unreadable(source.name(), e);
    }
  }

  private static <T> T read(
      InputStream stream, String name, long size, BiFunction<Description, ByteBuffer, T> parser)
      throws IOException {
    if (!startsAsModel(stream)) {
      throw new InputException(
          name
              + ": this is not a Backprop model file, or its start is damaged; give a file that"
              + " training wrote");
    }
    requireSize(size, name + ": the model file is");
    // Its bytes are held twice, and then its parameters, also as doubles.
    Heap.require(4.0 * size, name + ": loading it");
    byte[] rest = stream.readNBytes(MAX_BYTES);
    requireSize(MAGIC.length + rest.length, name + ": the model file is");
    ByteBuffer in =
        ByteBuffer.allocate(MAGIC.length + rest.length)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(MAGIC)
            .put(rest);
    int end = in.capacity() - Integer.BYTES;
    if (in.capacity() < FRAME_BYTES || in.getInt(end) != checksum(in.array(), end)) {
      throw damaged(name, "its checksum does not match, so it was changed or cut short");
    }
    int version = in.position(MAGIC.length).limit(end).getInt();
    if (version < 1 || version > VERSION) {
      throw new InputException(
          name
              + ": the model has format version "
              + version
              + ", and Backprop "
              + Version.current()
              + " reads versions up to "
              + VERSION
              + "; use a newer Backprop");
    }
    try {
      int length = in.getInt();
      String json = new String(in.array(), in.position(), length, UTF_8);
      return parser.apply(Json.read(json, Description.class), in.position(in.position() + length));
    } catch (InputException e) {
      throw new InputException(name + ": " + e.getMessage(), e);
    } catch (PluginFailure e) {
      throw e;
    } catch (RuntimeException e) {
      throw (InputException) damaged(name, "its contents do not describe a model").initCause(e);
    }
  }

  private static InputException damaged(String name, String how) {
    return new InputException(
        name
            + ": the model file is damaged: "
            + how
            + "; restore it from a copy, or delete it and train again");
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
