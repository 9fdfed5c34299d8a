package dev.backprop.core.internal.plugin;

import dev.backprop.api.Plugin;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the plugins of one instance of the framework. */
public final class Plugins implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);

  private final PluginFiles files = new PluginFiles();
  private final Set<String> reported = ConcurrentHashMap.newKeySet();
  private final Found found;
  private final List<Registration> replacements;
  private final Registry registry;

  @Inject
  Plugins(
      DiscoveryModule.Sources sources,
      @Named(DiscoveryModule.ADDED) Set<Plugin> added,
      @Named(DiscoveryModule.REPLACING) Set<Plugin> replacing) {
    try {
      replacements = bound(replacing);
      found =
          withFiles(sources.classPath().and(new Found(bound(added), List.of())), sources.paths());
      registry = new Registry(found, replacements);
    } catch (RuntimeException e) {
      files.close();
      throw e;
    }
  }

  private static List<Registration> bound(Set<Plugin> plugins) {
    List<Registration> registrations = new ArrayList<>();
    for (Plugin plugin : plugins) {
      Origin origin =
          new Origin(
              "Guice binding of " + plugin.getClass().getName(),
              Origin.of(plugin.getClass()).version());
      registrations.addAll(Registration.of(plugin, origin));
    }
    return registrations;
  }

  public Registry registry() {
    return registry;
  }

  /** The registry with the plugins in some more files, for one run. */
  public Registry registry(List<Path> paths) {
    return paths.isEmpty() ? registry : new Registry(withFiles(found, paths), replacements);
  }

  private Found withFiles(Found base, List<Path> paths) {
    Found all = base;
    for (Path path : paths) {
      all = all.and(files.load(path));
    }
    all.problems().stream().filter(reported::add).forEach(LOG::warn);
    return all;
  }

  @Override
  public void close() {
    files.close();
  }
}
