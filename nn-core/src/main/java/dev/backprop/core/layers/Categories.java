package dev.backprop.core.layers;

import dev.backprop.api.InputException;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.graph.Initialiser;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.api.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Learnt embeddings of labels (Guo and Berkhahn, 2016). The other inputs pass through, and come
 * first.
 */
public record Categories(
    @Option(
            help = "The learnt numbers that stand for each label of a column",
            defaultValue = "8",
            min = 1,
            max = 1000)
        int units)
    implements NetworkLayer {
  private static final String NAME = "categories";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Value apply(Value x) {
    if (x.hasTime()) {
      throw new InputException("a signal has no labels to embed; remove it");
    }
    if (x.origins().stream().allMatch(origin -> origin < 0)) {
      throw new InputException("the layers before it have mixed the inputs; put it first");
    }
    List<List<Integer>> columns = x.categories();
    Set<Integer> codes = columns.stream().flatMap(List::stream).collect(Collectors.toSet());
    List<Integer> others =
        IntStream.range(0, x.width()).boxed().filter(unit -> !codes.contains(unit)).toList();
    List<Value> parts = new ArrayList<>();
    if (!others.isEmpty()) {
      parts.add(x.gather(others));
    }
    columns.forEach(column -> parts.add(x.gather(column).dense(units, new Rows())));
    return Value.concatenate(parts);
  }

  /**
   * Only one label is present at a time, so the size of a weight does not depend on their number.
   */
  private record Rows() implements Initialiser {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public double weight(Site site, RandomGenerator random) {
      return (2 * random.nextDouble() - 1) / Math.sqrt(site.units());
    }
  }

  public static final class Factory extends PluginFactory<NetworkLayer, Categories> {
    public Factory() {
      super(
          NAME,
          "Replaces each label with some learnt numbers",
          NetworkLayer.class,
          Categories.class);
    }

    @Override
    public NetworkLayer create(Categories options) {
      return options;
    }
  }
}
