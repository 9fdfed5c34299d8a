package dev.backprop.app.report;

import dev.backprop.core.Comparison;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What {@code nn compare} prints.
 *
 * @param results by source
 * @param varied what the pipelines differ in
 * @param files those of the runs and the curves
 */
public record ComparisonReport(Map<String, Comparison> results, String varied, List<Path> files) {
  public Map<String, Object> json() {
    return Json.object(
        "varied",
        varied,
        "comparisons",
        results.entrySet().stream()
            .map(result ->
                Json.object(
                    "source",
                    result.getKey(),
                    "metric",
                    result.getValue().metric(),
                    "part",
                    result.getValue().part(),
                    "variants",
                    result.getValue().entries().stream().map(ComparisonReport::variant).toList()))
            .toList(),
        "runs",
        files.get(0).toString(),
        "curves",
        files.get(1).toString());
  }

  /** What a comparison and a leaderboard both say of a variant. */
  public static Map<String, Object> variant(
      String name, double mean, double deviation, double seconds, int runs, long diverged) {
    return Json.object(
        "name",
        name,
        "mean",
        mean,
        "deviation",
        deviation,
        "seconds",
        seconds,
        "runs",
        runs,
        "diverged",
        diverged);
  }

  private static Map<String, Object> variant(Comparison.Entry entry) {
    Map<String, Object> json =
        variant(
            entry.name(),
            entry.mean(),
            entry.deviation(),
            entry.seconds(),
            entry.runs().size(),
            entry.diverged());
    json.putAll(
        Json.object(
            "difference",
            entry.difference(),
            "wins",
            entry.wins(),
            "p",
            entry.p(),
            "verdict",
            entry.verdict()));
    return json;
  }

  public void print(PrintWriter out) {
    results.forEach((source, result) -> {
      out.println(
          (source.isEmpty() ? "" : source + ": ")
              + result.part()
              + " "
              + result.metric()
              + " over "
              + result.entries().get(0).runs().size()
              + " seeds");
      TextTable table = new TextTable();
      table.row(varied, "mean", "std dev", "seconds", "diverged", "against the first");
      for (Comparison.Entry entry : result.entries()) {
        table.row(
            entry.name(),
            Format.figure(entry.mean(), 4),
            Format.figure(entry.deviation(), 2),
            Format.figure(entry.seconds(), 2),
            Long.toString(entry.diverged()),
            verdict(entry));
      }
      table.print("  ", out);
      out.println();
    });
    out.println(
        "Wrote the runs to " + files.get(0) + " and the learning curves to " + files.get(1));
  }

  private static String verdict(Comparison.Entry entry) {
    String evidence =
        " ("
            + (entry.difference() > 0 ? "+" : "")
            + Format.figure(entry.difference(), 2)
            + ", ahead on "
            + entry.wins()
            + " of "
            + entry.runs().size()
            + ", p "
            + (entry.p() < 0.001 ? "< 0.001" : "= " + Format.figure(entry.p(), 2))
            + ")"
            + (entry.diverged() > 0 ? ", where it did not diverge" : "");
    return switch (entry.verdict()) {
      case REFERENCE -> "";
      case BETTER -> "better" + evidence;
      case WORSE -> "worse" + evidence;
      case NOISE -> "within noise" + evidence;
      case UNDECIDED ->
          entry.diverged() == entry.runs().size() ? "always diverged" : "too few runs to tell";
    };
  }
}
