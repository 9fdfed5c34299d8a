package dev.backprop.core.internal.checkpoint;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.data.Digest;
import dev.backprop.runtime.internal.format.GraphFormat;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.util.Fields;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a checkpoint holds besides being a model file: all that a run needs to go on.
 *
 * @param pipeline as it was written, with the whole paths of its files
 * @param settings the value of each key that decides the weights, as text
 * @param data the {@link Digest} of the rows
 * @param inputs those of its model, each with whether the networks read it
 * @param networks the state of each that has begun, as named arrays that are never changed
 */
public record Checkpoint(
    Map<String, Object> pipeline,
    Map<String, Object> settings,
    long data,
    Map<Column, Boolean> inputs,
    Map<String, Map<String, double[]>> networks) {
  private static final String KEY = "checkpoint";

  /** Whether a file is a checkpoint, judged by its first bytes. */
  public static boolean isOne(Path file) {
    return ModelFile.startsWith(file, "{\"" + KEY + "\"");
  }

  /** The bytes of the file. The model is what it opens as. */
  public byte[] write(Trained model) {
    List<double[]> arrays = new ArrayList<>();
    List<Boolean> narrow = new ArrayList<>();
    List<Object> listed = new ArrayList<>();
    networks.forEach((network, state) ->
        state.forEach((name, values) -> {
          boolean floats = fitsFloats(values);
          arrays.add(values);
          narrow.add(floats);
          listed.add(
              Fields.object(
                  "network", network, "name", name, "length", values.length, "float32", floats));
        }));
    long bytes =
        IntStream.range(0, arrays.size())
            .mapToLong(index -> (long) arrays.get(index).length * (narrow.get(index) ? 4 : 8))
            .sum();
    Map<String, Object> json =
        Fields.object(
            "pipeline",
            pipeline,
            "settings",
            settings,
            "data",
            Long.toString(data),
            "arrays",
            listed,
            "bytes",
            bytes);
    return ModelFile.write(
        model,
        Map.of(KEY, json),
        bytes,
        out -> {
          for (int index = 0; index < arrays.size(); index++) {
            GraphFormat.write(arrays.get(index), narrow.get(index), out);
          }
        });
  }

  private static boolean fitsFloats(double[] values) {
    for (double value : values) {
      if ((float) value != value) {
        return false;
      }
    }
    return true;
  }

  /**
   * Reads a checkpoint, without its model.
   *
   * @throws InputException if the file is not a whole checkpoint
   */
  public static Checkpoint read(Path file) {
    return ModelFile.parse(
        file,
        (description, in) -> {
          if (!description.has(KEY)) {
            throw new InputException(
                "this is a model and not a checkpoint; to train it further, give it with --from");
          }
          Fields json = description.fields(KEY);
          in.position(in.limit() - json.integer("bytes"));
          Map<String, Map<String, double[]>> networks = new HashMap<>();
          for (Fields array : json.list("arrays", Fields::of)) {
            networks
                .computeIfAbsent(array.text("network"), _ -> new HashMap<>())
                .put(
                    array.text("name"),
                    GraphFormat.read(
                        array.integer("length"), (Boolean) array.value("float32"), in));
          }
          Map<Column, Boolean> inputs = new LinkedHashMap<>();
          description
              .list("inputs", Fields::of)
              .forEach(input -> inputs.put(ModelFile.column(input), (Boolean) input.value("used")));
          return new Checkpoint(
              json.fields("pipeline").map(),
              json.fields("settings").map(),
              Long.parseLong(json.text("data")),
              inputs,
              networks);
        });
  }
}
