package dev.backprop.runtime.internal.codegen;

/**
 * The limits of HotSpot's compilers that generated code must keep to. Vector code that passes one
 * still gives the right result, but boxes its vectors or is never compiled, and is many times
 * slower.
 */
public final class HotSpot {
  /**
   * At about 95 loads and multiply-adds in one method, the first compiler may run out of registers,
   * and the method may then never be compiled at all. Tests, which enable assertions, hold parts to
   * this.
   */
  static final int MAX_PART_CALLS = 88;

  /**
   * A hot method of up to 325 bytes is inlined into its caller. Parts that were merged again in
   * that way would pass the limits, in some runs and not in others, so each method of vector code
   * is padded to this size.
   */
  static final int LEAST_VECTOR_METHOD = 326;

  /**
   * Loops of up to this many vector operations are written out, as the JIT's own set-up is dear.
   */
  public static final int UNROLLED = 36;

  /**
   * The cost of the formulas that one method may hold: two elementary functions. At 64, the JIT
   * boxed the vectors of gelu.
   */
  public static final int FORMULA_BUDGET = 30;

  /** The rows of a tall product's tile that is one vector wide. */
  public static final int NARROW_TILE_ROWS = 8;

  private HotSpot() {}

  /**
   * The rows of a product's wide tile. With 32 registers, 6 × 4 vectors beat 4 × 4 by a tenth on
   * Zen 5. With 16, the JIT spills a fifth row, and runs at half the speed.
   */
  public static int wideTileRows(Target target, boolean tall) {
    return tall && hasManyRegisters(target) ? 6 : 4;
  }

  /** A number of rows that every tile of a tall product divides, plain or in such vectors. */
  public static int rowsOfWholeTiles(int vectorBits) {
    return vectorBits == 512 ? 24 : NARROW_TILE_ROWS;
  }

  /** The vectors in each row of a wide tile. */
  public static int tileVectors(Target target) {
    return hasManyRegisters(target) ? 4 : 2;
  }

  private static boolean hasManyRegisters(Target target) {
    return target.vectorBits() == 512 && target.fused();
  }
}
