package dev.backprop.app.report;

import dev.backprop.api.Cells;
import dev.backprop.core.Confusion;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Residuals;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Where a model goes wrong: its confusions between classes, or its residuals. */
public final class ErrorReport {
  /** A matrix of more classes than this fits no screen. */
  private static final int MAX_COLUMNS = 30;

  private ErrorReport() {}

  public static Map<String, Object> json(Evaluation evaluation) {
    Map<String, Object> targets = Json.object();
    evaluation.confusion().forEach((target, confusion) -> targets.put(target, json(confusion)));
    evaluation.residuals().forEach((target, residuals) -> targets.put(target, figures(residuals)));
    return Json.object(evaluation.confusion().isEmpty() ? "residuals" : "confusion", targets);
  }

  private static Map<String, Object> json(Confusion confusion) {
    return Json.object(
        "labels",
        confusion.labels(),
        "counts",
        confusion.counts(),
        "unknown",
        confusion.unknown(),
        "classes",
        IntStream.range(0, confusion.labels().size())
            .mapToObj(label ->
                Json.object(
                    "label", confusion.labels().get(label),
                    "rows", confusion.rows(label),
                    "precision", confusion.precision(label),
                    "recall", confusion.recall(label),
                    "f1", confusion.f1(label)))
            .toList());
  }

  private static Map<String, Double> figures(Residuals residuals) {
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("mean", residuals.mean());
    figures.put("deviation", residuals.deviation());
    figures.put("min", residuals.min());
    figures.put("lower_quartile", residuals.lowerQuartile());
    figures.put("median", residuals.median());
    figures.put("upper_quartile", residuals.upperQuartile());
    figures.put("max", residuals.max());
    return figures;
  }

  public static void print(Evaluation evaluation, PrintWriter out) {
    evaluation.confusion().forEach((target, confusion) -> print(target, confusion, out));
    if (evaluation.residuals().isEmpty()) {
      return;
    }
    out.println("\nResiduals: true minus predicted");
    TextTable table = new TextTable();
    Residuals first = evaluation.residuals().values().iterator().next();
    table.row("", figures(first).keySet().stream().map(name -> name.replace('_', ' ')));
    evaluation
        .residuals()
        .forEach((target, residuals) ->
            table.row(target, figures(residuals).values().stream().map(Format::number)));
    table.print("  ", out);
  }

  private static void print(String target, Confusion confusion, PrintWriter out) {
    List<String> labels = confusion.labels();
    if (labels.size() <= MAX_COLUMNS) {
      out.println(
          "\nConfusion matrix of "
              + Cells.printable(target)
              + ": true classes down, predicted across");
      TextTable matrix = new TextTable();
      matrix.row("", labels.stream());
      for (int label = 0; label < labels.size(); label++) {
        matrix.row(labels.get(label), confusion.counts().get(label).stream().map(String::valueOf));
      }
      if (confusion.unknown().stream().anyMatch(count -> count > 0)) {
        matrix.row("(unseen)", confusion.unknown().stream().map(String::valueOf));
      }
      matrix.print("  ", out);
    } else {
      out.println("\nThe confusion matrix has " + labels.size() + " classes; --json gives it.");
    }
    out.println();
    TextTable classes = new TextTable();
    classes.row(target, "rows", "precision", "recall", "f1");
    for (int label = 0; label < labels.size(); label++) {
      classes.row(
          labels.get(label),
          Long.toString(confusion.rows(label)),
          Format.figure(confusion.precision(label), 3),
          Format.figure(confusion.recall(label), 3),
          Format.figure(confusion.f1(label), 3));
    }
    classes.print("  ", out);
  }
}
