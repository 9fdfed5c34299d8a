package dev.backprop.core.internal.engine;

import java.util.Arrays;

/**
 * Finds out, again and again, whether steps are quicker when threads share their kernels. No size
 * can tell: on cores that have a cache in common they gain half, and on others they lose a quarter.
 * Either way gives the same result.
 */
final class SharingTrial {
  /** The steps that each way is tried for. Their median leaves out the first, and any pause. */
  private static final int STEPS = 31;

  private static final int LONGEST_PERIOD = 1000;

  private final long[] nanos = new long[2 * STEPS];
  private boolean shares;
  private int step = -1;

  /** The steps from one trial to the next. It starts short, as the JIT sways the first ones. */
  private int period = 4 * STEPS;

  private long began;

  /** Whether the step that begins at this time should be shared. */
  boolean sharesStepAt(long now) {
    if (step >= 0 && step < nanos.length) {
      nanos[step] = now - began;
    }
    began = now;
    if (++step == period) {
      step = 0;
      period = Math.min(2 * period, LONGEST_PERIOD);
    }
    if (step == nanos.length && median(0) < median(STEPS)) {
      shares = !shares;
    }
    return step < STEPS ? !shares : shares;
  }

  private long median(int first) {
    Arrays.sort(nanos, first, first + STEPS);
    return nanos[first + STEPS / 2];
  }
}
