package dev.backprop.runtime.internal.kernel;

import com.google.common.base.Suppliers;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Program;
import dev.backprop.runtime.internal.codegen.Routine;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kernel with its arguments, which the caller sets in place. Used by one thread at a time. */
public final class Call {
  /** Operations, about 50 ms of them in vector code, before a rival is worth compiling. */
  private static final long WORTH_A_RIVAL = 1_500_000_000;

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
  private @Nullable Supplier<Kernel> rival;
  private long workSinceAsking;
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

  /**
   * Offers another body that gives the same results. It is compiled only once this call has done
   * much work, and takes over only if its vector form is then measured to be the faster.
   */
  public void offerRival(String key, Consumer<Code> body) {
    rival = Suppliers.memoize(() -> Kernel.of(processor.precision(), key, body));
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
      Supplier<Kernel> offered = rival;
      routine =
          offered == null
              ? vector
              : (sameObjects, sameIntegers, sameNumbers) ->
                  contest(vector, offered).run(sameObjects, sameIntegers, sameNumbers);
      tally = processor.vector;
      return vector;
    }
    if (plain == null) {
      plain = kernel.plain().routine();
    }
    if (path == KernelPath.PLAIN) {
      routine = plain;
    } else if (!Machine.hasVectorModule()) {
      workSinceAsking += work;
      if (workSinceAsking >= Kernel.WORTH_WARMING) {
        routine = MissingVectors.count(workSinceAsking) ? plain : routine;
        workSinceAsking = 0;
      }
    } else if (kernel.earnsWarmUp(work)) {
      WarmUp.start(kernel, kernel.plain(), this);
    }
    return plain;
  }

  /** Other threads share the rival, so it is asked only now and then. */
  private Routine contest(Routine holder, Supplier<Kernel> offered) {
    workSinceAsking += work;
    if (workSinceAsking < Kernel.WORTH_WARMING) {
      return holder;
    }
    Kernel other = offered.get();
    Routine winner = other.warm();
    if (winner != null) {
      routine = winner;
    } else if (other.earnsWarmUp(workSinceAsking / (WORTH_A_RIVAL / Kernel.WORTH_WARMING))) {
      WarmUp.start(other, new Program.Compiled(holder, kernel.plain().writes()), this);
    }
    workSinceAsking = 0;
    return holder;
  }
}
