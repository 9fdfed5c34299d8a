package dev.backprop.runtime.internal.format;

import static java.util.Map.entry;

import dev.backprop.api.Formula;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.graph.Op;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** A graph's operations as JSON. Networks keep their parameters apart, as bytes. */
public final class GraphFormat {
  private record Apply(int source, String formula) {}

  /** The names of these records' components are keys in the model file. */
  private static final Tags TAGS =
      new Tags(
          Map.ofEntries(
              entry("select", Op.Select.class),
              entry("is-missing", Op.IsMissing.class),
              entry("one-hot", Op.OneHot.class),
              entry("scale", Op.Scale.class),
              entry("blank", Op.Blank.class),
              entry("hold", Op.Hold.class),
              entry("length", Op.Length.class),
              entry("sum", Op.Sum.class),
              entry("concatenate", Op.Concatenate.class),
              entry("normalise", Op.Normalise.class),
              entry("apply", Apply.class),
              entry("transform", StoredTransform.class),
              entry("network", NetworkFormat.Stored.class)));

  private GraphFormat() {}

  static Map<String, Object> write(Op op) {
    return TAGS.write(
        switch (op) {
          case Op.Apply apply -> new Apply(apply.source(), apply.formula().toString());
          case Op.Call call -> StoredTransform.of(call);
          case Op.Network network -> NetworkFormat.write(network);
          default -> (Record) op;
        });
  }

  static int parameterBytes(Op.Network network) {
    return network.layout().parameters() * bytes(network.precision());
  }

  static void writeParameters(Op.Network network, ByteBuffer out) {
    write(network.layout().read(network.weights()), network.precision() == Precision.FLOAT32, out);
  }

  public static void write(double[] values, boolean float32, ByteBuffer out) {
    for (double value : values) {
      if (float32) {
        out.putFloat((float) value);
      } else {
        out.putDouble(value);
      }
    }
  }

  public static double[] read(int count, boolean float32, ByteBuffer in) {
    if (in.remaining() / (float32 ? Float.BYTES : Double.BYTES) < count) {
      throw new IllegalArgumentException("some parameters are missing");
    }
    double[] values = new double[count];
    Arrays.setAll(values, index -> float32 ? in.getFloat() : in.getDouble());
    return values;
  }

  /** Takes a network's parameters from {@code in}, and opaque functions from the registry. */
  static Op read(Map<String, Object> json, ByteBuffer in, PluginSource installed) {
    return switch (TAGS.read(json)) {
      case Apply(int source, String formula) ->
          new Op.Apply(source, Formula.parse(formula, Set.of("x"), Map.of()));
      case StoredTransform transform -> transform.call(installed);
      case NetworkFormat.Stored network -> NetworkFormat.read(network, in, installed);
      case Record op -> (Op) op;
    };
  }

  private static int bytes(Precision precision) {
    return precision == Precision.FLOAT64 ? Double.BYTES : Float.BYTES;
  }
}
