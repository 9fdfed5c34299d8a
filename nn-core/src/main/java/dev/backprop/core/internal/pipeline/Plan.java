package dev.backprop.core.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Column;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import dev.backprop.api.Task;
import dev.backprop.api.Trainer;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Faults;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.options.Scalars;
import dev.backprop.core.internal.plugin.Plugins;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.core.internal.plugin.Slopes;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.util.PluginUse;
import dev.backprop.runtime.internal.util.Suggestions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A pipeline that has been checked, with its plugins made. No data has been read yet.
 *
 * @param written the pipeline as it was written
 * @param files the files that the run reads
 */
public record Plan(Settings settings, Node.Mapping written, Registry registry, List<Path> files) {
  /** The default hidden layer for a trainer whose cost grows with the square of the network. */
  private static final int SMALL_LAYER = 20;

  private static final double RATE_FOR_AN_EMBEDDING = 0.002;

  /** The keys under {@code network} that go to each candidate of a search, and do not end it. */
  private static final Set<String> FOR_ANY_NETWORK = Set.of("head", "initialiser");

  /**
   * Checks a pipeline.
   *
   * @throws InputException with all of its faults
   */
  public static Plan of(Node.Mapping pipeline, Plugins plugins) {
    Faults faults = new Faults();
    Registry registry = plugins.registry(pluginPaths(pipeline, faults));
    Node.Mapping written = pipeline;
    if (pipeline.get("data").isPresent()
        && pipeline.get("test").filter(test -> !test.isBlank()).isPresent()) {
      written =
          pipeline.with(
              "test",
              DataFiles.like(registry, pipeline.get("data").get(), pipeline.get("test").get()));
    }
    OptionBinder binder = new OptionBinder(registry, faults);
    Settings settings = binder.record(Settings.class, written, "");
    if (settings != null) {
      Plan plan = new Plan(settings, written, registry, binder.files());
      plan.checkAcrossKeys(faults);
      faults.throwIfAny();
      Node.Mapping implied = plan.withImpliedKeys();
      return implied.equals(written) ? plan : of(implied, plugins);
    }
    faults.throwIfAny();
    throw new IllegalStateException("binding failed without a fault");
  }

  /** The paths under {@code plugins}, which must be loaded before the other keys can be bound. */
  private static List<Path> pluginPaths(Node.Mapping pipeline, Faults faults) {
    List<Path> paths = new ArrayList<>();
    for (Node item : pipeline.get("plugins").map(Node::items).orElse(List.of())) {
      if (item instanceof Node.Scalar scalar
          && !item.isBlank()
          && Scalars.PATH.parse(scalar) instanceof Path path) {
        if (Files.exists(path)) {
          paths.add(path);
        } else {
          faults.add(
              item.place(),
              "plugins: " + path + " does not exist; give a jar, a folder or a .java file");
        }
      }
    }
    return paths;
  }

  /** The pipeline with the defaults that follow from its other keys. */
  private Node.Mapping withImpliedKeys() {
    Node.Mapping keys = withSuitedNetwork(written, settings.network(), settings.training());
    if (!settings.blend().isEmpty()) {
      Node listed = written.get("blend").orElseThrow();
      List<Node> members = new ArrayList<>();
      for (Node member : listed.items()) {
        Settings.Member bound = settings.blend().get(members.size());
        members.add(
            member instanceof Node.Mapping stated
                ? withSuitedNetwork(stated, bound.network(), bound.training())
                : member);
      }
      keys = keys.with("blend", new Node.Sequence(members, listed.place()));
    }
    if (settings.signals().isPresent()) {
      keys = keys.orElse("task", Task.CLASSIFICATION);
    } else if (PluginUse.blaming(List.of(settings.data()), settings.data().plugin()::isSeries)) {
      keys = keys.orElse("series", true);
    }
    // A forecast's horizon grows with the digits that are right.
    return settings.series().isPresent() ? keys.orElse("precision", Precision.FLOAT64) : keys;
  }

  /** The bare name of the loss means the loss as it is stated, and not with its default options. */
  private static Node.Mapping withLossMonitored(Node.Mapping keys, Settings.Learning training) {
    return keys.find("training.monitor").orElse(null) instanceof Node.Scalar
            && training.loss().isPresent()
            && training.monitor().map(Choice::name).equals(training.loss().map(Choice::name))
        ? keys.with("training.monitor", keys.find("training.loss").orElseThrow())
        : keys;
  }

  /** The defaults that make a trainer and a network suit each other. */
  private static Node.Mapping withSuitedNetwork(
      Node.Mapping stated, Settings.Network network, Settings.Learning training) {
    Node.Mapping keys = withLossMonitored(stated, training);
    boolean embeds =
        network.embedding().isPresent()
            || network.choices().stream()
                .anyMatch(choice ->
                    choice.plugin() instanceof NetworkLayer && choice.name().equals("periodic"));
    if (embeds
        && training.trainer().options() != null
        && training.trainer().name().equals("backprop")
        && keys.find("training.trainer.learning-rate").isEmpty()) {
      // An embedding's scales move fast, and plain descent at its usual rate throws them off.
      return keys.with(
          "training.trainer",
          Node.Mapping.of(keys.find("training.trainer").orElseThrow())
              .orElse("learning-rate", RATE_FOR_AN_EMBEDDING));
    }
    // A trainer that solves for the curvature would take minutes over the usual network.
    return training.trainer().plugin().needs().contains(Trainer.Need.SQUARED_LOSS)
            && keys.find("network.hidden").isEmpty()
            && network.layers().isEmpty()
            && network.activation().size() == 1
        ? keys.orElse("network.hidden", SMALL_LAYER).orElse("network.activation", "tanh")
        : keys;
  }

