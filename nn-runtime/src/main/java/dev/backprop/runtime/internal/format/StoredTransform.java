package dev.backprop.runtime.internal.format;

import com.google.common.primitives.Doubles;
import dev.backprop.api.InputException;
import dev.backprop.api.Transform;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.graph.FittedTransform;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A fitted transform as JSON. Its result for a fixed signal is saved too, to know it again. */
record StoredTransform(
    int source, Object plugin, int length, List<Double> fitted, List<Double> outputs) {
  private static final int PROBES = 16;

  /** Allows for Math functions that differ in their last bit between JVMs. */
  private static final double TOLERANCE = 1e-9;

  static StoredTransform of(Op.Call call) {
    FittedTransform transform = call.transform();
    return new StoredTransform(
        call.source(),
        transform.choice().saved(),
        transform.length(),
        transform.fitted(),
        probed(transform));
  }

  Op call(PluginSource installed) {
    PluginUse<Transform> choice = installed.find(Transform.class, plugin);
    Objects.checkIndex(length, Layout.MAX_PARAMETERS);
    FittedTransform transform =
        PluginUse.blaming(
            List.of(choice), () -> new FittedTransform(choice, Doubles.toArray(fitted), length));

    List<Double> now = probed(transform);
    if (now.size() != outputs.size()
        || IntStream.range(0, now.size())
            .anyMatch(i ->
                !now.get(i).equals(outputs.get(i))
                    && !(Math.abs(now.get(i) - outputs.get(i))
                        <= TOLERANCE * (1 + Math.abs(outputs.get(i)))))) {
      throw new InputException(
          choice.label()
              + " does not match the plugin that the model was trained with; use the same plugin,"
              + " or train again");
    }
    return new Op.Call(source, transform);
  }

  /** The width, and then some values spread over the result. */
  private static List<Double> probed(FittedTransform transform) {
    double[] all = transform.probe();
    return DoubleStream.concat(
            DoubleStream.of(all.length),
            IntStream.range(0, Math.min(PROBES, all.length))
                .mapToDouble(
                    probe -> all[(int) ((long) probe * all.length / Math.min(PROBES, all.length))]))
        .boxed()
        .toList();
  }
}
