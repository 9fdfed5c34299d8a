package dev.backprop.core;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The parameters of one layer of a network.
 *
 * @param function the name of its transfer function
 * @param weights as [from][to]
 * @param thresholds each unit's K, where net = Σ W·X − K
 * @param constants the learnt constants of its transfer function
 */
public record Layer(
    String function,
    List<List<Double>> weights,
    List<Double> thresholds,
    Map<String, Double> constants) {
  public Layer {
    weights = weights.stream().map(List::copyOf).toList();
    thresholds = List.copyOf(thresholds);
    constants = Collections.unmodifiableMap(new TreeMap<>(constants));
  }

  public int inputs() {
    return weights.size();
  }

  public int units() {
    return thresholds.size();
  }
}
