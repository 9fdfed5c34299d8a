package dev.backprop.core.heads;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Task;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Quantiles of a quantity, trained by the pinball loss. The prediction is the median, and each
 * other level lies a positive step beyond its neighbour, so they never cross.
 */
public record Quantiles(
    @Option(
            help = "The levels of the quantiles",
            defaultValue = "[0.1, 0.5, 0.9]",
            above = 0,
            below = 1)
        List<Double> levels)
    implements Head {
  private static final String NAME = "quantiles";
  private static final double MEDIAN = 0.5;
  private static final int MAX_LEVELS = 200;

  public Quantiles {
    levels = levels.stream().distinct().sorted().toList();
    if (levels.isEmpty() || levels.size() > MAX_LEVELS) {
      throw new InputException("levels lists " + levels.size() + "; give from 1 to " + MAX_LEVELS);
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Output> outputs(Value x, Targets targets) {
    int width = targets.width();
    TreeSet<Double> all = new TreeSet<>(levels);
    all.add(MEDIAN);
    Value nets = x.dense(width * all.size());
    Map<Double, Value> quantiles = new HashMap<>(Map.of(MEDIAN, nets.slice(0, width)));
    for (NavigableSet<Double> side :
        List.of(all.tailSet(MEDIAN, false), all.headSet(MEDIAN, false).descendingSet())) {
      double nearer = MEDIAN;
      for (double level : side) {
        Value net = nets.slice(width * quantiles.size(), width * (quantiles.size() + 1));
        // Each step starts near its size in a standard normal distribution.
        Value step = net.apply("softplus(x)").times(Value.constant(4 * (level - nearer)));
        quantiles.put(level, requireNonNull(quantiles.get(nearer)).plus(step));
        nearer = level;
      }
    }
    List<Output> outputs =
        new ArrayList<>(List.of(Output.prediction(requireNonNull(quantiles.get(MEDIAN)))));
    levels.forEach(level ->
        outputs.add(
            new Output(
                "q" + BigDecimal.valueOf(level).stripTrailingZeros().toPlainString(),
                requireNonNull(quantiles.get(level)),
                Unit.TARGET)));
    return outputs;
  }

  @Override
  public Value loss(List<Value> outputs, Value targets) {
    int first = levels.contains(MEDIAN) ? 1 : 0;
    int count = outputs.size() - first;
    double[] ofUnits =
        Stream.concat(Stream.of(MEDIAN), levels.stream())
            .skip(first)
            .flatMap(level -> Collections.nCopies(targets.width(), level).stream())
            .mapToDouble(Double::doubleValue)
            .toArray();
    return Value.formula(
        "max(level * (y - q), (level - 1) * (y - q)) / " + count,
        Map.of(
            "level",
            Value.constant(ofUnits),
            "y",
            targets.tile(count),
            "q",
            Value.concatenate(outputs.subList(first, outputs.size()))));
  }

  @Override
  public boolean appliesTo(Task task) {
    return task == Task.REGRESSION;
  }

  public static final class Factory extends PluginFactory<Head, Quantiles> {
    public Factory() {
      super(NAME, "The median, and quantiles that never cross", Head.class, Quantiles.class);
    }

    @Override
    public Head create(Quantiles options) {
      return options;
    }
  }
}
