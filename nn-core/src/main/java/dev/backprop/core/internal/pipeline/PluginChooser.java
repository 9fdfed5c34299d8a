package dev.backprop.core.internal.pipeline;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Plugin;
import dev.backprop.api.PluginFactory;
import dev.backprop.core.PluginException;
import dev.backprop.core.PluginKind;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Faults;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.plugin.Registration;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the plugin that a node names, with its options. Faults are handled as by the binder. */
final class PluginChooser {
  private final Registry registry;
  private final OptionBinder binder;
  private final Faults faults;

  PluginChooser(Registry registry, OptionBinder binder, Faults faults) {
    this.registry = registry;
    this.binder = binder;
    this.faults = faults;
  }

  <P extends Plugin> @Nullable Choice<P> choose(Class<P> type, Node node, String path) {
    PluginKind kind = PluginKind.of(type).orElseThrow();
    Node.Mapping mapping =
        kind == PluginKind.DATASET ? DataFiles.withReader(registry, node) : Node.Mapping.of(node);
    Node name = mapping.get(Node.TYPE).orElse(null);
    Node.Mapping options = mapping.without(Node.TYPE);
    if (mapping.entries().size() - options.entries().size() > 1) {
      faults.add(node.place(), "duplicate key 'type' in " + path + "; give it once");
    }
    Choice<?> choice;
    if (name instanceof Node.Instance instance && instance.value() instanceof Plugin plugin) {
      choice = withoutOptions(Choice.given(plugin), options, path);
    } else if (name instanceof Node.Scalar scalar && !scalar.isBlank()) {
      choice = named(kind, type, scalar, options, path);
    } else {
      faults.add(
          node.place(), path + " needs a type; " + Suggestions.offer("", registry.names(type)));
      return null;
    }
    if (choice == null) {
      return null;
    }
    if (!type.isInstance(choice.plugin())) {
      faults.add(
          node.place(),
          path
              + ": "
              + choice.label()
              + (type == Loss.class
                  ? " has no gradient, so it cannot be the loss; "
                      + Suggestions.offer("", registry.names(type))
                  : " is not a " + type.getSimpleName()));
      return null;
    }
    return new Choice<>(
        type.cast(choice.plugin()),
        choice.name(),
        choice.options(),
        choice.label(),
        choice.parts());
  }

  private @Nullable Choice<?> named(
      PluginKind kind, Class<?> type, Node.Scalar name, Node.Mapping options, String path) {
    Registration registration = registry.find(kind, name.text()).orElse(null);
    if (registration == null) {
      String what =
          kind == PluginKind.DATASET
              ? "dataset or file"
              : type == Loss.class ? "loss" : kind.toString();
      faults.add(
          name.place(),
          path
              + ": there is no "
              + what
              + " named "
              + Cells.quote(name.text())
              + "; "
              + registry.alternatives(name.text(), registry.names(type)));
      return null;
    }
    Class<? extends Record> optionsType = registration.options().orElse(null);
    if (optionsType == null) {
      return withoutOptions(
          new Choice<>(
              registration.provider(),
              registration.name(),
              null,
              registration.toString(),
              List.of()),
          options,
          path);
    }
    try {
      List<Choice<?>> parts = new ArrayList<>();
      Record bound = binder.options(optionsType, options, path, parts);
      return bound == null
          ? null
          : new Choice<>(
              registration.create(bound, new Installed(registry)),
              registration.name(),
              bound,
              registration.toString(),
              List.copyOf(parts));
    } catch (InputException e) {
      faults.add(options.place(), path + ": " + e.getMessage());
      return null;
    } catch (RuntimeException | LinkageError e) {
      throw new PluginException(registration.toString(), e);
    }
  }

  private record Installed(Registry registry) implements PluginFactory.Lookup {
    @Override
    public <T extends Plugin> Optional<T> find(Class<T> kind, String name) {
      return registry
          .find(PluginKind.of(kind).orElseThrow(), name)
          .map(found ->
              OptionBinder.choose(registry, kind, new Node.Scalar(name, Place.PROGRAM), name)
                  .plugin());
    }

    @Override
    public List<String> names(Class<? extends Plugin> kind) {
      return registry.names(kind);
    }
  }

  private @Nullable Choice<?> withoutOptions(Choice<?> choice, Node.Mapping options, String path) {
    for (Node.Entry entry : options.entries()) {
      faults.add(
          entry.place(),
          "unknown key "
              + Cells.quote(entry.key())
              + " in "
              + path
              + "; '"
              + choice.name()
              + "' has no options");
    }
    return options.entries().isEmpty() ? choice : null;
  }
}
