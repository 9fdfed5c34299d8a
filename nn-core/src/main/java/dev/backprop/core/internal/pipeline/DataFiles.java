package dev.backprop.core.internal.pipeline;

import dev.backprop.api.Source;
import dev.backprop.core.PluginKind;
import dev.backprop.core.internal.plugin.Registration;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.core.internal.plugin.Suggestions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Decides which dataset plugin reads a file that is given by its path alone. */
public final class DataFiles {
  /** The option by which a reader takes its file. */
  public static final String PATH = "path";

  static final String DEFAULT_READER = "csv";

  private DataFiles() {}

  /** A dataset's node with its {@code type} spelt out: the plugin named after the extension. */
  static Node.Mapping withReader(Registry registry, Node node) {
    Node.Mapping mapping = Node.Mapping.of(node);
    if (mapping.get(Node.TYPE).orElse(null) instanceof Node.Scalar type
        && mapping.get(PATH).isEmpty()
        && registry.find(PluginKind.DATASET, type.text()).isEmpty()
        && looksLikeFile(type)) {
      mapping = mapping.without(Node.TYPE).put(PATH, type);
    }
    if (mapping.get(Node.TYPE).isEmpty() && mapping.get(PATH).isPresent()) {
      mapping =
          mapping.put(
              Node.TYPE, new Node.Scalar(reader(registry, extension(mapping)), node.place()));
    }
    return mapping;
  }

  /**
   * The node for a second file, such as the test file, read as the training data was: by the same
   * plugin if the extension is the same, and with the same options unless it states its own.
   */
  public static Node like(Registry registry, Node training, Node other) {
    Node.Mapping first = withReader(registry, training);
    Node.Mapping second = withReader(registry, other);
    boolean statesType =
        other instanceof Node.Mapping mapping
            && mapping.get(Node.TYPE).isPresent()
            && mapping.get(PATH).isPresent();
    if (first.get(PATH).isEmpty() || second.get(PATH).isEmpty()) {
      return second;
    }
    if (!type(first).equals(type(second))) {
      if (statesType || !extension(first).equals(extension(second))) {
        return second;
      }
      second = second.without(Node.TYPE);
    }
    return second.orElse(first);
  }

  private static String type(Node.Mapping mapping) {
    return mapping.get(Node.TYPE).orElse(null) instanceof Node.Scalar type
        ? Suggestions.folded(type.text())
        : "";
  }

  private static String reader(Registry registry, String extension) {
    boolean readsFiles =
        registry
            .find(PluginKind.DATASET, extension)
            .flatMap(Registration::options)
            .filter(options -> Key.allOf(options).stream().anyMatch(key -> key.name().equals(PATH)))
            .isPresent();
    return readsFiles ? extension : DEFAULT_READER;
  }

  private static String extension(Node.Mapping mapping) {
    Node path = mapping.get(PATH).orElse(null);
    String name =
        path instanceof Node.Scalar scalar
            ? scalar.text()
            : path instanceof Node.Instance instance && instance.value() instanceof Source source
                ? source.name()
                : "";
    return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  private static boolean looksLikeFile(Node.Scalar name) {
    return name.text().contains(".")
        || name.text().contains("/")
        || (Scalars.PATH.parse(name) instanceof Path path && Files.isRegularFile(path));
  }
}
