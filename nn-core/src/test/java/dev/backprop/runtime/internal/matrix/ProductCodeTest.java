package dev.backprop.runtime.internal.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Floats;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.KernelPath;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Timing decides whether a run uses the kernels with built-in strides, so they are tested here. */
@Tag("kernels")
class ProductCodeTest {
  private static final int ROWS = 43;
  private static final int DEPTH = 19;
  private static final int COLUMNS = 64;

  private static Map<Integer, Integer> strides(int aRow, int aStep) {
    return Map.of(
        ProductCode.A_ROW,
        aRow,
        ProductCode.A_STEP,
        aStep,
        ProductCode.B_STEP,
        96,
        ProductCode.C_ROW,
        112);
  }

  /** A tile of 0 rows stands for the wide one. */
  @ParameterizedTest
  @CsvSource({"0,true,1,80", "0,false,48,1", "8,true,48,1", "3,false,1,80", "11,false,48,1"})
  void builtInStridesRoundExactlyAsTheGeneralKernelAndPlainLoopsDo(
      int tile, boolean tall, int aRow, int aStep) {
    Map<Integer, Integer> strides = strides(aRow, aStep);
    float[] plain = product(KernelPath.PLAIN, tile, tall, strides, Map.of());
    assertThat(plain).isNotEqualTo(floats(3, plain.length));
    assertThat(product(KernelPath.VECTOR, tile, tall, strides, Map.of())).startsWith(plain);
    assertThat(product(KernelPath.VECTOR, tile, tall, strides, strides)).startsWith(plain);
  }

  /** Adds a product of random numbers to others, and gives the rows that are wanted. */
  private static float[] product(
      KernelPath path,
      int tile,
      boolean tall,
      Map<Integer, Integer> strides,
      Map<Integer, Integer> known) {
    float[] c = floats(3, 6000);
    Call call =
        new KernelContext(Precision.FLOAT32, path)
            .call(
                "rounding " + tile + tall + new TreeMap<>(known),
                code -> {
                  if (tile == 0) {
                    ProductCode.emitWide(code, tall, known);
                  } else {
                    ProductCode.emitNarrow(code, tile, tall, known);
                  }
                },
                ProductCode.INTEGERS,
                0,
                floats(1, 4000),
                floats(2, 4000),
                c,
                c);
    strides.forEach((slot, stride) -> call.integers[slot] = stride);
    call.integers[ProductCode.START_ROW] = 112;
    call.integers[ProductCode.ROWS] = ROWS;
    call.integers[ProductCode.DEPTH] = DEPTH;
    call.integers[ProductCode.END_COLUMN] = COLUMNS;
    call.run(0);
    return Arrays.copyOf(c, ROWS * 112);
  }

  private static float[] floats(int seed, int count) {
    return Floats.toArray(new Random(seed).doubles(count, -1, 1).boxed().toList());
  }

  @ParameterizedTest
  @CsvSource({"true,true,1,80", "true,false,48,1", "false,true,48,1", "false,false,1,80"})
  void builtInStridesGiveTheProduct(boolean wide, boolean tall, int aRow, int aStep) {
    Random random = new Random(1);
    // Whole numbers, so that the sums are exact in any order.
    double[] a = random.ints(4000, -9, 9).asDoubleStream().toArray();
    double[] b = random.ints(4000, -9, 9).asDoubleStream().toArray();
    double[] c = new double[6000];
    Map<Integer, Integer> known = strides(aRow, aStep);
    Call call =
        new KernelContext(Precision.FLOAT64, KernelPath.VECTOR)
            .call(
                "test " + wide + tall + aRow,
                code -> {
                  if (wide) {
                    ProductCode.emitWide(code, tall, known);
                  } else {
                    ProductCode.emitNarrow(code, 8, tall, known);
                  }
                },
                ProductCode.INTEGERS,
                0,
                a,
                b,
                c,
                new double[COLUMNS]);
    call.integers[ProductCode.ROWS] = ROWS;
    call.integers[ProductCode.DEPTH] = DEPTH;
    call.integers[ProductCode.END_COLUMN] = COLUMNS;
    call.run(0);
    for (int row = 0; row < ROWS; row++) {
      for (int column = 0; column < COLUMNS; column++) {
        double sum = 0;
        for (int k = 0; k < DEPTH; k++) {
          sum += a[row * aRow + k * aStep] * b[k * 96 + column];
        }
        assertThat(c[row * 112 + column]).isEqualTo(sum);
      }
    }
  }
}
