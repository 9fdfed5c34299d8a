package dev.backprop.core;

import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.ProvisionException;
import com.google.inject.Stage;
import dev.backprop.api.Cells;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import dev.backprop.api.Table;
import dev.backprop.core.internal.cluster.RemoteRows;
import dev.backprop.core.internal.compare.Trials;
import dev.backprop.core.internal.contract.Contracts;
import dev.backprop.core.internal.data.DeclaredMarkers;
import dev.backprop.core.internal.evaluation.Measurements;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.pipeline.DataFiles;
import dev.backprop.core.internal.pipeline.JsonSchema;
import dev.backprop.core.internal.pipeline.OptionBinder;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.plugin.Plugins;
import dev.backprop.core.internal.plugin.Registration;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.core.internal.plugin.WiringFaults;
import dev.backprop.core.internal.run.Runs;
import dev.backprop.core.internal.run.WarmStartSettings;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.runtime.internal.kernel.KernelLease;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.kernel.Machine;
import dev.backprop.runtime.internal.table.GivenTable;
import dev.backprop.runtime.internal.util.Version;
import jakarta.inject.Inject;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The framework: its plugins, and the operations that need them. Thread-safe. Closing it releases
 * the class loaders of plugins that came from files, after which models that call them may fail.
 * Closing the last one that is open also ends the thread that warms kernels up, and lets go of
 * those that no model uses.
 *
 * <pre>{@code
 * try (Backprop backprop = Backprop.create()) {
 *   Model model = backprop.train(Pipeline.of(inputs, targets)).model();
 *   double[] answer = model.predict(new double[] {0.2, 0.7});
 * }
 * }</pre>
 */
public final class Backprop implements AutoCloseable {
  private static final String GUICE_BYTECODE = "guice_bytecode_gen_option";

  private final Plugins plugins;
  private final Runs runs;
  private final Trials trials;
  private final Resources resources;
  private final KernelLease kernels = new KernelLease();

  @Inject
  Backprop(Plugins plugins, Runs runs, Trials trials, Resources resources) {
    this.trials = trials;
    this.plugins = plugins;
    this.runs = runs;
    this.resources = resources;
  }

  /** The framework with the plugins on the class path. */
  public static Backprop create() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  public static String version() {
    return Version.current();
  }

  /** Whether this JVM has the module that vector kernels need. See {@link Kernels}. */
  public static boolean hasVectorModule() {
    return Machine.hasVectorModule();
  }

  static Registry classPathRegistry() {
    // Without plugin files, the plugins hold nothing that closing would take from a model.
    Backprop backprop = create();
    backprop.kernels.close();
    return backprop.plugins.registry();
  }

  /**
   * Checks a pipeline and trains it.
   *
   * @throws InputException for faults in the pipeline or the data
   */
  public TrainingResult train(Pipeline pipeline) {
    return prepare(pipeline).run();
  }

  /**
   * Trains one network on rows that stay on other machines. They take the place of the pipeline's
   * {@code data}. The trainer must take all rows at once, and is by default {@code lbfgs}. The
   * result measures only {@code rms} or {@code error_rate}.
   */
  public TrainingResult train(Pipeline pipeline, Cluster cluster) {
    return train(
        pipeline.with("data", new RemoteRows(cluster)).orElse("training.trainer.type", "lbfgs"));
  }

  /** What works on one partition of a {@link Cluster}, with this instance's plugins. */
  public ClusterWorker worker(int partition) {
    return new ClusterWorker(plugins.registry(), resources.kernels(), partition);
  }

  /**
   * Checks a pipeline without reading its data, for a run that is to be watched or cancelled.
   *
   * @throws InputException with all of the pipeline's faults
   */
  public Training prepare(Pipeline pipeline) {
    return new Training(runs, WarmStartSettings.plan(pipeline.root(), plugins));
  }

  /**
   * Checks some pipelines, to be set against the first on paired seeds, or searched for the best.
   *
   * @param pipelines by name, in a map that keeps their order
   * @throws InputException with the faults of the first pipeline that has any
   */
  public Comparing compare(Map<String, Pipeline> pipelines) {
    Map<String, Plan> plans = new LinkedHashMap<>();
    pipelines.forEach(
        (name, pipeline) -> plans.put(name, WarmStartSettings.plan(pipeline.root(), plugins)));
    return new Comparing(trials, plans);
  }

  /**
   * Takes the first steps of the classic algorithm. Where the pipeline is silent the trace uses the
   * {@code backprop} trainer and float64, and if it has no {@code network}, two sigmoid units and a
   * sigmoid output.
   */
  public Trace trace(Pipeline pipeline, int steps) {
    Pipeline classic =
        pipeline
            .orElse("precision", Precision.FLOAT64)
            .orElse("training.trainer.type", "backprop")
            .orElse("network", Map.of("hidden", 2, "activation", "sigmoid", "output", "sigmoid"));
    return runs.trace(Plan.of(classic.root(), plugins), steps);
  }

  /**
   * Loads a model, with any plugin that it calls taken from this instance. See {@link Model#load}.
   */
  public Model load(Path file) {
    return Model.read(file, plugins::registry, resources);
  }

  /** As {@link #load(Path)}. The stream is read to its end, and left open. */
  public Model load(InputStream in) {
    return Model.read(in, plugins::registry, resources);
  }

  /** The dataset that a pipeline names under {@code data}, without its {@code missing} markers. */
  public Dataset dataset(Pipeline pipeline) {
    Settings settings = Plan.of(pipeline.root(), plugins).settings();
    return DeclaredMarkers.cleaned(settings.data().plugin(), settings, Map.of());
  }

