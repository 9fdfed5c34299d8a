package dev.backprop.core.internal.encoding;

import com.google.common.base.Suppliers;
import dev.backprop.api.Column;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.data.ColumnStatistics;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.Quartiles;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.table.Labels;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Encodes columns that are the samples of one channel after another, as a {@link Primitive.Signal}
 * reads them. All of a channel's samples are scaled alike, so a shape looks the same wherever it
 * lies. A signal ends at its last sample.
 */
public final class SignalEncoding implements InputEncoding {
  private final List<Column> inputs;
  private final int channels;
  private final int steps;
  private final NumberScaling samples;

  public SignalEncoding(
      List<Column> inputs, int channels, ColumnStatistics training, boolean scale) {
    this.inputs = inputs;
    this.channels = channels;
    steps = inputs.size() / channels;
    List<NumberSummary> summaries =
        byChannel(channel ->
            columnsOf(channel)
                .mapToObj(training::numbers)
                .reduce(NumberSummary.EMPTY, NumberSummary::and));
    IntFunction<Quartiles> quartiles =
        channel ->
            Quartiles.of(
                columnsOf(channel).boxed().flatMapToDouble(training::sample),
                summaries.get(channel));
    samples =
        new NumberScaling(
            IntStream.range(0, inputs.size())
                .mapToObj(unit -> unit % channels * steps + unit / channels)
                .toList(),
            atEveryStep(summaries),
            Suppliers.memoize(() -> atEveryStep(byChannel(quartiles))),
            scale);
  }

  private IntStream columnsOf(int channel) {
    return IntStream.range(channel * steps, (channel + 1) * steps);
  }

  private <T> List<T> byChannel(IntFunction<T> item) {
    return IntStream.range(0, channels).mapToObj(item).toList();
  }

  private <T> List<T> atEveryStep(List<T> ofChannels) {
    return Collections.nCopies(steps, ofChannels).stream().flatMap(List::stream).toList();
  }

  @Override
  public List<InputColumn> columns() {
    return inputs.stream()
        .map(column -> new InputColumn(column, new Labels(List.of()), true, InputColumn.ANY))
        .toList();
  }

  @Override
  public List<String> names() {
    return Stream.concat(
            samples.columns().stream().map(column -> inputs.get(column).name()),
            Stream.of("length"))
        .toList();
  }

  @Override
  public int width() {
    return inputs.size() + 1;
  }

  @Override
  public Value value() {
    return Primitive.Signal.of(channels, steps);
  }

  @Override
  public int addTo(Graph.Builder graph, int source, Settings.Scaling scaling) {
    List<Integer> held =
        byChannel(channel ->
            graph.share(
                new Op.Hold(
                    graph.share(Op.Select.withGaps(source, columnsOf(channel).boxed().toList())))));
    return graph.share(
        new Op.Concatenate(
            List.of(
                samples.addTo(graph, graph.joined(held), scaling),
                graph.share(new Op.Length(source, steps)))));
  }
}
