package dev.backprop.runtime.internal.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Floats;
import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.codegen.Target;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.matrix.Product.Matrix;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("kernels")
class ProductTest {
  private static final int DEPTH = 150;
  private static final int PITCH = 160;
  private static final float[] A = floats(1);
  private static final float[] B = floats(2);

  private static float[] floats(int seed) {
    return Floats.toArray(new Random(seed).doubles(PITCH * PITCH, -1, 1).boxed().toList());
  }

  /** Tall or not, in wide tiles, narrow ones or both, and with A either way round. */
  @ParameterizedTest
  @CsvSource({"43,64,true", "131,80,false", "101,16,true", "3,80,true", "11,128,false"})
  void everyKernelInAnyNumberOfPartsGivesTheSameBits(int rows, int columns, boolean transposed) {
    Matrix a = transposed ? new Matrix(A, 0, 1, PITCH) : new Matrix(A, 0, PITCH, 1);
    float[] plain = product(KernelPath.PLAIN, 1, a, rows, columns);
    float[] start = floats(3);
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        double sum = start[row * PITCH + column];
        for (int k = 0; k < DEPTH; k++) {
          sum += (double) A[row * a.row() + k * a.column()] * B[k * PITCH + column];
        }
        assertThat((double) plain[row * PITCH + column]).isCloseTo(sum, within(1e-4));
      }
    }
    for (int parts = 1; parts <= 5; parts++) {
      assertThat(product(KernelPath.VECTOR, parts, a, rows, columns)).isEqualTo(plain);
    }
  }

  @ParameterizedTest
  @CsvSource({"128,true", "256,true", "256,false", "512,true", "512,false"})
  void partsAreWholeTilesOnOtherProcessorsToo(int bits, boolean fused) {
    assertThat(
            new int[] {
              HotSpot.NARROW_TILE_ROWS,
              HotSpot.wideTileRows(new Target(Precision.FLOAT32, 0, fused), true),
              HotSpot.wideTileRows(new Target(Precision.FLOAT32, bits, fused), true)
            })
        .satisfies(tiles ->
            assertThat(Arrays.stream(tiles))
                .allMatch(rows -> HotSpot.rowsOfWholeTiles(bits) % rows == 0));
  }

  /** Adds to what is there, so a tile that overran into another part would count twice. */
  private static float[] product(KernelPath path, int parts, Matrix a, int rows, int columns) {
    float[] c = floats(3);
    try (Workers workers = new Workers(parts)) {
      Team team = new Team(workers, parts, new KernelContext(Precision.FLOAT32, path));
      new Product(
              team, a, new Matrix(B, 0, PITCH, 1), new Matrix(c, 0, PITCH, 1), rows, columns, DEPTH)
          .run(columns, DEPTH, true);
    }
    return Arrays.copyOf(c, rows * PITCH);
  }
}
