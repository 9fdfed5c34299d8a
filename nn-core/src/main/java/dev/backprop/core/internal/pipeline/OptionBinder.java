package dev.backprop.core.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Cells;
import dev.backprop.api.Plugin;
import dev.backprop.api.Source;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Faults;
import dev.backprop.core.internal.options.Key;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.options.Scalars;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.util.Suggestions;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Binds nodes to options records. A method that meets a fault records it and returns null, and the
 * search goes on, so that a user sees all the faults at once.
 */
public final class OptionBinder {
  private final Faults faults;
  private final PluginChooser chooser;
  private final List<Path> files = new ArrayList<>();

  /** The plugins that the options being bound hold. */
  private List<Choice<?>> parts = new ArrayList<>();

  public OptionBinder(Registry registry, Faults faults) {
    this.faults = faults;
    this.chooser = new PluginChooser(registry, this, faults);
  }

  /**
   * Chooses one plugin.
   *
   * @param path what to call the node in messages
   * @throws InputException with every fault
   */
  public static <P extends Plugin> Choice<P> choose(
      Registry registry, Class<P> type, Node node, String path) {
    Faults faults = new Faults();
    Choice<P> choice = new OptionBinder(registry, faults).chooser.choose(type, node, path);
    faults.throwIfAny();
    return requireNonNull(choice);
  }

  /** The files that the bound options read. */
  public List<Path> files() {
    return List.copyOf(files);
  }

  /** As {@link #record}, for a plugin's options. The plugins that they hold are added to a list. */
  <R> @Nullable R options(Class<R> type, Node.Mapping mapping, String path, List<Choice<?>> held) {
    List<Choice<?>> outer = parts;
    parts = held;
    try {
      return record(type, mapping, path);
    } finally {
      parts = outer;
    }
  }

  /** Binds a map to a record. The path names the map in messages, and is empty at the top. */
  public <R> @Nullable R record(Class<R> type, Node.Mapping mapping, String path) {
    int before = faults.count();
    List<Key> keys = Key.allOf(type);
    List<String> names = keys.stream().map(Key::name).toList();
    for (Node.Entry entry : distinct(mapping, path)) {
      if (!names.contains(entry.key())) {
        faults.add(
            entry.place(),
            "unknown key "
                + Cells.quote(entry.key())
                + (path.isEmpty() ? "" : " in " + path)
                + "; "
                + Key.pathTo(Settings.class, entry.key())
                    .filter(found ->
                        type.getEnclosingClass() == Settings.class || type == Settings.class)
                    .map(found -> "did you mean " + found + "? Here ")
                    .orElse("")
                + Suggestions.offer(entry.key(), names));
      }
    }
    Object[] arguments = new Object[keys.size()];
    for (int index = 0; index < arguments.length; index++) {
      Key key = keys.get(index);
      String inner = path.isEmpty() ? key.name() : path + "." + key.name();
      Optional<Node> given = mapping.get(key.name());
      arguments[index] =
          given.isPresent()
              ? value(key, key.type(), given.get(), inner)
              : absent(key, mapping.place(), inner);
    }
    return faults.count() > before ? null : construct(type, keys, arguments, mapping.place(), path);
  }

  private List<Node.Entry> distinct(Node.Mapping mapping, String path) {
    Map<String, Node.Entry> entries = new LinkedHashMap<>();
    for (Node.Entry entry : mapping.entries()) {
      Node.Entry first = entries.putIfAbsent(entry.key(), entry);
      if (first != null) {
        int line = first.place().line();
        faults.add(
            entry.place(),
            "duplicate key "
                + Cells.quote(entry.key())
                + (path.isEmpty() ? "" : " in " + path)
                + (line > 0 ? ", first given on line " + line : "")
                + "; give it once");
      }
    }
    return List.copyOf(entries.values());
  }

  private <R> @Nullable R construct(
      Class<R> type, List<Key> keys, Object[] arguments, Place place, String path) {
    try {
      Constructor<R> constructor =
          type.getDeclaredConstructor(
              keys.stream().map(key -> key.component().getType()).toArray(Class<?>[]::new));
      constructor.trySetAccessible();
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      faults.add(
          place,
          (path.isEmpty() ? "" : path + ": ")
              + Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
      return null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "the options record " + type.getName() + " must be public", e);
    }
  }

