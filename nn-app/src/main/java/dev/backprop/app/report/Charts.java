package dev.backprop.app.report;

import static java.util.Objects.requireNonNull;

import dev.backprop.core.Evaluation;
import dev.backprop.core.TrainingResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Charts as the page draws them. Their shapes are declared in {@code studio/types.d.ts}. */
public final class Charts {
  private Charts() {}

  public static Map<String, Object> plot(
      String title, String across, String up, List<Map<String, Object>> layers) {
    return Json.object("kind", "plot", "title", title, "x", across, "y", up, "layers", layers);
  }

  /**
   * Marks on a plot.
   *
   * @param mark points, dots, line, faint, or band, whose outline the values then trace
   * @param colour its place in the palette
   */
  public static Map<String, Object> layer(
      String mark, String name, int colour, double[] across, double[] up) {
    return Json.object(
        "mark", mark, "name", name, "colour", colour, "x", rounded(across), "y", rounded(up));
  }

  /** The first row is the header. */
  public static Map<String, Object> table(String title, List<List<String>> rows) {
    return Json.object("kind", "table", "title", title, "rows", rows);
  }

  static Map<String, Object> confusion(List<String> labels, long[][] counts) {
    return Json.object(
        "kind",
        "matrix",
        "title",
        "Confusion matrix",
        "labels",
        labels,
        "counts",
        Stream.of(counts).map(row -> LongStream.of(row).boxed().toList()).toList());
  }

  public static Map<String, Object> learning(String title, List<Map<String, Object>> lines) {
    Map<String, Object> plot = plot(title, "epoch", "loss or error", lines);
    plot.put("log", true);
    return plot;
  }

  /** A result's figures, beside those of the trivial baseline. */
  public static Map<String, Object> figures(TrainingResult result) {
    Map<String, Evaluation> parts = result.parts();
    List<List<String>> rows =
        new ArrayList<>(List.of(Stream.concat(Stream.of(""), parts.keySet().stream()).toList()));
    rows.add(
        Stream.concat(
                Stream.of("rows"), parts.values().stream().map(part -> Long.toString(part.rows())))
            .toList());
    for (String metric : result.train().metrics().keySet()) {
      rows.add(
          Stream.concat(
                  Stream.of(metric),
                  parts.values().stream()
                      .map(part ->
                          Format.number(part.metric(metric), 4)
                              + " ("
                              + Format.number(requireNonNull(part.baseline().get(metric)), 3)
                              + ")"))
              .toList());
    }
    return table("Results (and the trivial baseline)", rows);
  }

  /** More digits than a float has would only make the page's updates larger. */
  static List<Object> rounded(double[] values) {
    return DoubleStream.of(values)
        .mapToObj(value ->
            Math.abs(value) < Float.MAX_VALUE && (value == 0 || Math.abs(value) > 1e-37)
                ? (Object) (float) value
                : (Object) value)
        .toList();
  }
}
