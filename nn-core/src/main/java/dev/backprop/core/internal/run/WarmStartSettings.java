package dev.backprop.core.internal.run;

import dev.backprop.api.Cells;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.pipeline.DataFiles;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.plugin.Plugins;
import dev.backprop.core.internal.training.WarmStart;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a pipeline takes over from the model under its key {@code from}. */
public final class WarmStartSettings {
  /** What the pipeline need not say again. */
  private static final List<String> DEFAULTS =
      List.of(
          "missing",
          "not-missing",
          "precision",
          "metrics",
          "weights",
          "split.group",
          "series.time",
          "series.refit",
          "signals.hop",
          "signals.recording");

  /** What is built into the model. */
  private static final List<String> FIXED =
      List.of(
          "target",
          "task",
          "scale",
          "series.window",
          "series.delay",
          "series.warp",
          "series.inputs",
          "signals.window",
          "signals.transform");

  private static final List<String> FIXED_IN_A_NETWORK =
      List.of("hidden", "activation", "layers", "output", "head", "scaling", "embedding");

  private WarmStartSettings() {}

  /**
   * Checks a pipeline, with anything that it inherits.
   *
   * @throws InputException with its faults
   */
  public static Plan plan(Node.Mapping pipeline, Plugins plugins) {
    Plan stated = Plan.of(pipeline, plugins);
    if (stated.settings().from().isEmpty()) {
      return stated;
    }
    Trained model = WarmStart.read(stated);
    Map<String, Object> saved = model.pipeline();
    Node.Mapping own = Node.Mapping.of(Node.of(saved, Place.of("the model")));
    own = withoutRestatedMetrics(own, pipeline);
    Node.Mapping keys = pipeline;
    for (String key : Stream.concat(FIXED.stream(), DEFAULTS.stream()).toList()) {
      keys = own.find(key).isPresent() ? keys.orElse(key, own.find(key).get()) : keys;
    }
    for (String key : List.of("series", "signals")) {
      boolean is = saved.get(key) instanceof Map;
      if (!is
          && pipeline.get(key).isPresent()
          && OptionsWriter.of(stated.settings()).containsKey(key)) {
        throw stated.fault(key, "the model under from was not trained that way; remove " + key);
      }
      keys = is ? keys : keys.with(key, Node.of(false, Place.PROGRAM));
    }
    Optional<Node> seed =
        own.find("split.seed").isPresent() ? own.find("split.seed") : own.get("seed");
    if (!model.data().rows().isKnown() && model.series().isEmpty() && seed.isPresent()) {
      // On the same data, the same seed holds out the same rows.
      keys = keys.orElse("split.seed", seed.get());
    }
    Node data = pipeline.get("data").orElseThrow();
    keys = keys.with("data", DataFiles.like(stated.registry(), own.get("data").orElse(data), data));
    List<Node.Mapping> members = members(own);
    Plan plan =
        Plan.of(pipeline.get("blend").isPresent() ? keys : withMembers(keys, members), plugins);
    check(stated, plan, saved, members);
    return plan;
  }

  /** A loss or a monitor that is stated anew is reported with its new options alone. */
  private static Node.Mapping withoutRestatedMetrics(Node.Mapping own, Node.Mapping pipeline) {
    Function<Node, Optional<String>> name =
        choice ->
            Node.Mapping.of(choice)
                .get(Node.TYPE)
                .filter(Node.Scalar.class::isInstance)
                .map(type -> Suggestions.folded(((Node.Scalar) type).text()));
    List<Optional<String>> restated =
        Stream.of("training.loss", "training.monitor")
            .flatMap(key -> pipeline.find(key).stream())
            .filter(Node.Mapping.class::isInstance)
            .map(name)
            .toList();
    return own.get("metrics")
        .map(metrics ->
            own.with(
                "metrics",
                Node.of(
                    metrics.items().stream()
                        .filter(metric -> !restated.contains(name.apply(metric)))
                        .toList(),
                    metrics.place())))
        .orElse(own);
  }

  private static List<Node.Mapping> members(Node.Mapping own) {
    Node.Mapping alone = Node.Mapping.empty(own.place());
    for (String key : List.of("network", "training")) {
      alone = alone.with(key, own.get(key).orElse(Node.Mapping.empty(own.place())));
    }
    return own.get("blend").orElse(alone).items().stream()
        .map(Node.Mapping::of)
        .map(member -> member.withoutPath("network.weights").withoutPath("network.thresholds"))
        .toList();
  }

  /** What the pipeline states under network and training goes for each member. */
  private static Node.Mapping withMembers(Node.Mapping keys, List<Node.Mapping> members) {
    List<Node> merged = new ArrayList<>();
    for (Node.Mapping member : members) {
      // A monitor that followed the old loss would keep the old weights against a new one.
      boolean followedLoss =
          keys.find("training.loss").isPresent()
              && member.find("training.monitor").equals(member.find("training.loss"));
      merged.add(
          (followedLoss ? member.withoutPath("training.monitor") : member)
              .withEntriesOf(keys, "network")
              .withEntriesOf(keys, "training"));
    }
    return keys.without("network").without("training").with("blend", Node.of(merged, keys.place()));
  }

  private static void check(
      Plan stated, Plan plan, Map<String, Object> saved, List<Node.Mapping> members) {
    Settings settings = plan.settings();
    if (settings.split().folds().isPresent()) {
      throw stated.fault(
          "split.folds", "the model under from has its networks; give split.validation instead");
    }
    if (settings.blend().size() != members.size()) {
      throw stated.fault(
          "blend", "the model under from blends " + members.size() + "; list as many, or none");
    }
    FIXED.forEach(key -> requireSame(stated, "", key, OptionsWriter.of(settings), saved));
    for (int index = 0; index < members.size(); index++) {
      Map<String, Object> now = OptionsWriter.of(settings.blend().get(index).network());
      Map<String, Object> then = OptionsWriter.of(plan.member(members.get(index)).network());
      FIXED_IN_A_NETWORK.forEach(key -> requireSame(stated, "network.", key, now, then));
    }
  }

  private static void requireSame(
      Plan stated, String prefix, String key, Map<String, Object> now, Map<String, Object> then) {
    UnaryOperator<String> folded = text -> Cells.nameKey(text).replace(" ", "");
    String own = at(then, key);
    if (!folded.apply(at(now, key)).equals(folded.apply(own))) {
      throw stated.fault(
          prefix + key,
          "the model under from has "
              + own.replace("=", ": ")
              + ", which cannot change; give that, or remove the key");
    }
  }

  private static String at(Map<?, ?> keys, String path) {
    String[] parts = path.split("\\.", 2);
    Object value = keys.get(parts[0]);
    if (parts.length > 1) {
      return value instanceof Map<?, ?> inner ? at(inner, parts[1]) : "none";
    }
    return Objects.toString(value, "none");
  }
}
