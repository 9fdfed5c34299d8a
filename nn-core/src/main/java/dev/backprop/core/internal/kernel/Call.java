package dev.backprop.core.internal.kernel;

import dev.backprop.core.Kernels;
import dev.backprop.core.internal.codegen.Routine;
import org.jspecify.annotations.Nullable;

/** A kernel with its arguments, which the caller sets in place. Used by one thread at a time. */
public final class Call {
  public final Object[] objects;
  public final int[] integers;
  public final double[] numbers;

  private final Processor processor;
  private final Kernel kernel;
  private @Nullable Routine routine;
  private boolean vector;
  private boolean awaitsVector;

  Call(
      Processor processor,
      Kernel kernel,
      Kernels path,
      Object[] objects,
      int integers,
      int numbers) {
    this.processor = processor;
    this.kernel = kernel;
    this.objects = objects;
    this.integers = new int[integers];
    this.numbers = new double[numbers];
    this.vector = path == Kernels.VECTOR;
    this.awaitsVector = path == Kernels.AUTO;
  }

  /** Runs the kernel, for roughly this many arithmetic operations. */
  public void run(long work) {
    Routine chosen = routine;
    if (chosen == null || awaitsVector) {
      chosen = choose(work);
    }
    chosen.run(objects, integers, numbers);
    processor.count(vector, work);
  }

  private Routine choose(long work) {
    if (awaitsVector) {
      Routine warm = kernel.warm();
      if (warm != null) {
        routine = warm;
        vector = true;
        awaitsVector = false;
      } else if (kernel.earnsWarmUp(work)) {
        WarmUp.start(kernel, this);
      }
    }
    if (routine == null) {
      routine = vector ? kernel.vector() : kernel.plain().routine();
    }
    return routine;
  }
}
