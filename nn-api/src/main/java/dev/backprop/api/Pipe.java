package dev.backprop.api;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Bytes that come once. Their start is kept, so that a reader can look at it before it reads. */
final class Pipe implements Source {
  private static final int KEPT_BYTES = 1 << 24;

  private final String name;
  private final InputStream in;
  private byte[] start = new byte[1 << 16];
  private long taken;

  Pipe(String name, InputStream in) {
    this.name = name;
    this.in = in;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public boolean isPipe() {
    return true;
  }

  @Override
  public InputStream open() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = readAt(position, into, offset, length);
        position += Math.max(0, count);
        return count;
      }

      @Override
      public int available() throws IOException {
        return availableAt(position);
      }
    };
  }

  private synchronized int availableAt(long position) throws IOException {
    return position < taken ? (int) Math.min(KEPT_BYTES, taken - position) : in.available();
  }

  private synchronized int readAt(long position, byte[] into, int offset, int length)
      throws IOException {
    if (position < taken) {
      if (taken > KEPT_BYTES) {
        throw new IOException(
            "it is a pipe of over "
                + (KEPT_BYTES >> 20)
                + " MB, and this job reads it twice; save it to a file");
      }
      int count = (int) Math.min(length, taken - position);
      System.arraycopy(start, (int) position, into, offset, count);
      return count;
    }
    int count = in.read(into, offset, length);
    taken += Math.max(0, count);
    if (taken > KEPT_BYTES) {
      start = start.length == 0 ? start : new byte[0];
    } else if (count > 0) {
      if (taken > start.length) {
        start = Arrays.copyOf(start, (int) Math.min(KEPT_BYTES, 2 * taken));
      }
      System.arraycopy(into, offset, start, (int) position, count);
    }
    return count;
  }
}
