package dev.backprop.core.internal.model;

import dev.backprop.core.Layer;
import dev.backprop.core.internal.engine.Layout;
import dev.backprop.core.internal.pipeline.Effective;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a network's flat parameters into the layers that users see. */
public final class Layers {
  private Layers() {}

  /** The functions are as a pipeline would choose them: a name, or a map with a type. */
  public static List<Layer> of(Layout layout, List<Object> functions, double[] parameters) {
    Iterator<Double> next = DoubleStream.of(parameters).iterator();
    IntFunction<List<Double>> take = count -> Stream.generate(next::next).limit(count).toList();
    List<Layer> layers = new ArrayList<>();
    for (Layout.Layer layer : layout.layers()) {
      List<List<Double>> weights =
          IntStream.range(0, layer.inputs()).mapToObj(from -> take.apply(layer.units())).toList();
      List<Double> thresholds = take.apply(layer.units());
      Map<String, Double> constants = new TreeMap<>();
      layer.activation().learnt().forEach(name -> constants.put(name, next.next()));
      layers.add(
          new Layer(
              Effective.nameOf(functions.get(layers.size())), weights, thresholds, constants));
    }
    return List.copyOf(layers);
  }
}
