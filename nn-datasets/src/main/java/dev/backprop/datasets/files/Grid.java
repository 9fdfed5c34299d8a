package dev.backprop.datasets.files;

import dev.backprop.api.Schema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file as rows of cells, before any of them has a type. */
interface Grid {
  /** What to call it in messages. */
  String name();

  /** Starts a pass over the rows that are not blank, from those that start on a given line. */
  Cursor open(long firstLine);

  /**
   * As {@link #open}, for the pass that gives the data. Of a pipe, other passes may see only the
   * start.
   *
   * @param beforeWaiting may be run when the next row has yet to arrive
   */
  default Cursor openAll(long firstLine, Runnable beforeWaiting) {
    return open(firstLine);
  }

  /** The columns, for a format that declares them. Otherwise they are found from the cells. */
  default Optional<Schema> declared() {
    return Optional.empty();
  }

  /** Whether the file looks as though it was saved where the comma is the decimal mark. */
  default boolean suggestsDecimalComma() {
    return false;
  }

  /** One pass over the rows. */
  interface Cursor extends AutoCloseable {
    /** The next row, valid until the following call; null at the end. */
    @Nullable Row next();

    @Override
    void close();
  }
}
