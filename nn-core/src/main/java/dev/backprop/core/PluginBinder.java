package dev.backprop.core;

import com.google.inject.Binder;
import com.google.inject.binder.LinkedBindingBuilder;
import dev.backprop.api.Plugin;
import dev.backprop.api.PluginFactory;
import dev.backprop.core.internal.plugin.DiscoveryModule;

/**
 * Contributes plugins, or {@link PluginFactory plugin factories}, from a Guice module.
 *
 * <pre>{@code
 * PluginBinder.add(binder()).to(DatabaseDataset.class);
 * PluginBinder.replace(binder()).toInstance(new FasterSigmoid());
 * }</pre>
 */
public final class PluginBinder {
  private PluginBinder() {}

  /** Binds a new plugin. It is an error if another of its kind has the same name. */
  public static LinkedBindingBuilder<Plugin> add(Binder binder) {
    return DiscoveryModule.added(binder).addBinding();
  }

  /** Binds a plugin that takes the place of any other of its kind and name. */
  public static LinkedBindingBuilder<Plugin> replace(Binder binder) {
    return DiscoveryModule.replacing(binder).addBinding();
  }
}
