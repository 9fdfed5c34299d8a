package dev.backprop.runtime.internal.kernel;

import dev.backprop.api.InputException;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Precision;
import java.util.function.Consumer;

/** Makes the buffers and calls for one thread's work, and counts which path did that work. */
public final class KernelContext {
  /** Buffers are padded to a multiple of this many elements, so kernels need no scalar tails. */
  public static final int PADDING = Machine.MAX_VECTOR_BITS / Float.SIZE;

  private final Precision precision;
  private final KernelPath path;
  final Tally vector = new Tally();
  final Tally plain = new Tally();

  /** The arithmetic that one path has done. */
  static final class Tally {
    long operations;
  }

  public KernelContext(Precision precision, KernelPath requested) {
    if (requested == KernelPath.VECTOR && Machine.vectorBits() == 0) {
      throw new InputException(
          "vector kernels need a processor with vectors, and the JVM option --add-modules"
              + " jdk.incubator.vector");
    }
    this.precision = precision;
    path = requested;
  }

  /** The least multiple of {@link #PADDING} that holds this many elements. */
  public static int padded(int count) {
    return (count + PADDING - 1) / PADDING * PADDING;
  }

  /**
   * The distance between the rows of a matrix of this width. Rows that lay a multiple of 128
   * numbers apart would fall into a few sets of the cache, and push each other out.
   */
  public static int pitch(int width) {
    return padded(width) % (8 * PADDING) == 0 ? padded(width) + PADDING : padded(width);
  }

  public Precision precision() {
    return precision;
  }

  /** A processor like this one that computes in another precision. */
  public KernelContext in(Precision other) {
    return new KernelContext(other, path);
  }

  /** A processor like this one, for another thread. */
  public KernelContext sibling() {
    return new KernelContext(precision, path);
  }

  public RealArray store(int length) {
    return RealArray.of(precision, length);
  }

  /**
   * Prepares a call.
   *
   * @param key names everything that the body's code depends on
   * @param integers how many integer arguments it takes; likewise {@code numbers}
   */
  public Call call(String key, Consumer<Code> body, int integers, int numbers, Object... objects) {
    return new Call(this, Kernel.of(precision, key, body), path, objects, integers, numbers);
  }

  /** As {@link #call}, for a kernel that has no vector form. */
  public Call scalarCall(
      String key, Consumer<Code> body, int integers, int numbers, Object... objects) {
    return new Call(
        this, Kernel.of(precision, key, body), KernelPath.PLAIN, objects, integers, numbers);
  }

  public long vectorWork() {
    return vector.operations;
  }

  public long plainWork() {
    return plain.operations;
  }
}
