package dev.backprop.core.internal.contract;

import dev.backprop.api.Exporter;
import dev.backprop.api.ModelGraph;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** What every exporter must do. */
final class ExporterContract {
  private ExporterContract() {}

  /** The models differ with their number. */
  static void check(Exporter exporter, IntFunction<ModelGraph> models, Rules rules) {
    Map<Integer, ModelGraph> made = new ConcurrentHashMap<>();
    IntFunction<byte[]> bytes =
        number -> {
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          try {
            exporter.export(made.computeIfAbsent(number, models::apply), "Sample", out);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return out.toByteArray();
        };
    rules.check(
        "writes something for a plain network",
        () -> Rules.require(bytes.apply(0).length > 0, () -> "it wrote nothing"));
    rules.check(
        "takes no other file for its own",
        () ->
            Rules.require(
                !exporter.wrote("x,y\n1,2\n"),
                () -> "it claims to have written a file of data, which it could then replace"));
    rules.checkRepeatable("bytes", 3, bytes::apply);
  }
}
