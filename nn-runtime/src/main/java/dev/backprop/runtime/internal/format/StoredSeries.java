package dev.backprop.runtime.internal.format;

import com.google.common.primitives.Doubles;
import dev.backprop.api.Column;
import dev.backprop.runtime.internal.model.Calibration;
import dev.backprop.runtime.internal.model.SeriesModel;
import dev.backprop.runtime.internal.series.ForecastBounds;
import dev.backprop.runtime.internal.series.Forecaster;
import dev.backprop.runtime.internal.series.SeriesColumns;
import dev.backprop.runtime.internal.series.Timeline;
import dev.backprop.runtime.internal.series.Window;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link SeriesModel} as it is stored. */
record StoredSeries(
    List<Column> time,
    Timeline.Unit unit,
    double step,
    int day,
    boolean utc,
    double end,
    List<String> outside,
    int window,
    int delay,
    List<List<Double>> tail,
    List<List<Double>> extents,
    List<List<Double>> spreads,
    @Nullable Calibration multiples) {

  static StoredSeries of(SeriesModel model) {
    Forecaster forecaster = model.forecaster();
    Window window = forecaster.window();
    Timeline timeline = forecaster.tail().timeline();
    int width = window.columns().values().size();
    return new StoredSeries(
        timeline.columns(),
        timeline.unit(),
        timeline.step(),
        timeline.day(),
        timeline.utc(),
        forecaster.end(),
        window.columns().outside(),
        window.length(),
        window.delay(),
        IntStream.range(0, forecaster.tail().size())
            .mapToObj(row ->
                IntStream.range(0, width)
                    .mapToObj(column -> forecaster.tail().observed(row, column))
                    .toList())
            .toList(),
        forecaster.extents().stream().map(StoredSeries::listed).toList(),
        forecaster.spreads(),
        model.multiples().orElse(null));
  }

  SeriesModel model(List<String> targets) {
    return new SeriesModel(
        new Forecaster(
            new Window(new SeriesColumns(time, targets, outside), window, delay),
            Forecaster.tail(
                new Timeline(time, unit, step, day, utc),
                end,
                tail.stream().map(Doubles::toArray).toArray(double[][]::new)),
            extents.stream().map(StoredSeries::bounds).toList(),
            List.copyOf(spreads)),
        Optional.ofNullable(multiples));
  }

  private static List<Double> listed(ForecastBounds each) {
    return List.of(
        each.low(),
        each.high(),
        each.fall(),
        each.rise(),
        each.quickening(),
        each.mean(),
        each.deviation());
  }

  private static ForecastBounds bounds(List<Double> each) {
    return new ForecastBounds(
        each.get(0), each.get(1), each.get(2), each.get(3), each.get(4), each.get(5), each.get(6));
  }
}
