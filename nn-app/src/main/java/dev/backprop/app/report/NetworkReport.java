package dev.backprop.app.report;

import dev.backprop.api.Cells;
import dev.backprop.core.NetworkInfo;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What {@code nn inspect} says of a model's networks. */
public final class NetworkReport {
  private NetworkReport() {}

  public static Map<String, Object> json(NetworkInfo network) {
    return Json.object(
        "share",
        network.share(),
        "shape",
        network.shape(),
        "functions",
        network.functions(),
        "steps",
        network.steps(),
        "parameters",
        network.parameters());
  }

  /** Networks that have one graph, as those of a design's folds do, are shown together. */
  public static void print(List<NetworkInfo> networks, PrintWriter out) {
    Map<List<String>, List<NetworkInfo>> alike =
        networks.stream()
            .collect(
                Collectors.groupingBy(NetworkInfo::steps, LinkedHashMap::new, Collectors.toList()));
    alike.forEach((steps, group) -> {
      int parameters = group.get(0).parameters().values().stream().mapToInt(List::size).sum();
      double share = group.stream().mapToDouble(NetworkInfo::share).sum();
      out.println(
          networks.size() == 1
              ? String.format(Locale.ROOT, "%nThe network has %,d parameters", parameters)
              : String.format(
                  Locale.ROOT,
                  "%n%d of the %d networks, with %s%% of the answer and %,d parameters each",
                  group.size(),
                  networks.size(),
                  Format.number(100 * share, 3),
                  parameters));
      steps.forEach(step -> out.println("  " + Cells.printable(step)));
    });
  }
}
