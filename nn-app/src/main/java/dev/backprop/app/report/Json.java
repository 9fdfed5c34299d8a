package dev.backprop.app.report;

import dev.backprop.api.Column;
import dev.backprop.api.Table;
import dev.backprop.app.scaffold.Snippets;
import dev.backprop.core.PluginInfo;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** Prints results as JSON. */
public final class Json {
  private static final JSON WRITER =
      JSON.builder().enable(JSON.Feature.WRITE_NULL_PROPERTIES).build();

  private Json() {}

  /** An object with the given keys and values, in that order. */
  public static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int index = 0; index < keysAndValues.length; index += 2) {
      object.put((String) keysAndValues[index], keysAndValues[index + 1]);
    }
    return object;
  }

  /** An object for each row of a table. */
  public static List<Map<String, Object>> rows(Table table) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int row = 0; row < table.rows(); row++) {
      Map<String, Object> cells = object();
      for (int index = 0; index < table.columns().size(); index++) {
        Column column = table.columns().get(index);
        cells.put(
            column.name(),
            column.isText() ? table.text(index, row) : (Object) table.number(index, row));
      }
      rows.add(cells);
    }
    return rows;
  }

  public static void print(Map<String, ?> object, PrintWriter out) {
    out.println(text(object));
  }

  public static String text(Map<String, ?> object) {
    return WRITER.asString(plain(object));
  }

  /** JSON has no NaN or infinity, so they become null. */
  private static @Nullable Object plain(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, inner) -> copy.put(key, plain(inner)));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Json::plain).toList();
    }
    if (value instanceof Enum<?> constant) {
      return Format.of(constant);
    }
    return value instanceof Double number && !Double.isFinite(number) ? null : value;
  }

  /** A plugin with its options. */
  public static Map<String, Object> plugin(PluginInfo plugin) {
    return object(
        "kind",
        plugin.kind(),
        "name",
        plugin.name(),
        "origin",
        plugin.origin(),
        "version",
        plugin.version(),
        "description",
        plugin.description(),
        "options",
        plugin.options().stream()
            .map(option ->
                object(
                    "name",
                    option.name(),
                    "help",
                    option.help(),
                    "accepts",
                    option.accepts(),
                    "default",
                    option.defaultValue(),
                    "required",
                    option.required()))
            .toList(),
        "snippet",
        Snippets.choosing(plugin));
  }
}
