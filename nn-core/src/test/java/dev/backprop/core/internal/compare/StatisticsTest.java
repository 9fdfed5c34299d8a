package dev.backprop.core.internal.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.inference.TTest;
import org.junit.jupiter.api.Test;

class StatisticsTest {
  @Test
  void thePairedTestAgreesWithCommonsMath() {
    Random random = new Random(1);
    for (int count = 2; count < 60; count++) {
      double[] differences =
          DoubleStream.generate(() -> random.nextGaussian() + 0.3).limit(count).toArray();
      assertThat(Statistics.pairedTest(differences, 0))
          .isCloseTo(new TTest().tTest(0, differences), within(1e-12));
      double corrected =
          StatUtils.mean(differences)
              / Math.sqrt((1.0 / count + 0.25) * StatUtils.variance(differences));
      assertThat(Statistics.pairedTest(differences, 0.25))
          .isCloseTo(
              2 * new TDistribution(count - 1).cumulativeProbability(-Math.abs(corrected)),
              within(1e-12));
    }
  }

  @Test
  void differencesThatNeverVaryAreCertainOrNothing() {
    assertThat(Statistics.pairedTest(new double[] {0, 0, 0}, 0)).isOne();
    assertThat(Statistics.pairedTest(new double[] {2, 2, 2}, 0)).isCloseTo(0, within(1e-12));
  }

  @Test
  void holmScalesEachValueByThoseAboveIt() {
    assertThat(Statistics.adjusted(new double[] {0.04, 0.01, 0.03, 0.6}))
        .containsExactly(new double[] {0.09, 0.04, 0.09, 0.6}, within(1e-15));
  }
}