  private @Nullable Object absent(Key key, Place place, String path) {
    Class<?> raw = Key.raw(key.type());

    if (key.isRequired()) {
      faults.add(place, path + " is required: " + key.option().help() + ". Give " + key.accepts());
      return null;
    }
    if (!key.option().defaultValue().isEmpty()) {
      return value(key, key.type(), key.fallback(place), path);
    }
    if (raw == Optional.class) {
      return Optional.empty();
    }
    return raw == List.class ? List.of() : value(key, key.type(), Node.Mapping.empty(place), path);
  }

  private @Nullable Object value(Key key, Type type, Node node, String path) {
    Class<?> raw = Key.raw(type);
    if (raw == Optional.class) {
      if (Key.isSwitch(type)
          && node instanceof Node.Scalar scalar
          && Scalars.BOOLEAN.parse(scalar) instanceof Boolean on) {
        return Optional.ofNullable(
            on ? value(key, Key.inner(type), Node.Mapping.empty(node.place()), path) : null);
      }
      return Optional.ofNullable(value(key, Key.inner(type), node, path));
    }
    if (Key.kindOf(type).isPresent() && !node.isBlank() && !(node instanceof Node.Sequence)) {
      // Options that name no plugin adjust the default one.
      boolean adjusts = node instanceof Node.Mapping options && options.get(Node.TYPE).isEmpty();
      Node chosen =
          adjusts
              ? ((Node.Mapping) node).orElse(Node.Mapping.of(key.fallback(node.place())))
              : node;
      Choice<?> choice = chooser.choose(Key.kindOf(type).get(), chosen, path);
      if (choice == null || raw == Choice.class) {
        return choice;
      }
      parts.add(choice);
      return choice.plugin();
    }
    if (raw == List.class && !node.isBlank()) {
      return node.items().stream().map(item -> value(key, Key.inner(type), item, path)).toList();
    }
    if (raw == Map.class && node instanceof Node.Mapping mapping) {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      distinct(mapping, path)
          .forEach(entry ->
              map.put(
                  entry.key(),
                  value(key, Key.inner(type), entry.value(), path + "." + entry.key())));
      return Collections.unmodifiableMap(map);
    }
    if (raw.isRecord() && raw != Choice.class && (node instanceof Node.Mapping || node.isBlank())) {
      return record(raw, Node.Mapping.of(node), path);
    }
    if (raw == Source.class
        && node instanceof Node.Instance instance
        && instance.value() instanceof Source source) {
      return source;
    }
    boolean single =
        raw != Map.class && raw != List.class && !raw.isRecord() && Key.kindOf(type).isEmpty();
    Object value =
        single && node instanceof Node.Scalar scalar && !scalar.isBlank()
            ? scalar(key, raw, scalar, path)
            : null;
    if (value == null) {
      faults.add(node.place(), path + " " + describe(node) + "; give " + key.accepts(type));
    }
    return value;
  }

  private @Nullable Object scalar(Key key, Class<?> type, Node.Scalar scalar, String path) {
    if (type.isEnum()) {
      int index = Key.spellings(type).indexOf(Suggestions.folded(scalar.text()));
      return index < 0 ? null : type.getEnumConstants()[index];
    }
    Object value = Scalars.of(type).parse(scalar);
    if (value instanceof Source source) {
      Path file = scalar.place().files().apply(scalar.text()).orElseThrow();
      files.add(file);
      if (!Files.isRegularFile(file)) {
        String fault =
            Files.isDirectory(file)
                ? " is a folder; give a file"
                : Files.exists(file)
                    ? " is a pipe or a device; save the data to a file"
                    : " does not exist";
        faults.add(scalar.place(), path + ": " + source.name() + fault);
      }
    }
    return value instanceof Number number && !key.allows(number.doubleValue()) ? null : value;
  }

  private static String describe(Node node) {
    if (node instanceof Node.Scalar scalar) {
      return scalar.isBlank() ? "has no value" : "is " + Cells.quote(scalar.text());
    }
    return node instanceof Node.Sequence
        ? "is a list"
        : node instanceof Node.Mapping ? "is a map" : "is an object";
  }
}
