package dev.backprop.core.internal.plugin;

import com.google.inject.AbstractModule;
import com.google.inject.Binder;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.name.Names;
import dev.backprop.api.Plugin;
import java.nio.file.Path;
import java.util.List;

/** Binds the plugins that the class path lists, and the sets that other modules add to. */
public final class DiscoveryModule extends AbstractModule {
  static final String ADDED = "backprop.added";
  static final String REPLACING = "backprop.replacing";

  /** The plugins on the class path, and the files to load others from. */
  record Sources(Found classPath, List<Path> paths) {}

  private final List<Path> paths;

  public DiscoveryModule(List<Path> paths) {
    this.paths = List.copyOf(paths);
  }

  public static Multibinder<Plugin> added(Binder binder) {
    return Multibinder.newSetBinder(binder, Plugin.class, Names.named(ADDED));
  }

  public static Multibinder<Plugin> replacing(Binder binder) {
    return Multibinder.newSetBinder(binder, Plugin.class, Names.named(REPLACING));
  }

  @Override
  protected void configure() {
    added(binder());
    replacing(binder());
    Found found = Discovery.onClassPath();
    for (Registration registration : found.registrations()) {
      // The built-ins have no injected members, and looking for some would slow every start.
      if (!registration.origin().isBuiltIn()) {
        requestInjection(registration.provider());
      }
    }
    bind(Sources.class).toInstance(new Sources(found, paths));
  }
}
