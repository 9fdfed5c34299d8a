package dev.backprop.runtime.internal.util;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.jr.ob.JSON;

/**
 * A JSON object that Backprop wrote. A field that is absent or of another type throws unchecked.
 */
public record Fields(Map<String, Object> map) {
  @SuppressWarnings("unchecked") // A JSON object's keys are always strings.
  public static Fields of(Object json) {
    return new Fields((Map<String, Object>) json);
  }

  /** An object with the given keys and values, in that order. */
  public static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int index = 0; index < keysAndValues.length; index += 2) {
      object.put((String) keysAndValues[index], keysAndValues[index + 1]);
    }
    return object;
  }

  /** Parses what {@link #text(Map)} gave. */
  public static Fields parse(String text) {
    return of(JSON.std.mapFrom(text));
  }

  public static String text(Map<String, Object> object) {
    return JSON.std.asString(object);
  }

  public boolean has(String key) {
    return map.containsKey(key);
  }

  public <T> Optional<T> optional(String key, Function<String, T> reader) {
    return has(key) ? Optional.of(reader.apply(key)) : Optional.empty();
  }

  public Object value(String key) {
    return requireNonNull(map.get(key), "the field " + key + " is missing");
  }

  public String text(String key) {
    return (String) value(key);
  }

  public int integer(String key) {
    return (Integer) value(key);
  }

  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    return Enum.valueOf(type, text(key).toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public Fields fields(String key) {
    return of(value(key));
  }

  public <T> List<T> list(String key, Function<Object, T> item) {
    return ((List<?>) value(key)).stream().map(item).toList();
  }

  public List<Integer> integers(String key) {
    return list(key, Integer.class::cast);
  }

  public List<String> texts(String key) {
    return list(key, String.class::cast);
  }

  /** JSON has no NaN or infinity, so those come as text. */
  public List<Double> numbers(String key) {
    return numbersIn(value(key));
  }

  public static List<Double> numbersIn(Object list) {
    return ((List<?>) list)
        .stream()
            .map(item ->
                item instanceof Number number
                    ? number.doubleValue()
                    : Double.parseDouble((String) item))
            .toList();
  }

  public double number(String key) {
    return ((Number) value(key)).doubleValue();
  }

  /** The name of a plugin that is written as a pipeline would choose it. */
  public static String nameOf(Object choice) {
    return String.valueOf(choice instanceof Map<?, ?> map ? map.get("type") : choice);
  }
}
