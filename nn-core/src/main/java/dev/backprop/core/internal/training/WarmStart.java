package dev.backprop.core.internal.training;

import dev.backprop.api.Range;
import dev.backprop.core.internal.data.Digest;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.pipeline.InstalledPlugins;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.series.Sequence;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A saved model whose networks a run trains further. All else in its graph stays as it is, so the
 * networks see new rows just as they saw the old.
 */
public final class WarmStart {
  public final Trained model;

  /** The positions of its networks in its graph. */
  private final int[] positions;

  WarmStart(Trained model) {
    this.model = model;
    List<Op> ops = model.graph().ops();
    positions =
        IntStream.range(0, ops.size())
            .filter(index -> ops.get(index) instanceof Op.Network)
            .toArray();
  }

  /** The model under a plan's key {@code from}. */
  public static Trained read(Plan plan) {
    return ModelFile.read(
        plan.settings().from().orElseThrow(), new InstalledPlugins(plan::registry));
  }

  public SplitData.Known columns() {
    return new SplitData.Known(
        model.needed(), model.classes(), model.data().notations(), model.data().rows());
  }

  /**
   * How many of a series' first rows it was trained on, and how many it was trained or validated
   * on.
   */
  public record Reach(int trained, int validated) {}

  /** What the model's pipeline says of the rows that it held out. A share that is absent is 0. */
  private record Recorded(Split split, Series series) {
    record Split(double validation, double test) {}

    record Series(boolean refit) {}
  }

  public Reach reachInto(Sequence series) {
    int end = series.rowsUpTo(model.series().orElseThrow().forecaster().tail());
    Recorded pipeline = Json.bind(model.pipeline(), Recorded.class);
    double test = pipeline.split().test();
    double held = test + (pipeline.series().refit() ? 0 : pipeline.split().validation());
    // Its training rows were a known share of its series, and the rows that it held out came last.
    double rows =
        model.history().get("rows") instanceof Integer trained
            ? (trained + model.series().orElseThrow().forecaster().window().span()) / (1 - held)
            : 0;
    return new Reach(
        Math.max(0, end - (int) Math.round(held * rows)),
        Math.max(0, end - (int) Math.round(test * rows)));
  }

  /**
   * For a model that does not record its rows: whether it does clearly better on these than it did
   * on its validation rows.
   */
  public boolean seemsToHaveLearnt(HeldOut rows) {
    if (model.data().rows().isKnown() || model.calibration().isEmpty() || rows.rows().size() == 0) {
      return false;
    }
    return HeldOut.calibration(List.of(rows), Optional.empty())
        .get(0)
        .isClearlyBelow(model.calibration().get(0));
  }

  void addTo(Digest digest) {
    IntStream.range(0, positions.length)
        .forEach(index -> digest.add("from" + index, parameters(index)));
  }

  /** A member for each network, since a member had one for each fold. */
  List<Settings.Member> spread(List<Settings.Member> members) {
    return IntStream.range(0, positions.length)
        .mapToObj(index -> members.get(index * members.size() / positions.length))
        .toList();
  }

  Op.Network network(int index) {
    return (Op.Network) model.graph().ops().get(positions[index]);
  }

  double[] parameters(int index) {
    return network(index).layout().read(network(index).weights());
  }

  /** Whether another of its networks reads the same inputs. */
  boolean sharesInputs(int index) {
    return model.networks().stream()
            .filter(other -> other.source() == network(index).source())
            .count()
        > 1;
  }

  /** Its inputs, with ranges that also take in some rows of the needed ones. */
  List<InputColumn> inputsWith(Rows rows) {
    IntUnaryOperator among = model.positionsAmongNeeded();
    List<InputColumn> inputs = new ArrayList<>(model.inputs());
    for (int index = 0; index < inputs.size(); index++) {
      InputColumn input = inputs.get(index);
      if (input.used() && input.range().isBounded()) {
        NumberSummary seen = NumberSummary.of(rows, among.applyAsInt(index));
        Range range =
            new Range(
                Math.min(input.range().low(), seen.min()),
                Math.max(input.range().high(), seen.max()));
        inputs.set(index, new InputColumn(input.column(), input.labels(), true, range));
      }
    }
    return List.copyOf(inputs);
  }

  /** The model with some of its networks replaced, and without what was measured of it. */
  Trained with(List<FittedNetwork> fits, List<InputColumn> inputs, Precision precision) {
    List<Op> ops = new ArrayList<>(model.graph().ops());
    for (FittedNetwork fit : fits) {
      Op.Network old = network(fit.spec.index());
      ops.set(
          positions[fit.spec.index()],
          new Op.Network(
              old.source(),
              precision,
              old.layout(),
              old.plugins(),
              old.layout().store(precision, fit.parameters)));
    }
    Graph.Builder graph = new Graph.Builder(inputs.size());
    ops.stream().skip(1).forEach(graph::add);
    return new Trained(
        inputs,
        model.targets(),
        model.classes(),
        model.extras(),
        graph.build(),
        model.scores(),
        model.baseline(),
        List.of(),
        List.of(),
        Optional.empty(),
        new TrainingData(model.data().notations(), RowHistory.UNKNOWN),
        Map.of(),
        Map.of());
  }
}
