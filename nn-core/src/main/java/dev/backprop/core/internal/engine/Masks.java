package dev.backprop.core.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Unrolled;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Fills in what a pass multiplies by: dropout, and the examples' weights. */
final class Masks {
  /** Dropout reads a stretch of one long random mask, from a random place among this many. */
  private static final int PLACES = 1 << 15;

  private final long seed;
  private final Map<Double, RealArray> pools = new HashMap<>();
  private long epochSeed;

  /** Where a pass keeps its masks; each unit there has {@code stride} rows. */
  record Places(
      RealArray store, int stride, List<Dropout> dropouts, int weightAt, int weightUnits) {
    boolean areUsed() {
      return weightUnits > 0 || !dropouts.isEmpty();
    }
  }

  record Dropout(int at, int units, Double rate) {}

  Masks(Criterion criterion, Precision precision, long seed) {
    this.seed = seed;
    Map<Double, Integer> widest = new HashMap<>();
    for (Value value :
        new Unrolled(List.of(criterion.layout().output(), criterion.loss())).nodes().inOrder()) {
      if (value.primitive() instanceof Primitive.Dropout dropout) {
        widest.merge(dropout.rate(), value.width(), Math::max);
      }
    }
    widest.forEach((rate, units) -> {
      RealArray pool = RealArray.of(precision, PLACES + units * CompiledGraph.MAX_ROWS);
      SplittableRandom random = Seeds.DROPOUT.random(seed, 0);
      for (int index = 0; index < pool.length(); index++) {
        // Survivors are scaled up, so that the trained network needs no correction.
        pool.set(index, random.nextDouble() < rate ? 0 : 1 / (1 - rate));
      }
      pools.put(rate, pool);
    });
    beginEpoch(1);
  }

  boolean dropUnits() {
    return !pools.isEmpty();
  }

  void beginEpoch(int epoch) {
    epochSeed = Seeds.DROPOUT.key(seed, epoch);
  }

  /** For the examples from a position of an order. A pass that is not learning drops nothing. */
  void fill(Places places, Examples examples, int[] order, int first, int rows, boolean learning) {
    RealArray store = places.store();
    int count = places.dropouts().size();
    for (int index = 0; index < count; index++) {
      Dropout dropout = places.dropouts().get(index);
      int length = dropout.units() * places.stride();
      if (learning) {
        int place = (int) Seeds.DROPOUT.key(epochSeed, (long) first * count + index) & (PLACES - 1);
        System.arraycopy(
            requireNonNull(pools.get(dropout.rate())).array(),
            place,
            store.array(),
            dropout.at(),
            length);
      } else {
        store.fill(dropout.at(), length, 1);
      }
    }
    for (int unit = 0; unit < places.weightUnits(); unit++) {
      for (int row = 0; row < rows; row++) {
        store.set(
            places.weightAt() + unit * places.stride() + row, examples.weight(order[first + row]));
      }
    }
  }
}
