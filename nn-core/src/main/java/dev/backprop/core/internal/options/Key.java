package dev.backprop.core.internal.options;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Option;
import dev.backprop.api.Plugin;
import dev.backprop.core.PluginKind;
import dev.backprop.runtime.internal.util.Suggestions;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A component of an options record, as a pipeline sees it. */
public record Key(String name, Type type, Option option, RecordComponent component) {
  private static final ClassValue<List<Key>> KEYS =
      new ClassValue<>() {
        @Override
        protected List<Key> computeValue(Class<?> type) {
          return Stream.of(type.getRecordComponents()).map(Key::of).toList();
        }
      };

  /** The keys of a record, in order. */
  public static List<Key> allOf(Class<?> record) {
    return KEYS.get(record);
  }

  private static Key of(RecordComponent component) {
    Option option = component.getAnnotation(Option.class);
    if (option == null) {
      throw new IllegalArgumentException(
          "the option "
              + component.getName()
              + " of "
              + component.getDeclaringRecord().getName()
              + " needs an @Option annotation");
    }
    StringBuilder name = new StringBuilder();
    for (int index = 0; index < component.getName().length(); index++) {
      char c = component.getName().charAt(index);
      name.append(Character.isUpperCase(c) ? "-" + Character.toLowerCase(c) : c);
    }
    return new Key(name.toString(), component.getGenericType(), option, component);
  }

  /**
   * The dotted path of a key anywhere within a record, for one that was written at the wrong level.
   */
  public static Optional<String> pathTo(Class<?> record, String name) {
    for (Key key : allOf(record)) {
      Class<?> part = raw(raw(key.type) == Optional.class ? inner(key.type) : key.type);
      Optional<String> path =
          key.name.equals(name)
              ? Optional.of(name)
              : part.isRecord() && part != Choice.class
                  ? pathTo(part, name).map(rest -> key.name + "." + rest)
                  : Optional.empty();
      if (path.isPresent()) {
        return path;
      }
    }
    return Optional.empty();
  }

  public static Class<?> raw(Type type) {
    return type instanceof ParameterizedType generic
        ? (Class<?>) generic.getRawType()
        : (Class<?>) type;
  }

  /** The T of {@code Optional<T>}, {@code List<T>}, {@code Map<String, T>} or {@code Choice<T>}. */
  public static Type inner(Type type) {
    Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
    return arguments[arguments.length - 1];
  }

  /** The kind of plugin that a type holds, as a {@link Choice} or as itself. */
  public static Optional<Class<? extends Plugin>> kindOf(Type type) {
    Class<?> held = raw(type) == Choice.class ? raw(inner(type)) : raw(type);
    return held.isInterface() && PluginKind.of(held).isPresent()
        ? Optional.of(held.asSubclass(Plugin.class))
        : Optional.empty();
  }

  /** Whether a type is an optional record, for which true gives the defaults and false nothing. */
  public static boolean isSwitch(Type type) {
    return raw(type) == Optional.class
        && raw(inner(type)).isRecord()
        && raw(inner(type)) != Choice.class;
  }

  /** The spellings of an enum's constants. */
  public static List<String> spellings(Class<?> type) {
    return Stream.of(type.getEnumConstants())
        .map(constant -> Suggestions.folded(((Enum<?>) constant).name()))
        .toList();
  }

  /** The default value, as though it had been written at a place; blank if there is none. */
  public Node fallback(Place place) {
    String text = option.defaultValue();
    return text.startsWith("[") || text.startsWith("{")
        ? YamlReader.value(text, place)
        : new Node.Scalar(text, place);
  }

  public boolean isRequired() {
    Class<?> raw = raw(type);
    boolean mayBeEmpty =
        raw == Optional.class
            || raw == List.class
            || raw == Map.class
            || (raw.isRecord() && raw != Choice.class);
    return !mayBeEmpty && option.defaultValue().isEmpty();
  }

  /** The values that this key takes, in words. */
  public String accepts() {
    return accepts(type);
  }

  public String accepts(Type part) {
    Class<?> raw = raw(part);
    if (raw == Optional.class) {
      return accepts(inner(part));
    } else if (raw == List.class) {
      return "a list, each item " + accepts(inner(part));
    } else if (raw == Map.class) {
      return "a map from names, each to " + accepts(inner(part));
    } else if (kindOf(part).isPresent()) {
      return "a plugin's name, or a map with its type and options";
    } else if (raw.isRecord()) {
      return "a map with the keys " + allOf(raw).stream().map(Key::name).collect(joining(", "));
    } else if (raw.isEnum()) {
      return "one of " + String.join(", ", spellings(raw));
    }
    return Scalars.of(raw).words + (Scalars.of(raw).isNumber() ? bounds() : "");
  }

  private String bounds() {
    StringJoiner bounds = new StringJoiner(" and ", " ", "").setEmptyValue("");
    Map<String, Double> limits = new LinkedHashMap<>();
    limits.put("of at least ", option.min());
    limits.put("above ", option.above());
    limits.put("up to ", option.max());
    limits.put("below ", option.below());
    limits.forEach((words, limit) -> {
      if (Double.isFinite(limit)) {
        bounds.add(words + Cells.spell(limit));
      }
    });
    return bounds.toString();
  }

  public boolean allows(double number) {
    return number >= option.min()
        && number <= option.max()
        && number > option.above()
        && number < option.below();
  }
}
