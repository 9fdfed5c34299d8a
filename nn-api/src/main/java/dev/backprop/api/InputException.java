package dev.backprop.api;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/**
 * A fault in what the user supplied: a pipeline, a data file, a model file or an option. The
 * message is shown as it is, so it says where the fault lies, what it is, and what would be
 * accepted.
 */
public class InputException extends RuntimeException {
  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The fault of a file that could not be opened or read. */
  public static InputException unreadable(String file, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "there is no such file";
          case AccessDeniedException _ -> "permission to read it was denied";
          case CharacterCodingException _ -> "it is not UTF-8 text; save it as UTF-8";
          default -> "it cannot be read: " + cause.getMessage();
        };
    return new InputException(file + ": " + reason, cause);
  }
}
