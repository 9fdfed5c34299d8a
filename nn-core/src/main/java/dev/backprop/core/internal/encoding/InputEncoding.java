package dev.backprop.core.internal.encoding;

import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.model.InputColumn;
import java.util.List;

/** The way from a model's input columns to its networks' inputs. */
public sealed interface InputEncoding permits ColumnEncoding, SignalEncoding {
  List<InputColumn> columns();

  /** What each of a network's inputs stands for. */
  List<String> names();

  /** The number of a network's inputs. */
  int width();

  /** What the first layer of a new network reads: its inputs, or the signal that they make. */
  Value value();

  /** Adds what a graph lacks of the encoding of an operation's values, and returns its end. */
  int addTo(Graph.Builder graph, int source, Settings.Scaling scaling);
}
