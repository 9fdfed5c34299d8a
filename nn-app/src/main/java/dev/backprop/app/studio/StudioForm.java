package dev.backprop.app.studio;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.TransferFunction;
import dev.backprop.app.report.Charts;
import dev.backprop.app.report.Json;
import dev.backprop.core.Backprop;
import dev.backprop.core.Pipeline;
import dev.backprop.core.PluginInfo;
import dev.backprop.core.PluginKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** What the page's forms are made from. */
final class StudioForm {
  private static final int CURVE_POINTS = 161;
  private static final double CURVE_REACH = 4;
  private static final int MAX_COLUMNS = 2000;

  private StudioForm() {}

  /** Every installed plugin, with its options, by the field that chooses it. */
  static Map<String, Object> plugins(Backprop backprop) {
    List<PluginInfo> all = backprop.plugins();
    Set<String> losses = losses(backprop);
    Function<Predicate<PluginInfo>, Object> listed =
        test -> all.stream().filter(test).map(Json::plugin).toList();
    return Json.object(
        "dataset", listed.apply(plugin -> plugin.kind() == PluginKind.DATASET),
        "activation", listed.apply(plugin -> plugin.kind() == PluginKind.ACTIVATION),
        "loss",
            listed.apply(
                plugin -> plugin.kind() == PluginKind.METRIC && losses.contains(plugin.name())),
        "trainer", listed.apply(plugin -> plugin.kind() == PluginKind.TRAINER));
  }

  /** The schema knows which metrics have a gradient, without any being made. */
  private static Set<String> losses(Backprop backprop) {
    Map<?, ?> loss =
        (Map<?, ?>)
            requireNonNull(
                ((Map<?, ?>) requireNonNull(backprop.schema().get("definitions"))).get("Loss"));
    return ((List<?>) requireNonNull(loss.get("anyOf")))
        .stream()
            .map(form ->
                ((Map<?, ?>) form).get("properties") instanceof Map<?, ?> keys
                        && keys.get("type") instanceof Map<?, ?> type
                    ? String.valueOf(type.get("const"))
                    : "")
            .collect(Collectors.toSet());
  }

  /** The pipeline, with as much of its data and its activation as its faults allow. */
  static Map<String, Object> of(Backprop backprop, EditedPipeline draft, String fault) {
    Map<String, Object> json =
        Json.object(
            "yaml",
            draft.yaml(),
            "fault",
            fault,
            "keys",
            Map.of(),
            "columns",
            List.of(),
            "targets",
            List.of());
    try {
      json.put("keys", Pipeline.parse(draft.yaml()).keys());
      Pipeline pipeline = draft.pipeline();
      pipeline
          .get("data")
          .ifPresent(data -> attempt(() -> columns(backprop.plugin(Dataset.class, data), json)));
      attempt(() ->
          json.put(
              "curve",
              curve(
                  backprop.plugin(
                      TransferFunction.class,
                      pipeline.get("network.activation").orElse("swish")))));
    } catch (InputException alreadyInTheFault) {
      // The page keeps its fields as they are until the text is YAML again.
    }
    return json;
  }

  /** Whatever goes wrong here is also a fault of the run, which the page shows. */
  private static void attempt(Runnable part) {
    try {
      part.run();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(StudioForm.class).debug("A part of the form is left out", e);
    }
  }

  private static void columns(Dataset data, Map<String, Object> json) {
    Schema schema = data.schema();
    json.put("columns", schema.columns().stream().limit(MAX_COLUMNS).map(Column::name).toList());
    json.put("targets", schema.targets());
  }

  private static Map<String, Object> curve(TransferFunction function) {
    double[] nets =
        IntStream.range(0, CURVE_POINTS)
            .mapToDouble(point -> CURVE_REACH * (2.0 * point / (CURVE_POINTS - 1) - 1))
            .toArray();
    return Charts.plot(
        "",
        "net",
        "",
        List.of(
            Charts.layer(
                "line", "f", 0, nets, DoubleStream.of(nets).map(function::apply).toArray()),
            Charts.layer(
                "line",
                "derivative",
                1,
                nets,
                DoubleStream.of(nets).map(function::derivative).toArray())));
  }
}