  /** Reads a pipeline's data, without the columns that it ignores, and describes it. */
  public DataProfile profile(Pipeline pipeline) {
    return DataProfile.of(Plan.of(pipeline.root(), plugins));
  }

  /**
   * As {@link #dataset(Pipeline)}, where a file is read with the options that trained the model.
   */
  public Dataset dataset(Pipeline pipeline, Model model) {
    Node trainedOn =
        Node.of(model.trained().pipeline().getOrDefault("data", ""), Place.of("the model"));
    Node.Mapping root = pipeline.root();
    Node data = DataFiles.like(plugins.registry(), trainedOn, root.get("data").orElse(trainedOn));
    return Plan.of(root.with("data", data), plugins).settings().data().plugin();
  }

  /** The model's metrics on a file. */
  public Evaluation evaluate(Model model, Path file) {
    return evaluate(model, dataset(Pipeline.of(file), model));
  }

  public Evaluation evaluate(Model model, Table table) {
    return evaluate(model, new GivenTable(table, List.of()));
  }

  /** The metrics that the model was trained with, on the rows that have targets. */
  public Evaluation evaluate(Model model, Dataset data) {
    return Measurements.evaluate(
        model.trained(), data, plugins.registry(), resources.kernels(), resources.threads());
  }

  /** As {@link Model#importance}, measured on up to 2,000 of a dataset's rows. */
  public Map<String, Double> importance(Model model, Dataset data) {
    return model.ranked(
        Measurements.importance(model.trained(), data, plugins.registry(), resources.kernels()));
  }

  /** The installed plugins, by kind and then by name. */
  public List<PluginInfo> plugins() {
    return plugins.registry().all().stream().map(Registration::describe).toList();
  }

  /**
   * The installed plugins of this name; one at most of each kind.
   *
   * @throws InputException if there is none
   */
  public List<PluginInfo> plugins(String name) {
    Registry registry = plugins.registry();
    List<PluginInfo> found =
        Stream.of(PluginKind.values())
            .flatMap(kind -> registry.find(kind, name).stream())
            .map(Registration::describe)
            .toList();
    if (found.isEmpty()) {
      throw new InputException(
          "there is no plugin named "
              + Cells.quote(name)
              + "; "
              + registry.alternatives(
                  name, registry.all().stream().map(Registration::name).distinct().toList()));
    }
    return found;
  }

  /**
   * Makes an installed plugin.
   *
   * @param choice its name, or a map of {@code type} and options, as in a pipeline
   * @throws InputException if there is none of that name, or the options do not suit it
   */
  public <P extends Plugin> P plugin(Class<P> kind, Object choice) {
    return OptionBinder.choose(
            plugins.registry(), kind, Node.of(choice, Place.PROGRAM), "the plugin")
        .plugin();
  }

  /**
   * Checks a plugin against the contract of its kind.
   *
   * @param choice as for {@link #plugin}, or the plugin itself
   */
  public List<ContractResult> check(PluginKind kind, Object choice) {
    Registry registry = plugins.registry();
    return Contracts.check(
        this,
        registry,
        kind,
        OptionBinder.choose(registry, kind.type(), Node.of(choice, Place.PROGRAM), "the plugin"));
  }

  /**
   * A JSON Schema for pipelines, with the installed plugins and their options, as maps and lists.
   */
  public Map<String, Object> schema() {
    return JsonSchema.of(plugins.registry());
  }

  /** A message for each plugin or jar that could not be loaded. They have also been logged. */
  public List<String> pluginProblems() {
    return plugins.registry().problems();
  }

  @Override
  public void close() {
    kernels.close();
    plugins.close();
  }

  /** Sets up an instance of the framework. */
  public static final class Builder {
    private final List<Path> pluginPaths = new ArrayList<>();
    private final List<Module> modules = new ArrayList<>();
    private int threads = Runtime.getRuntime().availableProcessors();
    private Kernels kernels = Kernels.AUTO;

    private Builder() {}

    /** Loads plugins from a jar, a folder or a {@code .java} file. */
    public Builder plugins(Path path) {
      pluginPaths.add(path);
      return this;
    }

    /**
     * Installs a Guice module, which can bind services for plugins and use {@link PluginBinder}.
     */
    public Builder module(Module module) {
      modules.add(module);
      return this;
    }

    /** The most threads that one run may use; by default, all processors. It changes no result. */
    public Builder threads(int threads) {
      if (threads < 1) {
        throw new InputException("threads is " + threads + "; give a whole number of at least 1");
      }
      this.threads = threads;
      return this;
    }

    public Builder kernels(Kernels kernels) {
      this.kernels = kernels;
      return this;
    }

    /**
     * Finds the plugins and wires the framework.
     *
     * @throws InputException if a plugin path is absent, two plugins share a name, or a plugin
     *     needs a service that no module binds
     */
    public Backprop build() {
      // Guice's generated classes need Unsafe, of which JDK 24 and later warn.
      System.getProperties().putIfAbsent(GUICE_BYTECODE, "DISABLED");
      try {
        return Guice.createInjector(Stage.DEVELOPMENT, new BackpropModule(this))
            .getInstance(Backprop.class);
      } catch (CreationException e) {
        throw WiringFaults.explain(e.getErrorMessages());
      } catch (ProvisionException e) {
        throw WiringFaults.explain(e.getErrorMessages());
      }
    }

    List<Path> pluginPaths() {
      return List.copyOf(pluginPaths);
    }

    List<Module> modules() {
      return List.copyOf(modules);
    }

    Resources resources() {
      return new Resources(threads, KernelPath.valueOf(kernels.name()));
    }
  }
}
