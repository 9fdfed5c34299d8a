package dev.backprop.core.internal.plugin;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Plugin;
import dev.backprop.api.PluginFactory;
import dev.backprop.core.PluginInfo;
import dev.backprop.core.PluginKind;
import dev.backprop.core.internal.options.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A plugin, or its factory, under its name. */
public record Registration(PluginKind kind, String name, Plugin provider, Origin origin) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\d][\\p{L}\\d._-]*");

  /**
   * Registers a plugin as each kind that it implements.
   *
   * @throws IllegalArgumentException if it is of no kind, or its name or options are malformed
   */
  public static List<Registration> of(Plugin provider, Origin origin) {
    Class<?> type = typeOf(provider);
    String name = provider.name();
    if (name == null || !NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          provider.getClass().getName()
              + " has the name '"
              + name
              + "'; a name is letters, digits, -, _ and .");
    }
    List<Registration> registrations = new ArrayList<>();
    for (PluginKind kind : PluginKind.values()) {
      if (kind.type().isAssignableFrom(type)) {
        registrations.add(new Registration(kind, name, provider, origin));
      }
    }
    if (registrations.isEmpty()) {
      throw new IllegalArgumentException(
          provider.getClass().getName()
              + " is no kind of plugin; the kinds are "
              + List.of(PluginKind.values()));
    }
    if (provider instanceof PluginFactory<?, ?> factory) {
      // A malformed options record is this plugin's fault, and must not surface later as ours.
      Key.allOf(factory.options()).forEach(Key::accepts);
    }
    return registrations;
  }

  /** The most that is known of the plugin's class, without making it. */
  static Class<?> typeOf(Plugin provider) {
    return provider instanceof PluginFactory<?, ?> factory ? factory.kind() : provider.getClass();
  }

  /** The record of options, if the plugin comes from a factory. */
  public Optional<Class<? extends Record>> options() {
    return provider instanceof PluginFactory<?, ?> factory
        ? Optional.of(factory.options())
        : Optional.empty();
  }

  /** The plugin itself; {@code options} is null exactly when it has no factory. */
  public Plugin create(@Nullable Record options, PluginFactory.Lookup installed) {
    return provider instanceof PluginFactory<?, ?> factory
        ? create(factory, requireNonNull(options), installed)
        : provider;
  }

  private static <O extends Record> Plugin create(
      PluginFactory<?, O> factory, Record options, PluginFactory.Lookup installed) {
    return requireNonNull(
        factory.create(factory.options().cast(options), installed), "the factory made no plugin");
  }

  @Override
  public String toString() {
    return "the " + kind + " '" + name + "' (" + origin.place() + ")";
  }

  /** A plugin with its options, as users see it. */
  public PluginInfo describe() {
    List<PluginInfo.OptionInfo> options =
        options().map(Key::allOf).orElse(List.of()).stream()
            .map(key ->
                new PluginInfo.OptionInfo(
                    key.name(),
                    key.option().help(),
                    key.accepts(),
                    key.option().defaultValue(),
                    key.isRequired()))
            .toList();
    return new PluginInfo(
        kind, name, provider.description(), origin.place(), origin.version(), options);
  }
}
