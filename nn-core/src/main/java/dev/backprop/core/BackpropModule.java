package dev.backprop.core;

import com.google.inject.AbstractModule;
import dev.backprop.core.internal.compare.Trials;
import dev.backprop.core.internal.plugin.DiscoveryModule;
import dev.backprop.core.internal.plugin.Plugins;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.core.internal.training.Runs;
import jakarta.inject.Singleton;

/** Binds {@link Backprop} as a singleton, for a program that has its own injector. */
public final class BackpropModule extends AbstractModule {
  private final Backprop.Builder settings;

  public BackpropModule() {
    this(Backprop.builder());
  }

  /** Takes plugin paths, modules and other settings from a builder. */
  public BackpropModule(Backprop.Builder settings) {
    this.settings = settings;
  }

  @Override
  protected void configure() {
    install(new DiscoveryModule(settings.pluginPaths()));
    settings.modules().forEach(this::install);
    Resources resources = settings.resources();
    bind(Resources.class).toInstance(resources);
    bind(Runs.Publisher.class).toInstance(trained -> new Model(trained, resources));
    bind(Trials.class).in(Singleton.class);

    bind(Plugins.class).in(Singleton.class);
    bind(Runs.class).in(Singleton.class);
    bind(Backprop.class).in(Singleton.class);
  }
}
