package dev.backprop.runtime.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.backprop.api.Column;
import dev.backprop.api.Range;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.model.Baseline;
import dev.backprop.runtime.internal.model.Calibration;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.SeriesModel;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Labels;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of a model file. What may be null is absent from some models, or from earlier versions.
 *
 * @param checkpoint first, so that a checkpoint is known by its first bytes
 */
public record Description(
    @Nullable Map<String, Object> checkpoint,
    List<Input> inputs,
    List<String> targets,
    List<List<String>> classes,
    @Nullable List<String> extras,
    List<Map<String, Object>> graph,
    int scores,
    List<Double> baseline,
    @Nullable Map<String, List<Double>> baselines,
    @Nullable List<Calibration> calibration,
    @Nullable List<Double> importance,
    @Nullable StoredData data,
    Map<String, Object> pipeline,
    Map<String, Object> history,
    @Nullable StoredSeries series) {

  /** An {@link InputColumn} as it is stored. */
  public record Input(
      String name,
      Column.Type type,
      boolean used,
      List<String> labels,
      @Nullable List<Double> range) {
    static Input of(InputColumn input) {
      return new Input(
          input.column().name(),
          input.column().type(),
          input.used(),
          input.labels().list(),
          List.of(input.range().low(), input.range().high()));
    }

    public Column column() {
      return new Column(name, type);
    }
  }

  static Description of(Trained model, @Nullable Map<String, Object> checkpoint) {
    return new Description(
        checkpoint,
        model.inputs().stream().map(Input::of).toList(),
        model.targets(),
        model.classes().stream().map(Labels::list).toList(),
        model.extras(),
        model.graph().ops().stream().skip(1).map(GraphFormat::write).toList(),
        model.scores(),
        model.baseline().scores(),
        model.baseline().byMetric(),
        model.calibration(),
        model.importance(),
        StoredData.of(model.data()),
        model.pipeline(),
        model.history(),
        model.series().map(StoredSeries::of).orElse(null));
  }

  Trained model(ByteBuffer parameters, PluginSource installed) {
    Graph.Builder ops = new Graph.Builder(inputs.size());
    graph.forEach(op -> ops.add(GraphFormat.read(op, parameters, installed)));
    Optional<SeriesModel> continued = Optional.ofNullable(series).map(own -> own.model(targets));
    Stream<String> columns =
        continued
            .map(own -> own.forecaster().window().columns().all().stream().map(Column::name))
            .orElseGet(() -> Stream.concat(inputs.stream().map(Input::name), targets.stream()));
    return new Trained(
        inputs.stream().map(this::column).toList(),
        List.copyOf(targets),
        classes.stream().map(this::labels).toList(),
        orNone(extras),
        ops.build(),
        scores,
        new Baseline(List.copyOf(baseline), new TreeMap<>(requireNonNullElse(baselines, Map.of()))),
        orNone(calibration),
        orNone(importance),
        continued,
        data == null ? BeforeVersion3.data(pipeline, columns) : data.remembered(),
        requireNonNull(pipeline),
        requireNonNull(history));
  }

  private InputColumn column(Input input) {
    List<Double> range = input.range();
    return new InputColumn(
        input.column(),
        labels(input.labels()),
        input.used(),
        range == null ? InputColumn.ANY : new Range(range.get(0), range.get(1)));
  }

  private Labels labels(List<String> stored) {
    return new Labels(data == null ? BeforeVersion3.labels(pipeline, stored) : List.copyOf(stored));
  }

  private static <T> List<T> orNone(@Nullable List<T> list) {
    return list == null ? List.of() : List.copyOf(list);
  }
}
