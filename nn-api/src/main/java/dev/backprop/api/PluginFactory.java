package dev.backprop.api;

/**
 * Makes a plugin that has options or needs injected services.
 *
 * <p>List the factory in {@code META-INF/services/dev.backprop.api.PluginFactory}. The options are
 * a public record whose components each carry {@link Option}; validation and help derive from it.
 * {@link #create} is called once for each use of the plugin, possibly from several threads.
 *
 * @param <P> the kind of plugin, such as {@link TransferFunction}
 * @param <O> the options record
 */
public abstract class PluginFactory<P extends Plugin, O extends Record> implements Plugin {
  private final String name;
  private final String description;
  private final Class<P> kind;
  private final Class<O> options;

  protected PluginFactory(String name, String description, Class<P> kind, Class<O> options) {
    this.name = name;
    this.description = description;
    this.kind = kind;
    this.options = options;
  }

  /**
   * Makes the plugin. Leave slow work, such as reading a file, until the plugin is used.
   *
   * @throws InputException if the options cannot be used
   */
  public abstract P create(O options);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String description() {
    return description;
  }

  public final Class<P> kind() {
    return kind;
  }

  public final Class<O> options() {
    return options;
  }
}
