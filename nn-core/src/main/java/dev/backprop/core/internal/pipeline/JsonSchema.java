package dev.backprop.core.internal.pipeline;

import com.google.common.collect.ImmutableMap;
import dev.backprop.api.Dataset;
import dev.backprop.api.Option;
import dev.backprop.core.PluginKind;
import dev.backprop.core.internal.options.Key;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.options.Scalars;
import dev.backprop.core.internal.plugin.Registration;
import dev.backprop.core.internal.plugin.Registry;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The JSON Schema of pipelines, from the same records that they are bound to. */
public final class JsonSchema {
  private final Registry registry;
  private final Map<String, Object> definitions = new TreeMap<>();

  private JsonSchema(Registry registry) {
    this.registry = registry;
  }

  /** In draft 7, which editors support best. */
  public static Map<String, Object> of(Registry registry) {
    JsonSchema builder = new JsonSchema(registry);
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "Backprop pipeline");
    schema.putAll(builder.record(Settings.class, Map.of(), List.of()));
    schema.put("definitions", builder.definitions);
    return OptionsWriter.frozen(schema);
  }

  private Map<String, Object> record(
      Class<?> type, Map<String, Object> more, List<String> alsoRequired) {
    Map<String, Object> properties = new LinkedHashMap<>(more);
    List<String> required = new ArrayList<>(alsoRequired);
    for (Key key : type == Record.class ? List.<Key>of() : Key.allOf(type)) {
      String fallback = key.option().defaultValue();
      Map<String, Object> property = new LinkedHashMap<>();
      property.put(
          "description",
          key.option().help() + (fallback.isEmpty() ? "" : ". Default: " + fallback));
      property.putAll(value(key, key.type()));
      properties.put(key.name(), property);
      if (key.isRequired()) {
        required.add(key.name());
      }
    }
    return new TreeMap<>(
        Map.of(
            "type",
            "object",
            "properties",
            properties,
            "required",
            required,
            "additionalProperties",
            false));
  }

  private Map<String, Object> value(Key key, Type type) {
    Class<?> raw = Key.raw(type);
    if (Key.isSwitch(type)) {
      return Map.of("anyOf", List.of(value(key, Key.inner(type)), Map.of("type", "boolean")));
    } else if (raw == Optional.class) {
      return value(key, Key.inner(type));
    } else if (raw == List.class) {
      Map<String, Object> item = value(key, Key.inner(type));
      return Map.of("anyOf", List.of(new TreeMap<>(Map.of("type", "array", "items", item)), item));
    } else if (raw == Map.class) {
      return ImmutableMap.of("additionalProperties", value(key, Key.inner(type)), "type", "object");
    } else if (Key.kindOf(type).isPresent()) {
      return choice(key, Key.kindOf(type).get());
    } else if (raw.isRecord()) {
      return record(raw, Map.of(), List.of());
    } else if (raw.isEnum()) {
      return Map.of("enum", Key.spellings(raw));
    }
    Map<String, Object> scalar = new TreeMap<>();
    // YAML editors take a column called 2024, or true, for a number or a truth value.
    scalar.put(
        "type",
        raw == String.class ? List.of("string", "number", "boolean") : Scalars.of(raw).jsonType);
    Option option = key.option();
    Map.of(
            "minimum",
            option.min(),
            "maximum",
            option.max(),
            "exclusiveMinimum",
            option.above(),
            "exclusiveMaximum",
            option.below())
        .forEach((bound, limit) -> {
          if (Double.isFinite(limit)) {
            scalar.put(bound, limit);
          }
        });
    return Collections.unmodifiableMap(scalar);
  }

  private Map<String, Object> choice(Key key, Class<?> type) {
    String name = type.getSimpleName();
    if (!definitions.containsKey(name)) {
      // A plugin's options may hold one of its own kind.
      definitions.put(name, Map.of());
      definitions.put(name, plugins(type));
    }
    List<Object> forms = new ArrayList<>(List.of(Map.of("$ref", "#/definitions/" + name)));
    // Options with no type go to the default plugin, or for a file, to its reader.
    String implied =
        type == Dataset.class
            ? DataFiles.DEFAULT_READER
            : Node.Mapping.of(key.fallback(Place.PROGRAM))
                .get(Node.TYPE)
                .map(node -> node instanceof Node.Scalar scalar ? scalar.text() : "")
                .orElse("");
    registry
        .find(PluginKind.of(type).orElseThrow(), implied)
        .flatMap(Registration::options)
        .ifPresent(options -> forms.add(record(options, Map.of(), List.of())));
    return Map.of("anyOf", forms);
  }

  private Map<String, Object> plugins(Class<?> type) {
    List<Object> forms = new ArrayList<>();
    for (Registration plugin : registry.implementing(type)) {
      Map<String, Object> name =
          new TreeMap<>(
              Map.of("const", plugin.name(), "description", plugin.provider().description()));
      if (plugin.options().map(Key::allOf).orElse(List.of()).stream().noneMatch(Key::isRequired)) {
        forms.add(name);
      }
      forms.add(
          record(
              plugin.options().orElse(Record.class), Map.of(Node.TYPE, name), List.of(Node.TYPE)));
    }
    if (type == Dataset.class) {
      forms.add(new TreeMap<>(Map.of("type", "string", "description", "The path of a data file")));
    }
    return forms.isEmpty() ? Map.of("not", Map.of()) : Map.of("anyOf", forms);
  }
}
