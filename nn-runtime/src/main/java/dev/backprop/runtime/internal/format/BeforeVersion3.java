package dev.backprop.runtime.internal.format;

import static dev.backprop.runtime.internal.util.Fields.object;

import dev.backprop.api.Cells;
import dev.backprop.api.Notation;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.util.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Migrates a model of format version 1 or 2, so that files mean to it what they did in its
 * training.
 */
final class BeforeVersion3 {
  /** Two-digit years then ran from this one. */
  private static final int FIRST_YEAR = 1969;

  private BeforeVersion3() {}

  private static boolean wasReadBy(Fields description, String reader) {
    return Fields.nameOf(description.fields("pipeline").map().getOrDefault("data", ""))
        .equals(reader);
  }

  /** An ARFF label that looked missing was kept in quotes. */
  static List<String> labels(Fields description, List<String> labels) {
    return !wasReadBy(description, "arff")
        ? labels
        : labels.stream()
            .map(label ->
                label.matches("'.+'") && Cells.isMissing(label.substring(1, label.length() - 1))
                    ? label.substring(1, label.length() - 1)
                    : label)
            .toList();
  }

  /** A network was a chain of dense layers, each with its activation. */
  static List<Fields> nodes(List<Fields> layers) {
    List<Fields> nodes = new ArrayList<>();
    for (Fields layer : layers) {
      nodes.add(
          new Fields(
              object("op", "dense", "units", layer.value("units"), "of", List.of(nodes.size()))));
      List<Integer> operands = new ArrayList<>(List.of(nodes.size()));
      for (String name : layer.optional("learnt", layer::texts).orElse(List.of())) {
        nodes.add(new Fields(object("op", "parameter", "name", name, "units", 1, "of", List.of())));
        operands.add(nodes.size());
      }
      Map<String, Object> activation = new HashMap<>(layer.map());
      activation.putAll(
          layer.has("softmax")
              ? object("op", "softmax", "sizes", layer.value("softmax"))
              : object("op", "activate"));
      activation.put("of", operands);
      nodes.add(new Fields(activation));
    }
    return nodes;
  }

  /** A workbook's durations were read as days. */
  static TrainingData data(Fields description, Stream<String> columns) {
    Notation notation =
        Notation.UNKNOWN
            .withFirstYear(FIRST_YEAR)
            .withForm(wasReadBy(description, "xlsx") ? Notation.Form.DAYS : Notation.Form.PLAIN);
    Map<String, Notation> notations = new LinkedHashMap<>();
    columns.forEach(name -> notations.put(name, notation));
    return new TrainingData(notations, RowHistory.UNKNOWN);
  }
}