  /** Whether the pipeline leaves its networks to be chosen by validation. */
  public boolean leavesNetworkOpen() {
    // The candidates for a series are solved exactly, which neither a head nor an initialiser
    // suits.
    boolean statesLayers =
        written
            .get("network")
            .map(Node.Mapping::of)
            .filter(network ->
                network.entries().isEmpty()
                    || settings.series().isPresent()
                    || !network.entries().stream()
                        .map(Node.Entry::key)
                        .allMatch(FOR_ANY_NETWORK::contains))
            .isPresent();
    return settings.scale()
        && settings.blend().isEmpty()
        && !statesLayers
        && Stream.of("training.trainer", "training.stop")
            .allMatch(key -> written.find(key).isEmpty());
  }

  /** A network for the run to try, with what the pipeline states of it. */
  public Settings.Member candidate(Node.Mapping keys) {
    return member(
        keys.withEntriesOf(leavesNetworkOpen() ? written : written.without("network"), "network")
            .withEntriesOf(written, "training"));
  }

  /** A network with just these keys. */
  public Settings.Member member(Node.Mapping member) {
    Faults faults = new Faults();
    Settings.Member bound =
        new OptionBinder(registry, faults).record(Settings.Member.class, member, "the default");
    faults.throwIfAny();
    return requireNonNull(bound);
  }

  /** This plan with another seed. The plugins are shared. */
  public Plan withSeed(long seed) {
    return new Plan(
        settings.with(settings.split(), settings.metrics(), seed), written, registry, files);
  }

  /** This plan with test rows that stay the same under any other seed. */
  public Plan withFixedTest() {
    Settings.Holdout split = settings.split();
    Settings.Holdout fixed =
        new Settings.Holdout(
            split.validation(),
            split.test(),
            split.ordered(),
            split.folds(),
            split.group(),
            split.seed().or(() -> Optional.of(settings.seed())));
    return new Plan(
        settings.with(fixed, settings.metrics(), settings.seed()), written, registry, files);
  }

  /** See {@link Settings.Learning#criteria}; those of the first network. */
  public Stream<Choice<ErrorMetric>> criteria() {
    return settings.members().get(0).training().criteria();
  }

  /** The metric of a name, with the options that the first of some plans to state it gives it. */
  public Choice<ErrorMetric> metricNamed(String name, Collection<Plan> plans) {
    return Stream.concat(
            plans.stream().flatMap(Plan::criteria),
            plans.stream().flatMap(plan -> plan.settings().metrics().stream()))
        .filter(choice -> Suggestions.folded(choice.name()).equals(Suggestions.folded(name)))
        .findFirst()
        .orElseGet(() ->
            OptionBinder.choose(
                registry, ErrorMetric.class, new Node.Scalar(name, Place.PROGRAM), "metric"));
  }

  /**
   * This plan with a metric that is reported under its plain name, before any other of that name.
   */
  public Plan withMetric(Choice<ErrorMetric> metric) {
    List<Choice<ErrorMetric>> metrics = new ArrayList<>(settings.metrics());
    int first = metrics.stream().map(Choice::name).toList().indexOf(metric.name());
    metrics.removeIf(other -> other.saved().equals(metric.saved()));
    metrics.add(first < 0 ? metrics.size() : first, metric);
    return new Plan(
        settings.with(settings.split(), List.copyOf(metrics), settings.seed()),
        written,
        registry,
        files);
  }

  /** A fault in a key, found once the data was known. */
  public InputException fault(String key, String message) {
    return new InputException(place(key).prefix() + key + ": " + message);
  }

  /** The plugin that applies where the pipeline names none. */
  public <P extends Plugin> Choice<P> byDefault(Class<P> type, Object choice) {
    return OptionBinder.choose(registry, type, Node.of(choice, Place.PROGRAM), "the default");
  }

  /** As {@link #byDefault}, where no user's plugin of that name may stand in. */
  public <P extends Plugin> Choice<P> builtIn(Class<P> type, String name) {
    return OptionBinder.choose(
        registry.withBuiltInsFirst(), type, Node.of(name, Place.PROGRAM), "the default");
  }

