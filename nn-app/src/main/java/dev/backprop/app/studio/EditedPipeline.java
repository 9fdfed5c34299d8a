package dev.backprop.app.studio;

import dev.backprop.api.InputException;
import dev.backprop.app.files.Sources;
import dev.backprop.core.Backprop;
import dev.backprop.core.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The pipeline on the page. It can read only the files that the command named, and those uploaded.
 */
public final class EditedPipeline {
  /** What the page may ask for, so that its diagram and its updates stay quick. */
  private static final int MAX_UNITS = 1024;

  private static final int MAX_LAYERS = 8;

  private static final List<String> KEYS_OF_THE_DATA =
      List.of(
          "data",
          "test",
          "target",
          "ignore",
          "categories",
          "task",
          "series",
          "signals",
          "weights",
          "split.group",
          "network.weights",
          "network.thresholds");

  private static final String FIRST =
      """
      data: xor
      network:
        hidden: [4]
        activation: sigmoid
        output: sigmoid
      training:
        trainer: {type: backprop, learning-rate: 2}
        stop: {epochs: 5000, error: 0.05}
      """;

  /** A pipeline as the command gave it, whose paths are relative to a folder. */
  public record Start(String yaml, Path folder, List<Path> plugins) {
    public static Start of(Optional<String> source) throws IOException {
      if (source.isEmpty()) {
        return new Start(FIRST, Path.of(""), List.of());
      }
      Pipeline pipeline = Sources.pipeline(source.get());
      if (!Sources.isPipeline(source.get())) {
        return new Start(
            Pipeline.toYaml(Pipeline.of(source.get()).hidden(8).keys()), Path.of(""), List.of());
      }
      Path file = Path.of(source.get());
      Path folder = file.resolveSibling("");
      Object plugins = pipeline.keys().get("plugins");
      return plugins == null
          ? new Start(Files.readString(file), folder, List.of())
          : new Start(
              Pipeline.toYaml(pipeline.without("plugins").keys()),
              folder,
              (plugins instanceof List<?> list ? list : List.of(plugins))
                  .stream().map(path -> folder.resolve(path.toString())).toList());
    }
  }

  private final Uploads uploads;
  private final Path folder;
  private final Set<Path> named = new HashSet<>();
  private String yaml;

  EditedPipeline(Backprop backprop, Start start, Uploads uploads) {
    this.uploads = uploads;
    folder = start.folder();
    yaml = start.yaml();
    backprop
        .prepare(Pipeline.parse(yaml, path -> Optional.of(folder.resolve(path))))
        .files()
        .forEach(file -> named.add(file.normalize()));
  }

  String yaml() {
    return yaml;
  }

  void replace(String text) {
    yaml = text;
  }

  /** Changes to other data. The user's network and training stay, but not those made for XOR. */
  void useFile(String name) {
    Pipeline pipeline = yaml.equals(FIRST) ? Pipeline.of(name).hidden(8) : Pipeline.parse(yaml);
    for (String key : KEYS_OF_THE_DATA) {
      pipeline = pipeline.without(key);
    }
    yaml = Pipeline.toYaml(pipeline.with("data", Map.of("path", name)).keys());
  }

  /**
   * Sets keys in turn; a null value removes its key. The text is written anew, without comments.
   */
  void change(Map<?, ?> changes) {
    Pipeline pipeline = Pipeline.parse(yaml);
    for (Map.Entry<?, ?> change : changes.entrySet()) {
      String key = change.getKey().toString();
      pipeline =
          change.getValue() == null ? pipeline.without(key) : pipeline.with(key, change.getValue());
    }
    yaml = Pipeline.toYaml(pipeline.keys());
  }

  /**
   * The pipeline, held to the studio's files and sizes.
   *
   * @throws InputException if it is not YAML, or asks for more
   */
  Pipeline pipeline() {
    Pipeline pipeline =
        Pipeline.parse(
            yaml,
            path ->
                uploads
                    .find(path)
                    .or(() ->
                        Optional.of(folder.resolve(path).normalize()).filter(named::contains)));
    requireSmall(pipeline.keys());
    return pipeline;
  }

  private static void requireSmall(Object keys) {
    if (keys instanceof List<?> list) {
      list.forEach(EditedPipeline::requireSmall);
    } else if (keys instanceof Map<?, ?> map) {
      Object hidden = map.get("hidden");
      List<?> layers =
          hidden instanceof List<?> list ? list : hidden == null ? List.of() : List.of(hidden);
      if (layers.size() > MAX_LAYERS
          || layers.stream()
              .anyMatch(units -> !(units instanceof Long count) || count > MAX_UNITS)) {
        throw new InputException(
            "network.hidden: the studio takes up to "
                + MAX_LAYERS
                + " layers, each a whole number of up to "
                + MAX_UNITS
                + " units; train a larger network with nn train");
      }
      map.values().forEach(EditedPipeline::requireSmall);
    }
  }
}
