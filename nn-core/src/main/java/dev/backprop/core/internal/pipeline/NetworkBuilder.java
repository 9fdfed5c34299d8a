package dev.backprop.core.internal.pipeline;

import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Range;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.compiler.Nodes;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Builds the graph that a network's settings describe, by calling its plugins. */
public final class NetworkBuilder {
  /** The widths of the inputs that stand in for the data's, which are unlike any usual width. */
  private static final List<Integer> STAND_INS = List.of(11, 13);

  private NetworkBuilder() {}

  /**
   * All before the head.
   *
   * @throws InputException naming the layer that does not fit
   */
  public static Value body(Settings.Network network, Value input, Registry registry) {
    Value body = layers(network, input, registry);
    if (body.hasTime()) {
      throw new InputException(
          "the last layer has its units at each step of a signal, and the head needs them once;"
              + " end the layers with pooling");
    }
    return body;
  }

  /**
   * Whether a network needs signals of some size with their time axis. Any other takes each sample
   * as an input of its own.
   */
  public static boolean worksAlongTime(
      Settings.Network network, Registry registry, int channels, int steps) {
    if (network.layers().isEmpty()) {
      return false;
    }
    try {
      return new Nodes(List.of(layers(network, Primitive.Signal.of(channels, steps), registry)))
          .inOrder().stream()
              .map(Value::primitive)
              .anyMatch(each -> each instanceof Primitive.Unfold || each instanceof Primitive.Pool);
    } catch (InputException e) {
      return faultOf(network, Primitive.Input.of(channels * steps), registry).isPresent();
    }
  }

  private static Value layers(Settings.Network network, Value input, Registry registry) {
    Value x = input;
    if (network.embedding().isPresent()) {
      Map<String, Object> options = OptionsWriter.of(network.embedding().get());
      options.put(Node.TYPE, "periodic");
      x =
          OptionBinder.choose(
                  registry.withBuiltInsFirst(),
                  NetworkLayer.class,
                  Node.of(options, Place.PROGRAM),
                  "embedding")
              .plugin()
              .apply(x);
    }
    if (network.layers().isEmpty()) {
      for (int layer = 0; layer < network.hidden().size(); layer++) {
        x = x.dense(network.hidden().get(layer)).apply(network.activationOf(layer).plugin());
      }
      return x;
    }
    int number = 0;
    for (Choice<NetworkLayer> layer : network.layers().get()) {
      x = applied(layer, ++number, x);
    }
    return x;
  }

  private static Value applied(Choice<NetworkLayer> layer, int number, Value x) {
    try {
      Value result = PluginUse.blaming(layer.withParts(), () -> layer.plugin().apply(x));
      if (result == null || !result.varies()) {
        throw new InputException("its result does not depend on x, the layer before");
      }
      return result;
    } catch (InputException e) {
      throw new InputException("layer " + number + " (" + layer.name() + "): " + e.getMessage(), e);
    }
  }

  /**
   * What is wrong with the layers whatever the data is. A fault that changes with the number of
   * inputs must wait for the data.
   */
  static Optional<String> certainFault(
      Settings.Network network, Registry registry, boolean signals) {
    Set<Optional<String>> faults = new HashSet<>();
    for (int width : network.layers().isEmpty() ? List.<Integer>of() : STAND_INS) {
      Value input =
          signals && worksAlongTime(network, registry, width, width)
              ? Primitive.Signal.of(width, width)
              : Primitive.Input.of(width);
      faults.add(faultOf(network, input, registry));
    }
    return faults.size() == 1 ? faults.iterator().next() : Optional.empty();
  }

  private static Optional<String> faultOf(
      Settings.Network network, Value input, Registry registry) {
    try {
      body(network, input, registry);
      return Optional.empty();
    } catch (InputException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** The head that is stated, or else the one that the output function stands for. */
  public static Head head(Settings.Network network) {
    if (network.head().isPresent()) {
      return network.head().get().plugin();
    }
    TransferFunction output = network.output().orElseThrow().plugin();
    return output instanceof Head head ? head : new OutputFunction(output);
  }

  /** What builds the loss. One that is stated takes the place of the head's own. */
  public static BiFunction<List<Value>, Value, Value> loss(
      Optional<Choice<Loss>> stated, Supplier<Head> head) {
    return (outputs, targets) ->
        stated.isPresent()
            ? outputs.get(0).loss(stated.get().plugin(), targets)
            : head.get().loss(outputs, targets);
  }

  private record OutputFunction(TransferFunction function) implements Head {
    @Override
    public String name() {
      return function.name();
    }

    @Override
    public List<Output> outputs(Value x, Targets targets) {
      return List.of(Output.prediction(x.dense(targets.width()).apply(function)));
    }

    @Override
    public Range range() {
      return function.range();
    }
  }
}
