package dev.backprop.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Dataset;
import dev.backprop.api.Table;
import dev.backprop.api.TableDataset;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GeneratorsTest {
  private static Table table(Dataset dataset) {
    return ((TableDataset) dataset).table();
  }

  @Test
  void henonFollowsItsMap() {
    Table steps = table(new Henon().create(new Henon.Options(500, 0, 0)));
    assertThat(steps.rows()).isEqualTo(500);
    for (int row = 1; row < steps.rows(); row++) {
      double x = steps.number(0, row);
      assertThat(steps.number(2, row))
          .isCloseTo(1 - 1.4 * x * x + steps.number(1, row), within(1e-15));
      assertThat(steps.number(3, row)).isCloseTo(0.3 * x, within(1e-15));
      assertThat(x).isEqualTo(steps.number(2, row - 1));
    }
  }

  @Test
  void waveRisesAndFallsWithinZeroToOne() {
    Table wave = table(new Wave().create(new Wave.Options(200, 0, 0)));
    double[] y = IntStream.range(0, 200).mapToDouble(row -> wave.number(1, row)).toArray();
    assertThat(DoubleStream.of(y)).allMatch(value -> value >= 0 && value <= 1);
    assertThat(
            IntStream.range(1, 199)
                .filter(row -> (y[row] - y[row - 1]) * (y[row + 1] - y[row]) < 0))
        .hasSize(3);
  }

  @Test
  void signalsHaveFourEvenClassesAndDependOnTheirSeed() {
    IntFunction<Table> seeded =
        seed -> table(new Signals().create(new Signals.Options(40, 8, 0.1, seed)));
    Table signals = seeded.apply(1);
    assertThat(
            IntStream.range(0, 40)
                .mapToObj(row -> signals.text(8, row))
                .collect(Collectors.groupingBy(label -> label, Collectors.counting())))
        .isEqualTo(Map.of("sine", 10L, "square", 10L, "sawtooth", 10L, "pulse", 10L));
    assertThat(seeded.apply(1).number(3, 7))
        .isEqualTo(signals.number(3, 7))
        .isNotEqualTo(seeded.apply(2).number(3, 7));
  }
}
