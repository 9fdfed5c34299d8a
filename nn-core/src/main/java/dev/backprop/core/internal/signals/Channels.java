package dev.backprop.core.internal.signals;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.inference.Identifiers;
import dev.backprop.runtime.internal.graph.FittedTransform;
import dev.backprop.runtime.internal.inference.Samples;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Which of a problem's inputs are the samples of which signal. */
public final class Channels {
  private final SplitData problem;
  private final List<List<Integer>> positions;

  /**
   * The numeric inputs are one signal, in their order. Names that differ in more than their last
   * number, such as x1, x2, y1, y2, make several, if those are of one length.
   */
  public Channels(SplitData problem, Consumer<String> notes) {
    this.problem = problem;
    List<Column> inputs = problem.roles().inputs();
    List<Integer> all =
        withoutLoners(
            IntStream.range(0, inputs.size())
                .filter(input -> isSample(inputs.get(input), input))
                .boxed()
                .toList());
    if (all.size() < 2) {
      throw new InputException(
          "a signal needs at least two numeric columns of samples, and there are "
              + all.size()
              + "; if each row holds one sample of a long recording, set signals.window");
    }
    List<String> others =
        IntStream.range(0, inputs.size())
            .filter(input -> Collections.binarySearch(all, input) < 0)
            .mapToObj(input -> inputs.get(input).name())
            .toList();
    if (!others.isEmpty()) {
      notes.accept("left out " + Suggestions.listed(others) + ": not samples of a signal");
    }
    Collection<List<Integer>> named = byName(all);
    positions =
        named.stream()
                .allMatch(
                    channel -> channel.size() > 1 && channel.size() * named.size() == all.size())
            ? List.copyOf(named)
            : List.of(all);
  }

  private Collection<List<Integer>> byName(List<Integer> inputs) {
    return inputs.stream()
        .collect(
            Collectors.groupingBy(
                input -> Samples.channelName(problem.roles().inputs().get(input).name()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  /**
   * Among columns that are mostly numbered, one with a name of its own, such as age, is no sample.
   */
  private List<Integer> withoutLoners(List<Integer> inputs) {
    List<Integer> numbered =
        byName(inputs).stream()
            .filter(like -> like.size() > 1)
            .flatMap(List::stream)
            .sorted()
            .toList();
    return 2 * numbered.size() > inputs.size() ? numbered : inputs;
  }

  private boolean isSample(Column column, int position) {
    Rows rows = problem.training();
    return column.type() == Column.Type.NUMBER
        && !Identifiers.areNumbers(
            column.name(), NumberSummary.of(rows, position), () -> rows.numbers(position));
  }

  SplitData problem() {
    return problem;
  }

  /** For each channel, the positions of its samples among the inputs. */
  List<List<Integer>> positions() {
    return positions;
  }

  public int count() {
    return positions.size();
  }

  /** Whether every training signal already has mean 0 and deviation 1, to a few per cent. */
  public boolean areNormalised() {
    return IntStream.range(0, count())
        .mapToObj(channel -> signals(problem.training(), channel))
        .flatMap(List::stream)
        .allMatch(signal ->
            Math.abs(DoubleStream.of(signal).sum() / signal.length) < 0.02
                && Math.abs(
                        DoubleStream.of(signal).map(value -> value * value).sum() / signal.length
                            - 1)
                    < 0.1);
  }

  /** One channel of each row, with its gaps filled. */
  List<double[]> signals(Rows rows, int channel) {
    return samples(rows, channel).stream().map(FittedTransform::withoutGaps).toList();
  }

  /** One channel of each row, with NaN where a sample is missing. */
  List<double[]> samples(Rows rows, int channel) {
    List<double[]> signals = new ArrayList<>();
    for (Rows.Part part : rows.parts()) {
      for (int position = 0; position < part.size(); position++) {
        int row = part.row(position);
        signals.add(
            positions.get(channel).stream()
                .mapToDouble(column -> part.table().number(column, row))
                .toArray());
      }
    }
    return signals;
  }
}
