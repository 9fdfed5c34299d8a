package dev.backprop.core.internal.checkpoint;

import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.core.internal.data.Digest;
import dev.backprop.runtime.internal.format.GraphFormat;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.util.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
  /** The arrays follow the model's parameters, and take so many bytes in all. */
  private record Stored(
      Map<String, Object> pipeline,
      Map<String, Object> settings,
      String data,
      List<StoredArray> arrays,
      long bytes) {}

  private record StoredArray(String network, String name, int length, boolean float32) {}

  /** Whether a file is a checkpoint, judged by its first bytes. */
  public static boolean isOne(Path file) {
    return ModelFile.startsWith(file, "{\"checkpoint\"");
  }

  /** The bytes of the file. The model is what it opens as. */
  public byte[] write(Trained model) {
    List<double[]> arrays = new ArrayList<>();
    List<StoredArray> listed = new ArrayList<>();
    networks.forEach((network, state) ->
        state.forEach((name, values) -> {
          arrays.add(values);
          listed.add(new StoredArray(network, name, values.length, fitsFloats(values)));
        }));
    long bytes =
        listed.stream().mapToLong(array -> array.length() * (array.float32() ? 4L : 8L)).sum();
    return ModelFile.write(
        model,
        Json.object(new Stored(pipeline, settings, Long.toString(data), listed, bytes)),
        bytes,
        out -> {
          for (int index = 0; index < arrays.size(); index++) {
            GraphFormat.write(arrays.get(index), listed.get(index).float32(), out);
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
          if (description.checkpoint() == null) {
            throw new InputException(
                "this is a model and not a checkpoint; to train it further, give it with --from");
          }
          Stored stored = Json.bind(description.checkpoint(), Stored.class);
          in.position(Math.toIntExact(in.limit() - stored.bytes()));
          Map<String, Map<String, double[]>> networks = new HashMap<>();
          for (StoredArray array : stored.arrays()) {
            networks
                .computeIfAbsent(array.network(), _ -> new HashMap<>())
                .put(array.name(), GraphFormat.read(array.length(), array.float32(), in));
          }
          Map<Column, Boolean> inputs = new LinkedHashMap<>();
          description.inputs().forEach(input -> inputs.put(input.column(), input.used()));
          return new Checkpoint(
              stored.pipeline(),
              stored.settings(),
              Long.parseLong(stored.data()),
              inputs,
              networks);
        });
  }
}
