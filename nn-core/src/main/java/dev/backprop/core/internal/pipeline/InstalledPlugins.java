package dev.backprop.core.internal.pipeline;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import dev.backprop.core.PluginKind;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.format.PluginSource;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.function.Supplier;

/** Gives a model the plugins of a registry, which is asked for only if the model calls any. */
public record InstalledPlugins(Supplier<Registry> installed) implements PluginSource {
  @Override
  public <P extends Plugin> Choice<P> find(Class<P> type, Object saved) {
    Registry registry = installed.get();
    PluginKind kind = PluginKind.of(type).orElseThrow();
    String name = PluginUse.nameOf(saved);
    if (registry.find(kind, name).isEmpty()) {
      throw new InputException(
          "the model needs the "
              + kind
              + " plugin "
              + Cells.quote(name)
              + ", which is not installed; give its jar or .java file with --plugins. Of those"
              + " installed, "
              + registry.alternatives(name, registry.names(type)));
    }
    return OptionBinder.choose(
        registry, type, Node.of(saved, Place.PROGRAM), "the model's " + kind);
  }
}
