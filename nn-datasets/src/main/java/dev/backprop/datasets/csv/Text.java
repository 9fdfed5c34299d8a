package dev.backprop.datasets.csv;

import dev.backprop.api.InputException;
import dev.backprop.api.Source;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;

/** A source read as characters. */
record Text(Source source, Charset charset) {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  String name() {
    return source.name();
  }

  Reader open() throws IOException {
    BufferedReader reader =
        new BufferedReader(new InputStreamReader(source.open(), charset.newDecoder()));
    try {
      reader.mark(1);
      if (reader.read() != BYTE_ORDER_MARK) {
        reader.reset();
      }
      return reader;
    } catch (IOException e) {
      reader.close();
      throw e;
    }
  }

  /** Up to this many characters from the start. */
  String head(int length) {
    try (Reader reader = open()) {
      char[] chars = new char[length];
      return new String(chars, 0, Math.max(0, reader.read(chars)));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  InputException unreadable(IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return new InputException(
          name()
              + ": it is not "
              + charset
              + " text; save it as CSV in UTF-8, or name its encoding with data.encoding (such as"
              + " windows-1252 or UTF-16)",
          cause);
    }
    return InputException.unreadable(name(), cause);
  }
}
