package dev.backprop.app.report;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.Column;
import dev.backprop.api.Task;
import dev.backprop.core.Backprop;
import dev.backprop.core.Candidate;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.TrainingResult;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** What {@code nn train} prints. */
public final class TrainingSummary {
  private TrainingSummary() {}

  public static Map<String, Object> json(TrainingResult result, Path saved) {
    Map<String, Object> json =
        Json.object(
            "epochs",
            result.epochs(),
            "stop",
            result.stop(),
            "seconds",
            result.seconds(),
            "rows_per_second",
            result.rowsPerSecond());
    Map<String, Object> baselines = Json.object();
    Map<String, Object> rows = Json.object();
    result
        .parts()
        .forEach((name, part) -> {
          json.put(name, part.metrics());
          baselines.put(name, part.baseline());
          rows.put(name, part.rows());
        });
    result.skill().ifPresent(skill -> json.put("forecast", SkillReport.json(skill)));
    json.putAll(
        Json.object(
            "baseline",
            baselines,
            "rows",
            rows,
            "task",
            result.model().task(),
            "kept_epoch",
            result.keptEpoch(),
            "vector_share",
            result.vectorShare(),
            "candidates",
            result.candidates().stream()
                .map(each ->
                    Json.object(
                        "description",
                        each.description(),
                        "relative_error",
                        each.relativeError(),
                        "weight",
                        each.weight()))
                .toList(),
            "pipeline",
            result.pipeline(),
            "notes",
            result.notes(),
            "model",
            saved.toString()));
    return json;
  }

  public static void print(TrainingResult result, Path saved, PrintWriter out) {
    Model model = result.model();
    TextTable facts = new TextTable();
    facts.row("Task", Format.task(model));
    facts.row("Inputs", Format.some(model.neededInputs().stream().map(Column::name).toList()));
    facts.row("Network", Format.network(model));
    facts.row("Stopped", stop(result));
    facts.row(
        "Speed",
        String.format(
            Locale.ROOT,
            "%.2f s, %,.0f rows/s; %s",
            result.seconds(),
            result.rowsPerSecond(),
            kernels(result.vectorShare())));
    result.notes().forEach(note -> facts.row("Note", note));
    facts.print(out);
    out.println();
    printChoice(result, out);
    printMetrics(result.parts(), model.task(), out);
    result.skill().ifPresent(skill -> SkillReport.print(skill, out));
    out.println();
    out.println("Saved the model as " + saved);
  }

  private static void printChoice(TrainingResult result, PrintWriter out) {
    if (result.candidates().isEmpty()) {
      return;
    }
    out.println("This pipeline makes the same model:");
    out.println(Pipeline.toYaml(result.pipeline()).indent(2));
    if (result.candidates().size() > 1) {
      TextTable table = new TextTable();
      table.row("Candidate", "error against the best", "weight");
      for (Candidate each : result.candidates()) {
        table.row(
            each.description(),
            Format.number(each.relativeError(), 3),
            Math.round(100 * each.weight()) + "%");
      }
      table.print(out);
      out.println();
    }
  }

  /** Prints each metric beside its baseline, with a column for each set of rows. */
  public static void printMetrics(Map<String, Evaluation> parts, Task task, PrintWriter out) {
    TextTable table = new TextTable();
    BiConsumer<String, Function<Evaluation, String>> row =
        (name, cell) -> table.row(name, parts.values().stream().map(cell));
    table.row("", parts.keySet().stream());
    row.accept("rows", part -> Long.toString(part.rows()));
    for (String metric : parts.values().iterator().next().metrics().keySet()) {
      row.accept(
          metric,
          part ->
              Format.number(part.metric(metric))
                  + " ("
                  + Format.number(requireNonNull(part.baseline().get(metric)))
                  + ")");
    }
    table.print(out);
    out.println(
        "In brackets: the baseline of one answer for every row, such as the "
            + (task == Task.REGRESSION ? "training mean." : "commonest class."));
  }

  public static String stop(TrainingResult result) {
    String why =
        switch (result.stop()) {
          case EPOCHS -> "at the epoch limit";
          case ERROR -> "at the error goal";
          case CONVERGENCE -> "on convergence";
          case PATIENCE -> "when validation stopped improving";
          case CANCELLED -> "when cancelled";
        };
    return "after "
        + result.epochs()
        + (result.epochs() == 1 ? " epoch, " : " epochs, ")
        + why
        + (result.keptEpoch() == result.epochs()
            ? ""
            : "; kept the weights of epoch " + result.keptEpoch());
  }

  private static String kernels(double vectorShare) {
    if (vectorShare > 0) {
      return String.format(Locale.ROOT, "vector kernels did %.0f%% of the work", 100 * vectorShare);
    }
    return Backprop.hasVectorModule()
        ? "plain loops did the work"
        : "plain loops did the work, as this JVM has no vector module";
  }
}
