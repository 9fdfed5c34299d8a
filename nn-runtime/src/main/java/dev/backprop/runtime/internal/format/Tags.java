package dev.backprop.runtime.internal.format;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BiMap;
import com.google.common.collect.ImmutableBiMap;
import dev.backprop.runtime.internal.util.Json;
import java.lang.reflect.RecordComponent;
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
    Class<? extends Record> type =
        requireNonNull(types.get(object.get(KEY)), "an operation is unknown");
    for (RecordComponent component : type.getRecordComponents()) {
      // Jackson would take it for 0.
      if (component.getType().isPrimitive() && !object.containsKey(component.getName())) {
        throw new IllegalArgumentException("the key " + component.getName() + " is missing");
      }
    }
    return Json.bind(object, type);
  }
}
