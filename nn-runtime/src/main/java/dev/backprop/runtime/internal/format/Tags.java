package dev.backprop.runtime.internal.format;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.backprop.runtime.internal.util.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** Records of several types in one list, where the key {@code op} says which type each has. */
final class Tags {
  private static final String KEY = "op";

  private final BiMap<String, Class<? extends Record>> types;

  Tags(Map<String, Class<? extends Record>> types) {
    this.types = ImmutableBiMap.copyOf(types);
  }

  Map<String, Object> write(Record record) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put(KEY, requireNonNull(types.inverse().get(record.getClass())));
    object.putAll(Json.object(record));
    return object;
  }

  Record read(Map<String, Object> object) {
    return Json.bind(object, requireNonNull(types.get(object.get(KEY)), "an operation is unknown"));
  }
}
