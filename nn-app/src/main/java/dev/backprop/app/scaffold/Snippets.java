package dev.backprop.app.scaffold;

import static java.util.stream.Collectors.joining;

import dev.backprop.core.PluginInfo;
import dev.backprop.core.PluginKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The lines of a pipeline that choose a plugin. */
public final class Snippets {
  /** These layers need signals, and are shown together. */
  private static final List<String> ALONG_TIME = List.of("convolution", "pooling");

  private Snippets() {}

  /** The choice is YAML: a name, or a map of type and options. */
  public static String choosing(PluginKind kind, String choice) {
    return switch (kind) {
      case ACTIVATION -> "network:\n  activation: " + choice + "\n";
      case METRIC -> "metrics: [" + choice + "]\n";
      case DATASET -> "data: " + choice + "\n";
      case TRANSFORM -> "signals:\n  transform: [" + choice + "]\n";
      case TRAINER -> "training:\n  trainer: " + choice + "\n";
      case LISTENER -> "listeners: [" + choice + "]\n";
      case EXPORTER -> "";
      // Some layers read the inputs as they come, so only the first place suits them all.
      case LAYER -> "network:\n  layers:\n    - " + choice + "\n    - {type: dense, units: 32}\n";
      case HEAD -> "network:\n  head: " + choice + "\n";
      case INITIALISER -> "network:\n  initialiser: " + choice + "\n";
      case SCHEDULE ->
          "training:\n  trainer: {type: adam, learning-rate: 0.01, schedule: "
              + choice
              + "}\n  stop: {epochs: 200}\n";
    };
  }

  /** With each default spelt out, and a placeholder for each required option. */
  public static String choosing(PluginInfo plugin) {
    if (plugin.kind() == PluginKind.ACTIVATION && plugin.name().equals("softmax")) {
      return "network:\n  output: softmax\n";
    }
    if (plugin.kind() == PluginKind.EXPORTER) {
      return "nn export MODEL --format " + plugin.name() + "\n";
    }
    String options =
        plugin.options().stream()
            .filter(option -> option.required() || !option.defaultValue().isEmpty())
            .map(option ->
                ", "
                    + option.name()
                    + ": "
                    + (option.required()
                        ? option.name().toUpperCase(Locale.ROOT)
                        : quoted(option.defaultValue())))
            .collect(joining());
    String choice = options.isEmpty() ? plugin.name() : "{type: " + plugin.name() + options + "}";
    int place = plugin.kind() == PluginKind.LAYER ? ALONG_TIME.indexOf(plugin.name()) : -1;
    if (place < 0) {
      return choosing(plugin.kind(), choice);
    }
    List<String> layers = new ArrayList<>(ALONG_TIME);
    layers.set(place, choice);
    return "signals: true\nnetwork:\n  layers:\n    - " + String.join("\n    - ", layers) + "\n";
  }

  private static String quoted(String value) {
    return value.matches("[\\w.+-]+|[\\[{].*") ? value : "'" + value.replace("'", "''") + "'";
  }
}
