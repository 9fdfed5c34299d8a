package dev.backprop.core.internal.options;

import dev.backprop.api.Plugin;
import dev.backprop.api.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pipeline as it was written. Scalars keep their text, so {@code no} and {@code 010} survive. */
public sealed interface Node {
  /** The key of a plugin's name, in a map of its options. */
  String TYPE = "type";

  Place place();

  record Scalar(String text, Place place) implements Node {}

  record Sequence(List<Node> items, Place place) implements Node {}

  /** A plugin, or a {@link Source}, that a program supplied. */
  record Instance(Object value, Place place) implements Node {}

  record Entry(String key, Place place, Node value) {}

  /** Keeps keys that were given twice, so they can be reported with the other faults. */
  record Mapping(List<Entry> entries, Place place) implements Node {
    public static Mapping empty(Place place) {
      return new Mapping(List.of(), place);
    }

    /** A node as a map of options, where a bare value is the plugin that takes them. */
    public static Mapping of(Node node) {
      if (node instanceof Mapping mapping) {
        return mapping;
      }
      return node.isBlank() ? empty(node.place()) : empty(node.place()).put(TYPE, node);
    }

    public Optional<Node> get(String key) {
      return entries.stream()
          .filter(entry -> entry.key().equals(key))
          .map(Entry::value)
          .findFirst();
    }

    /** The value at a dotted key such as {@code network.hidden}. */
    public Optional<Node> find(String path) {
      int dot = path.indexOf('.');
      return dot < 0
          ? get(path)
          : get(path.substring(0, dot)).flatMap(inner -> of(inner).find(path.substring(dot + 1)));
    }

    /** This map with a value at a dotted key. A part that was just {@code true} gets its keys. */
    public Mapping with(String path, Node value) {
      int dot = path.indexOf('.');
      if (dot < 0) {
        return put(path, value);
      }
      String key = path.substring(0, dot);
      return put(
          key,
          get(key)
              .filter(
                  old -> !(old instanceof Scalar scalar && scalar.text().equalsIgnoreCase("true")))
              .map(Mapping::of)
              .orElse(empty(value.place()))
              .with(path.substring(dot + 1), value));
    }

    /** This map, with a value for a dotted key that it does not state. */
    public Mapping orElse(String path, Object value) {
      return find(path).isPresent() ? this : with(path, Node.of(value, Place.PROGRAM));
    }

    /** This map, with each entry that another has under a key in place of its own there. */
    public Mapping withEntriesOf(Mapping other, String key) {
      Mapping merged = this;
      for (Entry entry : other.get(key).map(node -> of(node).entries()).orElse(List.of())) {
        merged = merged.with(key + "." + entry.key(), entry.value());
      }
      return merged;
    }

    /** This map, with the other's values for the keys that it lacks. */
    public Mapping orElse(Mapping other) {
      return new Mapping(
          Stream.concat(
                  entries.stream(),
                  other.entries.stream().filter(entry -> get(entry.key()).isEmpty()))
              .toList(),
          place);
    }

    /** This map without a dotted key, or any part that this leaves empty. */
    public Mapping withoutPath(String path) {
      int dot = path.indexOf('.');
      String key = dot < 0 ? path : path.substring(0, dot);
      if (dot < 0 || !(get(key).orElse(null) instanceof Mapping inner)) {
        return dot < 0 ? without(key) : this;
      }
      Mapping rest = inner.withoutPath(path.substring(dot + 1));
      return rest.entries.isEmpty() ? without(key) : put(key, rest);
    }

    /** As maps, lists and scalars. Text becomes a number only if that is written the same. */
    public Map<String, Object> plain() {
      Map<String, Object> map = new LinkedHashMap<>();
      entries.forEach(entry -> map.putIfAbsent(entry.key(), plain(entry.value())));
      return Collections.unmodifiableMap(map);
    }

    private static Object plain(Node node) {
      if (node instanceof Scalar scalar) {
        String text = scalar.text();
        if (text.matches("0|-?[1-9]\\d{0,17}")) {
          return Long.valueOf(text);
        }
        boolean decimal =
            text.matches("-?\\d{1,7}\\.\\d{1,17}") && Double.valueOf(text).toString().equals(text);
        return decimal
            ? Double.valueOf(text)
            : text.matches("true|false") ? (Object) Boolean.valueOf(text) : text;
      }
      if (node instanceof Sequence sequence) {
        return sequence.items().stream().map(Mapping::plain).toList();
      }
      return node instanceof Mapping mapping ? mapping.plain() : ((Instance) node).value();
    }

    public Mapping without(String key) {
      return new Mapping(
          entries.stream().filter(entry -> !entry.key().equals(key)).toList(), place);
    }

    /** Replaces the key's first entry only, so a duplicate is still reported. */
    public Mapping put(String key, Node value) {
      List<Entry> changed = new ArrayList<>(entries);
      for (int index = 0; index < changed.size(); index++) {
        Entry old = changed.get(index);
        if (old.key().equals(key)) {
          changed.set(index, new Entry(key, old.place(), value));
          return new Mapping(List.copyOf(changed), place);
        }
      }
      changed.add(new Entry(key, value.place(), value));
      return new Mapping(List.copyOf(changed), place);
    }
  }

  /** The items of a list, for which one value may stand. */
  default List<Node> items() {
    return List.of(this);
  }

  default boolean isBlank() {
    return this instanceof Scalar scalar && scalar.text().isEmpty();
  }

  /** The node for a Java value: text, a number, an enum, a path, a plugin, a list, array or map. */
  static Node of(Object value, Place place) {
    if (value instanceof Node node) {
      return node;
    }
    if (value instanceof Plugin || value instanceof Source) {
      return new Instance(value, place);
    }
    if (value instanceof Map<?, ?> map) {
      return new Mapping(
          map.entrySet().stream()
              .map(entry ->
                  new Entry(String.valueOf(entry.getKey()), place, of(entry.getValue(), place)))
              .toList(),
          place);
    }
    if (value instanceof Collection<?> items) {
      return new Sequence(items.stream().map(item -> of(item, place)).toList(), place);
    }
    if (value.getClass().isArray()) {
      return of(
          IntStream.range(0, java.lang.reflect.Array.getLength(value))
              .mapToObj(index -> java.lang.reflect.Array.get(value, index))
              .toList(),
          place);
    }
    return new Scalar(
        value instanceof Enum<?> constant ? constant.name() : value.toString(), place);
  }
}
