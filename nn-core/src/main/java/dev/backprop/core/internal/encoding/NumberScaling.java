package dev.backprop.core.internal.encoding;

import dev.backprop.api.Formula;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.Quartiles;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How some columns of numbers are filled in and scaled.
 *
 * @param quartiles asked for only by robust scaling
 * @param scale whether they are scaled at all
 */
record NumberScaling(
    List<Integer> columns,
    List<NumberSummary> summaries,
    Supplier<List<Quartiles>> quartiles,
    boolean scale) {
  /** Far values bend smoothly towards three interquartile ranges from the median. */
  private static final Formula CLIP =
      Formula.parse("if(abs(x) < 1e9, x / sqrt(1 + x * x / 9), if(x < 0, -3, 3))");

  /** Returns the operation that gives the scaled columns of another. */
  int addTo(Graph.Builder graph, int raw, Settings.Scaling scaling) {
    if (scaling == Settings.Scaling.ROBUST) {
      int scaled = scaled(graph, raw, quartiles.get(), Quartiles::median, Quartiles::spread);
      return graph.share(new Op.Apply(scaled, CLIP));
    }
    return scaled(graph, raw, summaries, NumberSummary::mean, NumberSummary::deviation);
  }

  private <T> int scaled(
      Graph.Builder graph,
      int raw,
      List<T> statistics,
      Function<T, Double> centre,
      Function<T, Double> spread) {
    int filled = graph.share(new Op.Select(raw, columns, statistics.stream().map(centre).toList()));
    Function<T, Double> factor = spread.andThen(size -> size < Double.MIN_NORMAL ? 1 : 1 / size);
    return scale
        ? graph.scale(
            filled,
            statistics.stream().map(factor).toList(),
            statistics.stream().map(each -> -centre.apply(each) * factor.apply(each)).toList())
        : filled;
  }
}
