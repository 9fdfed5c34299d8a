package dev.backprop.core.internal.options;

import dev.backprop.api.Plugin;
import dev.backprop.api.Source;
import dev.backprop.runtime.internal.util.Suggestions;
import java.io.File;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Writes bound options out again as maps, lists and scalars, with every default filled in. */
public final class OptionsWriter {
  /** Options of which some mean nothing, given the others. */
  public interface Conditional {
    Set<String> unusedKeys();
  }

  private OptionsWriter() {}

  /** The entries of a record, without those that are absent or empty. */
  public static Map<String, Object> of(Record record) {
    return of(record, OptionsWriter::fileName, List.of());
  }

  /** As {@link #of(Record)}, with the whole paths of files, so that it can be run from anywhere. */
  public static Map<String, Object> located(Record record) {
    return of(
        record,
        name -> new File(name).exists() ? new File(name).getAbsolutePath() : name,
        List.of());
  }

  /** A model is shared, and the folders of the machine that trained it are nobody's business. */
  private static String fileName(String path) {
    return path.replaceFirst(".*[/\\\\]", "");
  }

  private static Map<String, Object> of(
      Record record, UnaryOperator<String> paths, List<Choice<?>> parts) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (Key key : Key.allOf(record.getClass())) {
      Object value = read(record, key);
      if (value instanceof Optional<?> optional) {
        optional.ifPresent(present -> map.put(key.name(), plain(present, paths, parts)));
      } else if (!key.option().defaultValue().isEmpty()
          || !(List.of().equals(value) || Map.of().equals(value))) {
        map.put(key.name(), plain(value, paths, parts));
      }
    }
    if (record instanceof Conditional conditional) {
      map.keySet().removeAll(conditional.unusedKeys());
    }
    return map;
  }

  /** A plugin's name, or a map of its type and options. */
  public static Object of(Choice<?> choice) {
    return of(choice, OptionsWriter::fileName);
  }

  private static Object of(Choice<?> choice, UnaryOperator<String> paths) {
    if (choice.options() == null) {
      return choice.name();
    }
    Map<String, Object> map = new LinkedHashMap<>();
    map.put(Node.TYPE, choice.name());
    map.putAll(of(choice.options(), paths, choice.parts()));
    return map;
  }

  /** A deep copy that cannot be changed. */
  public static Map<String, Object> frozen(Map<?, ?> map) {
    return copy(map, OptionsWriter::fileName, List.of());
  }

  private static Map<String, Object> copy(
      Map<?, ?> map, UnaryOperator<String> paths, List<Choice<?>> parts) {
    Map<String, Object> copy = new LinkedHashMap<>();
    map.forEach((key, inner) -> copy.put(String.valueOf(key), plain(inner, paths, parts)));
    return Collections.unmodifiableMap(copy);
  }

  private static Object plain(Object value, UnaryOperator<String> paths, List<Choice<?>> parts) {
    return switch (value) {
      case Choice<?> choice -> of(choice, paths);
      case Plugin plugin -> of(Choice.among(parts, plugin), paths);
      case Source source -> paths.apply(source.name());
      case Path path -> paths.apply(path.toString());
      case Record record -> of(record, paths, parts);
      case List<?> list -> list.stream().map(item -> plain(item, paths, parts)).toList();
      case Map<?, ?> map -> copy(map, paths, parts);
      case Enum<?> constant -> Suggestions.folded(constant.name());
      default -> value;
    };
  }

  /** The value of one of a record's keys. */
  public static Object read(Record record, Key key) {
    try {
      java.lang.reflect.Method accessor = key.component().getAccessor();
      accessor.trySetAccessible();
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "the options record " + record.getClass().getName() + " must be public", e);
    }
  }
}
