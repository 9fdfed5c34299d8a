package dev.backprop.core.internal.model;

import dev.backprop.api.Column;
import dev.backprop.api.Task;
import dev.backprop.core.internal.data.Labels;
import dev.backprop.core.internal.encoding.InputColumn;
import dev.backprop.core.internal.engine.Activation;
import dev.backprop.core.internal.engine.Layout;
import dev.backprop.core.internal.graph.Graph;
import dev.backprop.core.internal.graph.Op;
import dev.backprop.core.internal.plugin.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Everything in a model.
 *
 * @param classes for classification, the labels of each target
 * @param graph its last operation gives the answers: quantities, or class probabilities
 * @param scores the operation whose values metrics judge and labels are chosen by
 * @param baseline the scores of the trivial model
 * @param pipeline the pipeline that made it, with every default filled in
 * @param history how training went
 */
public record Trained(
    List<InputColumn> inputs,
    List<String> targets,
    List<Labels> classes,
    Graph graph,
    int scores,
    List<Double> baseline,
    Map<String, Object> pipeline,
    Map<String, Object> history) {
  public Trained {
    int width = classes.isEmpty() ? targets.size() : classes.stream().mapToInt(Labels::size).sum();
    if (graph.width(0) != inputs.size()
        || graph.width(scores) != width
        || graph.width(graph.last()) != width
        || baseline.size() != width
        || !(classes.isEmpty() || classes.size() == targets.size())) {
      throw new IllegalArgumentException("the graph does not fit the columns");
    }
  }

  public Task task() {
    return classes.isEmpty() ? Task.REGRESSION : Task.CLASSIFICATION;
  }

  /** The number of scores, and of answers, for each row. */
  public int width() {
    return baseline.size();
  }

  /** The input columns that have an effect. */
  public List<Column> needed() {
    return inputs.stream().filter(InputColumn::used).map(InputColumn::column).toList();
  }

  /** For each input, its position among those that are {@link #needed}. */
  public IntUnaryOperator positionsAmongNeeded() {
    int[] positions = new int[inputs.size()];
    for (int input = 1; input < positions.length; input++) {
      positions[input] = positions[input - 1] + (inputs.get(input - 1).used() ? 1 : 0);
    }
    return input -> positions[input];
  }

  public List<Column> targetColumns() {
    return targets.stream()
        .map(name -> new Column(name, classes.isEmpty() ? Column.Type.NUMBER : Column.Type.TEXT))
        .toList();
  }

  public List<Op.Network> networks() {
    return graph.ops().stream()
        .filter(Op.Network.class::isInstance)
        .map(Op.Network.class::cast)
        .toList();
  }

  /** The plugins whose own code the model calls. */
  public List<Choice<?>> plugins() {
    List<Choice<?>> plugins = new ArrayList<>();
    for (Op.Network network : networks()) {
      for (Layout.Layer layer : network.layout().layers()) {
        if (layer.activation() instanceof Activation.Opaque opaque) {
          plugins.add(Choice.given(opaque.function()));
        }
      }
    }
    return plugins;
  }
}
