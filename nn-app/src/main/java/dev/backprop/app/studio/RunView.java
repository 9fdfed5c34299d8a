package dev.backprop.app.studio;

import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.app.report.ChartBuilder;
import dev.backprop.app.report.Charts;
import dev.backprop.app.report.Diagram;
import dev.backprop.app.report.Json;
import dev.backprop.app.report.RowSample;
import dev.backprop.app.report.RunRecord;
import dev.backprop.app.report.TraceReport;
import dev.backprop.app.report.TrainingSummary;
import dev.backprop.core.Layer;
import dev.backprop.core.Model;
import dev.backprop.core.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the page shows of one run. Used by one thread. */
final class RunView {
  private static final int DIGITS = 4;

  private final StudioRun run;
  private final Supplier<Dataset> data;
  private final Map<String, RunRecord> earlier;
  private final UnaryOperator<String> tidy;
  private @Nullable RowSample sample;
  private @Nullable Model drawn;
  private List<Map<String, Object>> views = List.of();

  RunView(
      StudioRun run,
      Supplier<Dataset> data,
      Map<String, RunRecord> earlier,
      UnaryOperator<String> tidy) {
    this.run = run;
    this.data = data;
    this.earlier = earlier;
    this.tidy = tidy;
  }

  Map<String, Object> json() {
    StudioRun.State state = run.state();
    Map<String, Object> json =
        Json.object("mode", state.mode(), "message", tidy.apply(state.message()));
    List<Map<String, Object>> lines = new ArrayList<>();
    earlier.forEach((name, record) -> lines.addAll(record.lines(Optional.of(name))));
    lines.addAll(run.record.lines(Optional.empty()));
    List<Map<String, Object>> all = new ArrayList<>();
    if (state.result().isEmpty()) {
      all.add(Charts.learning("Learning curves", lines));
    } else {
      all.addAll(run.record.finalChart(state.result().get(), lines));
    }
    state
        .look()
        .ifPresent(look -> {
          List<Layer> layers =
              state
                  .step()
                  .map(trace -> state.phase() < 'f' ? trace.layers() : after(trace))
                  .orElseGet(look.model()::layers);
          json.putAll(
              Json.object(
                  "epoch",
                  look.epoch(),
                  "loss",
                  look.loss(),
                  "network",
                  Diagram.of(layers, run.record.inputs(), look.flatShares())));
          all.addAll(viewsOf(look.model()));
        });
    state.step().ifPresent(trace -> json.put("step", step(trace, state.phase())));
    state
        .result()
        .ifPresent(result -> {
          if (!run.record.describes(result)) {
            json.remove("loss");
          }
          all.add(Charts.figures(result));
          json.put("message", "Stopped " + TrainingSummary.stop(result) + ".");
          json.put("notes", result.notes().stream().map(tidy).toList());
        });
    json.put("views", all);
    return json;
  }

  private static List<Layer> after(Trace trace) {
    return trace.steps().get(0).layers().stream().map(Trace.LayerStep::after).toList();
  }

  private static Map<String, Object> step(Trace trace, char phase) {
    List<Map<String, Object>> lines = new ArrayList<>();
    new TraceReport(
            trace,
            DIGITS,
            line ->
                lines.add(
                    Json.object(
                        "phase",
                        String.valueOf(line.phase()),
                        "subject",
                        line.subject(),
                        "text",
                        line.text())))
        .print();
    Trace.Step step = trace.steps().get(0);
    return Json.object(
        "phase", String.valueOf(phase),
        "epoch", step.epoch(),
        "inputs", step.inputs(),
        "targets", step.targets(),
        "outputs", step.layers().stream().map(Trace.LayerStep::outputs).toList(),
        "gaps", step.layers().stream().map(Trace.LayerStep::gaps).toList(),
        "lines", lines);
  }

  @SuppressWarnings("ReferenceEquality") // Each look is a new model.
  private List<Map<String, Object>> viewsOf(Model model) {
    if (model != drawn) {
      drawn = model;
      try {
        // The networks of a series or of signals have other columns than the finished model has.
        if (sample == null
            || (!sample.suits(model) && run.state().result().isPresent())
            || model.isSeries()) {
          sample = new RowSample(data.get(), model);
        }
        views = ChartBuilder.of(model, sample);
      } catch (InputException e) {
        views =
            List.of(
                Charts.table(
                    "This network cannot be drawn",
                    List.of(List.of(tidy.apply(String.valueOf(e.getMessage()))))));
      }
    }
    return views;
  }
}
