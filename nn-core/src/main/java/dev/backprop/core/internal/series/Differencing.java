package dev.backprop.core.internal.series;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Formula;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.encoding.FeatureStage;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.series.Sequence;
import dev.backprop.runtime.internal.series.Window;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A series as a table for networks to learn from. They predict the change in each target, which is
 * small where a series is smooth, so their own errors are too.
 */
public final class Differencing implements FeatureStage {
  private final Sequence series;
  private final Window window;
  private final int learnt;
  private final Settings.Warp warp;
  private final Formula forward;

  /** The networks learn from the rows before {@code learnt}. */
  public Differencing(Sequence series, Window window, Settings.Warp warp, int learnt) {
    this.series = series;
    this.window = window;
    this.warp = warp;
    this.learnt = learnt;
    double least = least(series, window.targets(), learnt);
    if (!suits(warp, least)) {
      throw new InputException(
          "series.warp: the series falls to "
              + Cells.spell(least)
              + ", which has no "
              + Suggestions.folded(warp.name())
              + "; give none");
    }
    forward =
        switch (warp) {
          case NONE -> Formula.parse("x");
          case SQRT -> Formula.parse("sqrt(max(x, 0))");
          case LOG ->
              Formula.parse("log(max(x, floor))", Set.of("x"), Map.of("floor", least / 1000));
        };
  }

  /** The least of the targets in the first rows. */
  public static double least(Sequence series, int targets, int rows) {
    return IntStream.range(0, targets)
        .mapToDouble(column -> series.values(column, 0, rows).min().orElse(0))
        .min()
        .orElseThrow();
  }

  public static boolean suits(Settings.Warp warp, double least) {
    return warp == Settings.Warp.NONE || least > 0 || (least == 0 && warp == Settings.Warp.SQRT);
  }

  /** The rows up to {@code end}, of which those that are not learnt from are for validation. */
  public SplitData problem(int end, Settings.Holdout stated, boolean warpsInputs) {
    int[] rows = window.rows(series, 0, end, true);
    Table table =
        window.table(
            series,
            rows,
            warpsInputs ? this::warped : (column, value) -> value,
            (row, column) ->
                warped(column, series.observed(row, column))
                    - warped(column, series.filled(row - 1, column)));
    Partition partition =
        Partition.inOrder(
            new Rows(List.of(Rows.Part.of(table))),
            (int) IntStream.of(rows).filter(row -> row < learnt).count(),
            stated);
    List<Column> columns = table.columns();
    return SplitData.derived(
        new Roles(
            columns.subList(0, window.inputs()),
            Optional.empty(),
            Optional.empty(),
            columns.subList(window.inputs(), columns.size()),
            Task.REGRESSION),
        List.of(),
        partition,
        Optional.empty());
  }

  private double warped(int column, double value) {
    return warp == Settings.Warp.NONE || column >= window.targets()
        ? value
        : forward.evaluate(name -> value);
  }

  @Override
  public List<InputColumn> inputs() {
    return IntStream.range(0, window.inputs())
        .mapToObj(input ->
            new InputColumn(
                new Column(window.nameOf(input), Column.Type.NUMBER),
                new Labels(List.of()),
                true,
                InputColumn.ANY))
        .toList();
  }

  @Override
  public int before(Graph.Builder graph) {
    if (warp == Settings.Warp.NONE) {
      return 0;
    }
    int warped = graph.share(new Op.Apply(0, forward));
    int inputs = window.inputs();
    return window.columns().outside().isEmpty()
        ? warped
        : select(
            graph,
            graph.share(new Op.Concatenate(List.of(warped, 0))),
            IntStream.range(0, inputs)
                .map(input -> window.columnOf(input) < window.targets() ? input : inputs + input));
  }

  @Override
  public int after(Graph.Builder graph, int changes) {
    int newest = (window.length() - 1) * window.width();
    int next =
        graph.add(
            new Op.Sum(
                List.of(
                    select(
                        graph, before(graph), IntStream.range(newest, newest + window.targets())),
                    changes),
                List.of(1.0, 1.0)));
    return warp == Settings.Warp.NONE
        ? next
        : graph.add(
            new Op.Apply(
                next, Formula.parse(warp == Settings.Warp.LOG ? "exp(x)" : "max(x, 0)^2")));
  }

  private static int select(Graph.Builder graph, int source, IntStream columns) {
    List<Integer> picked = columns.boxed().toList();
    return graph.share(
        new Op.Select(source, picked, Collections.nCopies(picked.size(), Double.NaN)));
  }

  @Override
  public List<Double> baseline(List<Double> ofChanges) {
    return IntStream.range(0, window.targets())
        .mapToObj(column -> series.values(column, 0, learnt).average().orElse(0))
        .toList();
  }
}
