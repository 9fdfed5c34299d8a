package dev.backprop.runtime.internal.kernel;

import dev.backprop.runtime.internal.codegen.Routine;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A kernel with its arguments, which the caller sets in place. Used by one thread at a time. */
public final class Call {
  public final Object[] objects;
  public final int[] integers;
  public final double[] numbers;

  /** For each integer, the most that it may be in the first turns of a warm-up. */
  final int[] warmUpLimits;

  private final KernelContext processor;
  private final Kernel kernel;
  private final KernelPath path;

  /**
   * Choosing the form is a routine too, and not a branch in {@link #run}: the JIT would copy that
   * branch into every caller, and compile them all again each time that a kernel changed form.
   */
  private Routine routine =
      (sameObjects, sameIntegers, sameNumbers) ->
          choose().run(sameObjects, sameIntegers, sameNumbers);

  private @Nullable Routine plain;
  private long work;
  private long workWithoutVectors;
  private KernelContext.Tally tally;

  Call(
      KernelContext processor,
      Kernel kernel,
      KernelPath path,
      Object[] objects,
      int integers,
      int numbers) {
    this.processor = processor;
    this.kernel = kernel;
    this.path = path;
    this.objects = objects;
    this.integers = new int[integers];
    this.numbers = new double[numbers];
    tally = processor.plain;
    warmUpLimits = new int[integers];
    Arrays.fill(warmUpLimits, Integer.MAX_VALUE);
  }

  /**
   * Lets a warm-up cut down an integer that counts work. The JIT waits for a number of calls, which
   * small ones reach far sooner, and long loops make it compile each kernel twice.
   */
  public void warmUpWithAtMost(int slot, int count) {
    warmUpLimits[slot] = count;
  }

  /** Runs the kernel, for roughly this many arithmetic operations. */
  public void run(long operations) {
    work = operations;
    routine.run(objects, integers, numbers);
    tally.operations += operations;
  }

  private Routine choose() {
    Routine vector =
        path == KernelPath.VECTOR
            ? kernel.vector()
            : path == KernelPath.AUTO ? kernel.warm() : null;
    if (vector != null) {
      routine = vector;
      tally = processor.vector;
      return vector;
    }
    if (plain == null) {
      plain = kernel.plain().routine();
    }
    if (path == KernelPath.PLAIN) {
      routine = plain;
    } else if (!Machine.hasVectorModule()) {
      workWithoutVectors += work;
      if (workWithoutVectors >= Kernel.WORTH_WARMING) {
        routine = MissingVectors.count(workWithoutVectors) ? plain : routine;
        workWithoutVectors = 0;
      }
    } else if (FirstWarmUp.isDueAfter(work) && kernel.earnsWarmUp(work)) {
      WarmUp.start(kernel, this);
    }
    return plain;
  }
}
