package dev.backprop.runtime.internal.format;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Notation;
import dev.backprop.api.graph.Primitive;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Migrates a model of format version 1 or 2, so that files mean to it what they did in its
 * training.
 */
final class BeforeVersion3 {
  /** Two-digit years then ran from this one. */
  private static final int FIRST_YEAR = 1969;

  /** A dense layer, with softmax over some runs of units or else an activation. */
  record Layer(
      int units,
      @Nullable List<Integer> softmax,
      @Nullable Object function,
      @Nullable String formula,
      @Nullable List<String> learnt,
      @Nullable List<Double> probes,
      @Nullable List<Double> outputs) {
    Record activation() {
      return softmax != null
          ? new Primitive.Softmax(softmax)
          : new NetworkFormat.Activate(requireNonNull(function), formula, learnt, probes, outputs);
    }
  }

  private BeforeVersion3() {}

  private static boolean wasReadBy(Map<String, Object> pipeline, String reader) {
    return PluginUse.nameOf(pipeline.getOrDefault("data", "")).equals(reader);
  }

  /** An ARFF label that looked missing was kept in quotes. */
  static List<String> labels(Map<String, Object> pipeline, List<String> labels) {
    return !wasReadBy(pipeline, "arff")
        ? labels
        : labels.stream()
            .map(label ->
                label.matches("'.+'") && Cells.isMissing(label.substring(1, label.length() - 1))
                    ? label.substring(1, label.length() - 1)
                    : label)
            .toList();
  }

  /** A network was a chain of dense layers, each with its activation. */
  static List<Map<String, Object>> nodes(List<Layer> layers) {
    List<Map<String, Object>> nodes = new ArrayList<>();
    for (Layer layer : layers) {
      nodes.add(NetworkFormat.node(new NetworkFormat.Dense(layer.units()), List.of(nodes.size())));
      List<Integer> operands = new ArrayList<>(List.of(nodes.size()));
      for (String name : Objects.requireNonNullElse(layer.learnt(), List.<String>of())) {
        nodes.add(NetworkFormat.node(new NetworkFormat.Parameter(name, 1), List.of()));
        operands.add(nodes.size());
      }
      nodes.add(NetworkFormat.node(layer.activation(), operands));
    }
    return nodes;
  }

  /** A workbook's durations were read as days. */
  static TrainingData data(Map<String, Object> pipeline, Stream<String> columns) {
    Notation notation =
        Notation.UNKNOWN
            .withFirstYear(FIRST_YEAR)
            .withForm(wasReadBy(pipeline, "xlsx") ? Notation.Form.DAYS : Notation.Form.PLAIN);
    Map<String, Notation> notations = new LinkedHashMap<>();
    columns.forEach(name -> notations.put(name, notation));
    return new TrainingData(notations, RowHistory.UNKNOWN);
  }
}
