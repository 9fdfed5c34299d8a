package dev.backprop.core.internal.signals;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.Transform;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.encoding.FeatureStage;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.runtime.internal.graph.FittedTransform;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Seeds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A chain of transforms, fitted to each channel of a problem's signals. */
public final class Features implements FeatureStage {
  private final Channels channels;
  private final Workers workers;
  private final Runnable cancellation;
  private final List<List<FittedTransform>> chains = new ArrayList<>();

  private final boolean alongTime;

  /**
   * Fits the transforms.
   *
   * @param takesTime whether the networks take signals of some length with their time axis
   */
  public Features(
      Channels channels,
      IntPredicate takesTime,
      List<Choice<Transform>> transforms,
      long seed,
      Workers workers,
      Runnable cancellation) {
    this.channels = channels;
    this.workers = workers;
    this.cancellation = cancellation;
    for (int channel = 0; channel < channels.count(); channel++) {
      List<FittedTransform> chain = new ArrayList<>();
      List<double[]> signals = channels.signals(channels.problem().training(), channel);
      for (Choice<Transform> transform : transforms) {
        signals = chain.isEmpty() ? signals : applied(chain.getLast(), signals);
        double[] fitted =
            transform
                .plugin()
                .fit(
                    Collections.unmodifiableList(signals),
                    Seeds.TRANSFORM.random(
                        seed, (long) channel * transforms.size() + chain.size()));
        chain.add(new FittedTransform(transform, fitted, signals.get(0).length));
      }
      chains.add(chain);
    }
    alongTime =
        takesTime.test(
            transforms.isEmpty()
                ? channels.positions().getFirst().size()
                : chains.getFirst().getLast().width());
  }

  /** The number of channels, if the networks take them with their time axis. */
  public OptionalInt channelsAlongTime() {
    return alongTime ? OptionalInt.of(channels.count()) : OptionalInt.empty();
  }

  /** The encoding of a signal fills the gaps itself, once it has seen where the signal ends. */
  private boolean keepsGaps() {
    return alongTime && chains.getFirst().isEmpty();
  }

  private List<double[]> applied(FittedTransform transform, List<double[]> signals) {
    double[][] results = new double[signals.size()][];
    workers.run(
        results.length,
        (signal, worker) -> {
          cancellation.run();
          results[signal] = transform.apply(signals.get(signal));
          if (!DoubleStream.of(results[signal]).allMatch(Double::isFinite)) {
            throw new InputException(
                transform.choice().label()
                    + " gave a value that is not finite; check the signals for huge samples");
          }
        });
    return List.of(results);
  }

  /** The problem with the features for its inputs, and the same split. */
  public SplitData problem() {
    SplitData raw = channels.problem();
    Rows learning = derived(raw.partition().learning());
    List<Column> columns = learning.parts().get(0).table().columns();
    List<Column> targets = raw.roles().targets();
    Partition partition = raw.partition().over(learning);
    return SplitData.derived(
        new Roles(
            columns.subList(0, columns.size() - targets.size()),
            Optional.empty(),
            Optional.empty(),
            targets,
            raw.roles().task()),
        raw.classes(),
        partition,
        raw.weights());
  }

  private Rows derived(Rows rows) {
    Table.Builder table = Table.builder();
    for (int channel = 0; channel < channels.count(); channel++) {
      List<double[]> signals =
          keepsGaps() ? channels.samples(rows, channel) : channels.signals(rows, channel);
      for (FittedTransform transform : chains.get(channel)) {
        signals = applied(transform, signals);
      }
      double[] cells = new double[signals.size()];
      for (int feature = 0; feature < signals.get(0).length; feature++) {
        for (int row = 0; row < cells.length; row++) {
          cells[row] = signals.get(row)[feature];
        }
        table.numbers("feature " + channel + "." + feature, cells);
      }
    }
    Roles roles = channels.problem().roles();
    for (int target = 0; target < roles.targets().size(); target++) {
      Column column = roles.targets().get(target);
      if (column.isText()) {
        table.text(column.name(), rows.texts(roles.firstTarget() + target).toArray(String[]::new));
      } else {
        table.numbers(column.name(), rows.numbers(roles.firstTarget() + target).toArray());
      }
    }
    return new Rows(List.of(Rows.Part.of(table.build())));
  }

  @Override
  public List<InputColumn> inputs() {
    List<Column> inputs = channels.problem().roles().inputs();
    Set<Integer> samples =
        channels.positions().stream().flatMap(List::stream).collect(Collectors.toSet());
    return IntStream.range(0, inputs.size())
        .mapToObj(input ->
            new InputColumn(
                inputs.get(input), new Labels(List.of()), samples.contains(input), InputColumn.ANY))
        .toList();
  }

  @Override
  public int before(Graph.Builder graph) {
    List<Double> markers = channels.problem().markers().numbers();
    int raw =
        markers.isEmpty()
            ? 0
            : graph.add(
                new Op.Blank(
                    0, channels.positions().stream().flatMap(List::stream).toList(), markers));
    List<Integer> ends = new ArrayList<>();
    for (int channel = 0; channel < channels.count(); channel++) {
      int samples = graph.add(Op.Select.withGaps(raw, channels.positions().get(channel)));
      int last = keepsGaps() ? samples : graph.add(new Op.Hold(samples));
      for (FittedTransform transform : chains.get(channel)) {
        last = graph.add(new Op.Call(last, transform));
      }
      ends.add(last);
    }
    return graph.joined(ends);
  }
}
