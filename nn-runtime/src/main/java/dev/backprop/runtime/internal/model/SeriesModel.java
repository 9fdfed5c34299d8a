package dev.backprop.runtime.internal.model;

import dev.backprop.api.Column;
import dev.backprop.runtime.internal.series.ForecastBounds;
import dev.backprop.runtime.internal.series.Forecaster;
import dev.backprop.runtime.internal.series.SeriesColumns;
import dev.backprop.runtime.internal.series.Timeline;
import dev.backprop.runtime.internal.series.Window;
import dev.backprop.runtime.internal.util.Fields;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The part of a model that is about its series.
 *
 * @param multiples closed-loop errors on validation rows, as multiples of the spreads
 */
public record SeriesModel(Forecaster forecaster, Optional<Calibration> multiples) {
  public Map<String, Object> write() {
    Window window = forecaster.window();
    Timeline timeline = forecaster.tail().timeline();
    int width = window.columns().values().size();
    Map<String, Object> json =
        Fields.object(
            "time",
            timeline.columns().stream()
                .map(column ->
                    Fields.object(
                        "name", column.name(), "type", Suggestions.folded(column.type().name())))
                .toList(),
            "unit",
            Suggestions.folded(timeline.unit().name()),
            "step",
            timeline.step(),
            "day",
            timeline.day(),
            "utc",
            timeline.utc(),
            "end",
            forecaster.end(),
            "outside",
            window.columns().outside(),
            "window",
            window.length(),
            "delay",
            window.delay(),
            "tail",
            IntStream.range(0, forecaster.tail().size())
                .mapToObj(row ->
                    IntStream.range(0, width)
                        .mapToObj(column -> forecaster.tail().observed(row, column))
                        .toList())
                .toList(),
            "extents",
            forecaster.extents().stream()
                .map(each ->
                    List.of(
                        each.low(),
                        each.high(),
                        each.fall(),
                        each.rise(),
                        each.quickening(),
                        each.mean(),
                        each.deviation()))
                .toList(),
            "spreads",
            forecaster.spreads());
    multiples.ifPresent(known -> json.put("multiples", known.write()));
    return json;
  }

  public static SeriesModel read(Fields json, List<String> targets) {
    List<Column> time =
        json.list("time", Fields::of).stream()
            .map(
                column -> new Column(column.text("name"), column.choice("type", Column.Type.class)))
            .toList();
    Timeline timeline =
        new Timeline(
            time,
            json.choice("unit", Timeline.Unit.class),
            json.number("step"),
            json.integer("day"),
            (Boolean) json.value("utc"));
    return new SeriesModel(
        new Forecaster(
            new Window(
                new SeriesColumns(time, targets, json.texts("outside")),
                json.integer("window"),
                json.integer("delay")),
            Forecaster.tail(
                timeline,
                json.number("end"),
                json.list("tail", Fields::numbersIn).stream()
                    .map(row -> row.stream().mapToDouble(Double::doubleValue).toArray())
                    .toArray(double[][]::new)),
            json.list("extents", Fields::numbersIn).stream()
                .map(each ->
                    new ForecastBounds(
                        each.get(0),
                        each.get(1),
                        each.get(2),
                        each.get(3),
                        each.get(4),
                        each.get(5),
                        each.get(6)))
                .toList(),
            json.list("spreads", Fields::numbersIn)),
        json.has("multiples")
            ? Optional.of(Calibration.read(json.fields("multiples")))
            : Optional.empty());
  }
}
