package dev.backprop.app.cli;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Task;
import dev.backprop.app.files.Sources;
import dev.backprop.app.report.Format;
import dev.backprop.app.report.Json;
import dev.backprop.app.report.NetworkReport;
import dev.backprop.app.report.TextTable;
import dev.backprop.app.report.TraceReport;
import dev.backprop.core.Backprop;
import dev.backprop.core.DataProfile;
import dev.backprop.core.Forecasting;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "inspect",
    description = "Describe a model, or the columns of a data file as training would read them.")
final class InspectCommand implements Callable<Integer> {
  private static final int BAR_WIDTH = 30;

  @ParentCommand Nn nn;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A model, a data file, a pipeline, or a dataset's name.")
  String source;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DATA",
      description = "For a model, a file to measure the importance of its inputs on.")
  @Nullable String data;

  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      description = "A column of a data file to leave out. Repeatable.")
  List<String> ignored = new ArrayList<>();

  @Mixin ReaderOptions reader;

  @Override
  public Integer call() throws IOException {
    try (Backprop backprop = nn.open()) {
      Path path = Sources.path(source);
      if (Model.isModelFile(path) || source.endsWith(".model")) {
        Model model = backprop.load(path);
        show(
            model,
            data == null
                ? model.importance()
                : backprop.importance(model, reader.dataset(backprop, data, model)));
      } else if (data != null) {
        throw new InputException(
            source + " is not a model; give one data file, or a model and then a data file");
      } else {
        Pipeline pipeline = reader.pipeline(source);
        show(backprop.profile(ignored.isEmpty() ? pipeline : pipeline.with("ignore", ignored)));
      }
    }
    return 0;
  }

  private void show(Model model, Map<String, Double> importance) throws IOException {
    Set<Column> needed = new HashSet<>(model.neededInputs());
    Map<String, Object> chaos = model.isSeries() ? lyapunov(model.forecast()) : Map.of();
    if (nn.json()) {
      Map<String, Object> json =
          Json.object(
              "task",
              model.task(),
              "inputs",
              model.inputs().stream()
                  .map(column ->
                      Json.object(
                          "name",
                          column.name(),
                          "type",
                          column.type(),
                          "used",
                          needed.contains(column)))
                  .toList(),
              "targets",
              model.targets().stream()
                  .map(target -> Json.object("name", target, "classes", model.classes(target)))
                  .toList(),
              "importance",
              importance,
              "networks",
              model.networks(),
              "shape",
              model.shape(),
              "layers",
              model.layers().stream().map(TraceReport::json).toList(),
              "members",
              model.members().stream().map(NetworkReport::json).toList(),
              "extra_outputs",
              model.extraOutputs(),
              "history",
              model.history(),
              "pipeline",
              model.pipeline());
      json.putAll(chaos);
      Json.print(json, nn.out());
      return;
    }
    TextTable facts = new TextTable();
    facts.row("Task", Format.task(model));
    model.targets().stream()
        .filter(target -> model.task() == Task.CLASSIFICATION)
        .forEach(
            target -> facts.row("Classes", target + ": " + Format.some(model.classes(target))));
    if (!model.extraOutputs().isEmpty()) {
      facts.row("Also gives", Format.some(model.extraOutputs()));
    }
    facts.row("Network", Format.network(model));
    facts.row(
        "History",
        model.history().entrySet().stream()
            .map(entry -> entry.getKey() + " " + entry.getValue())
            .collect(joining(", ")));
    if (chaos.get("lyapunov_per_step") instanceof Double exponent) {
      facts.row(
          "Lyapunov",
          "the largest exponent is "
              + Format.number(exponent)
              + " a step"
              + (chaos.get("lyapunov") instanceof Double rate && !rate.equals(exponent)
                  ? ", or " + Format.number(rate) + " for each unit of time"
                  : ""));
    }
    facts.print(nn.out());
    nn.out().println("\nInputs");
    TextTable inputs = new TextTable();
    model
        .inputs()
        .forEach(column ->
            inputs.row(
                column.name(),
                Format.of(column.type()),
                needed.contains(column) ? "" : "left out"));
    inputs.print("  ", nn.out());
    showImportance(model, importance);
    NetworkReport.print(model.members(), nn.out());
    nn.out().println("\nPipeline");
    nn.out().print(Pipeline.toYaml(model.pipeline()).indent(2));
  }

  private static Map<String, Object> lyapunov(Forecasting forecast) {
    double exponent = forecast.lyapunovExponent();
    return Json.object(
        "lyapunov", exponent / forecast.timeStep().orElse(1), "lyapunov_per_step", exponent);
  }

  private void showImportance(Model model, Map<String, Double> importance) {
    if (importance.isEmpty()) {
      nn.out()
          .println("\nImportance was not measured in training; give a data file after the model.");
      return;
    }
    nn.out()
        .println(
            "\nImportance: the rise in "
                + (model.task() == Task.REGRESSION ? "rms" : "error_rate")
                + " on "
                + (data == null ? "validation rows" : data)
                + " when an input is shuffled");
    double most = Collections.max(importance.values());
    TextTable table = new TextTable();
    importance.forEach((name, rise) ->
        table.row(
            name,
            Format.number(rise, 3),
            "#".repeat(rise > 0 ? (int) Math.round(BAR_WIDTH * rise / most) : 0)));
    table.print("  ", nn.out());
  }

  private void show(DataProfile data) throws IOException {
    if (nn.json()) {
      Json.print(
          Json.object(
              "rows",
              data.rows(),
              "columns",
              data.columns().stream().map(InspectCommand::json).toList(),
              "notes",
              data.notes()),
          nn.out());
      return;
    }
    nn.out().println(data.rows() + " rows, " + data.columns().size() + " columns\n");
    TextTable table = new TextTable();
    table.row("column", "type", "missing", "values");
    data.columns()
        .forEach(profile ->
            table.row(
                profile.column().name(),
                Format.of(profile.column().type()),
                Long.toString(profile.missing()),
                values(profile)));
    table.print(nn.out());
    data.notes().forEach(note -> nn.out().println("Note: " + Cells.printable(note)));
  }

  private static Map<String, Object> json(DataProfile.ColumnProfile profile) {
    Map<String, Object> json =
        Json.object(
            "name",
            profile.column().name(),
            "type",
            profile.column().type(),
            "missing",
            profile.missing());
    json.putAll(
        profile.column().isText()
            ? Json.object("labels", profile.labels())
            : Json.object("min", profile.min(), "mean", profile.mean(), "max", profile.max()));
    return json;
  }

  private static String values(DataProfile.ColumnProfile profile) {
    if (profile.column().isText()) {
      return profile.labels().size()
          + (profile.labels().size() == 1 ? " label: " : " labels: ")
          + Format.some(profile.labels());
    }
    if (Double.isNaN(profile.min())) {
      return "none";
    }
    if (profile.column().type() == Column.Type.DATE) {
      return LocalDate.ofEpochDay((long) Math.floor(profile.min()))
          + " to "
          + LocalDate.ofEpochDay((long) Math.floor(profile.max()));
    }
    return Format.number(profile.min(), 7)
        + " to "
        + Format.number(profile.max(), 7)
        + ", mean "
        + Format.number(profile.mean());
  }
}
