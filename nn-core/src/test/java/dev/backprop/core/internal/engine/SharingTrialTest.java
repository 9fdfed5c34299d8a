package dev.backprop.core.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SharingTrialTest {
  private final SharingTrial trial = new SharingTrial();
  private long now;

  /** Of 5,000 steps on a made-up clock, with a long pause after every seventh. */
  private int sharedSteps(int shared, int alone) {
    int count = 0;
    for (int step = 0; step < 5000; step++) {
      boolean shares = trial.sharesStepAt(now);
      count += shares ? 1 : 0;
      now += (shares ? shared : alone) + (step % 7 == 0 ? 1000 : 0);
    }
    return count;
  }

  @Test
  void itFollowsTheQuickerWayWhenThatChanges() {
    assertThat(sharedSteps(70, 100)).isGreaterThan(4700);
    assertThat(sharedSteps(130, 100)).isLessThan(1200);
    assertThat(sharedSteps(130, 100)).isLessThan(200);
    assertThat(sharedSteps(70, 100)).isGreaterThan(3800);
  }
}