  /** Every plugin that the pipeline chooses. */
  public List<Choice<?>> choices() {
    List<Choice<?>> choices = new ArrayList<>(List.of(settings.data()));
    settings.test().ifPresent(choices::add);
    for (Settings.Member member : settings.members()) {
      choices.addAll(member.network().choices());
      choices.add(member.training().trainer());
      member.training().loss().ifPresent(choices::add);
      member.training().monitor().ifPresent(choices::add);
    }
    settings.signals().flatMap(Settings.Signals::transform).ifPresent(choices::addAll);
    choices.addAll(settings.metrics());
    choices.addAll(settings.listeners());
    return choices.stream().flatMap(choice -> choice.withParts().stream()).toList();
  }

  /** Where a key was written. */
  public Place place(String key) {
    return written.find(key).map(Node::place).orElse(Place.PROGRAM);
  }

  private void checkAcrossKeys(Faults faults) {
    if (settings.test().isPresent() && settings.split().test().orElse(0.0) > 0) {
      faults.add(
          place("split.test"), "split.test and test both give the test rows; give one of them");
    }
    if (settings.series().isPresent()) {
      Stream.of("weights", "categories", "use", "split.folds", "split.group", "split.seed")
          .filter(key -> written.find(key).isPresent())
          .forEach(key -> faults.add(place(key), key + " does not apply to a series; remove it"));
      if (settings.members().stream().anyMatch(member -> member.training().monitor().isPresent())) {
        faults.add(
            place("training.monitor"), "training.monitor does not apply to a series; remove it");
      }
      if (settings.signals().isPresent()
          || settings.task().equals(Optional.of(Task.CLASSIFICATION))
          || !settings.split().ordered().orElse(true)) {
        faults.add(
            place("series"),
            "a series is a regression, split in time order; remove signals, task or split.ordered");
      }
    }
    for (String key : List.of("network", "training")) {
      if (!settings.blend().isEmpty() && written.get(key).isPresent()) {
        faults.add(
            place(key), key + " and blend are both given; each item of blend has its own " + key);
      }
    }
    settings.members().forEach(member -> checkMember(member.network(), member.training(), faults));
    for (Node member : written.get("blend").orElse(written).items()) {
      Node.Mapping keys = Node.Mapping.of(member);
      for (String key : List.of("network.hidden", "network.activation")) {
        keys.find(key)
            .filter(_ -> keys.find("network.layers").isPresent())
            .ifPresent(node ->
                faults.add(
                    node.place(),
                    key
                        + " and network.layers are both given; remove it, and list a layer such"
                        + " as {type: dense, units: 64, activation: tanh}"));
      }
    }
  }

  private void checkMember(Settings.Network network, Settings.Learning training, Faults faults) {
    NetworkBuilder.certainFault(network, registry, settings.signals().isPresent())
        .ifPresent(fault -> faults.add(place("network.layers"), "network.layers: " + fault));
    Choice<Trainer> trainer = training.trainer();
    Set<Trainer.Need> needs = PluginUse.blaming(List.of(trainer), trainer.plugin()::needs);
    if (needs.contains(Trainer.Need.STEADY_LOSS) && network.dropout() > 0) {
      faults.add(
          place("network.dropout"),
          "network.dropout: "
              + trainer.name()
              + " cannot train with dropout; remove it, or train with adam");
    }
    if (needs.contains(Trainer.Need.SQUARED_LOSS)
        && training.loss().filter(loss -> !loss.name().equals("squared")).isPresent()) {
      faults.add(
          place("training.loss"),
          "training.loss: "
              + trainer.name()
              + " minimises the squared error only; give squared, or train with lbfgs");
    }
    if (needs.contains(Trainer.Need.LINEAR_OUTPUT)
        && network.output().filter(output -> !output.name().equals("linear")).isPresent()) {
      faults.add(
          place("network.output"),
          "network.output: " + trainer.name() + " needs a linear output; give linear");
    }
    if (network.scaling() == Settings.Scaling.ROBUST && !settings.scale()) {
      faults.add(
          place("network.scaling"),
          "network.scaling is robust, but scale is false; remove one of them");
    }
    if (settings.split().validation().equals(Optional.of(0.0))
        && training.stop().flatMap(Settings.Stop::patience).isPresent()) {
      faults.add(
          place("training.stop.patience"),
          "training.stop.patience needs validation rows, but split.validation is 0");
    }
    BiConsumer<String, Choice<TransferFunction>> checkFunction =
        (key, choice) -> check(faults, key, choice, () -> Slopes.faultOf(choice.plugin()));
    network.activation().forEach(choice -> checkFunction.accept("network.activation", choice));
    network.output().ifPresent(choice -> checkFunction.accept("network.output", choice));
    training
        .loss()
        .ifPresent(
            loss -> check(faults, "training.loss", loss, () -> Slopes.faultOf(loss.plugin())));
  }

  private void check(Faults faults, String key, Choice<?> choice, Supplier<Optional<String>> test) {
    PluginUse.blaming(List.of(choice), test)
        .ifPresent(fault ->
            faults.add(place(key), key + ": " + choice.label() + " cannot be trained: " + fault));
  }

  /** The columns that a key names. */
  public List<Column> columns(Columns all, String key, List<String> names) {
    return all.expand(names).stream()
        .map(name -> all.find(name).orElseThrow(() -> fault(key, all.absent(List.of(name)))))
        .distinct()
        .toList();
  }
}
