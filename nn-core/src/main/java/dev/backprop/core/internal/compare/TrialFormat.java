package dev.backprop.core.internal.compare;

import static dev.backprop.runtime.internal.util.Fields.object;

import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.Confusion;
import dev.backprop.core.Evaluation;
import dev.backprop.core.Residuals;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.runtime.internal.util.Fields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** A trial as JSON, on its way back from another machine. */
final class TrialFormat {
  private TrialFormat() {}

  static String write(Trial trial) {
    return Fields.text(
        object(
            "seed", Long.toString(trial.seed()),
            "stop", trial.stop().stream().map(StopReason::name).toList(),
            "seconds", List.of(trial.seconds()),
            "parts", each(trial.parts(), TrialFormat::write),
            "curve",
                trial.curve().stream()
                    .map(epoch ->
                        DoubleStream.concat(
                                DoubleStream.of(epoch.number(), epoch.trainingLoss()),
                                epoch.validationError().stream())
                            .boxed()
                            .toList())
                    .toList(),
            "redraws", trial.redrawsSplit(),
            "pipeline", trial.pipeline()));
  }

  static Trial read(String text) {
    Fields json = Fields.parse(text);
    return new Trial(
        Long.parseLong(json.text("seed")),
        json.texts("stop").stream().map(StopReason::valueOf).findAny(),
        json.numbers("seconds").get(0),
        each(json.fields("parts").map(), part -> evaluation(Fields.of(part))),
        json.list("curve", Fields::numbersIn).stream()
            .map(epoch ->
                new TrainingListener.Epoch(
                    epoch.get(0).intValue(),
                    epoch.get(1),
                    epoch.stream().skip(2).mapToDouble(error -> error).findAny()))
            .toList(),
        (Boolean) json.value("redraws"),
        OptionsWriter.frozen(json.fields("pipeline").map()));
  }

  private static Map<String, Object> write(Evaluation part) {
    return object(
        "rows", part.rows(),
        "metrics", each(part.metrics(), List::of),
        "baseline", each(part.baseline(), List::of),
        "confusion",
            each(
                part.confusion(),
                one ->
                    object(
                        "labels", one.labels(), "counts", one.counts(), "unknown", one.unknown())),
        "residuals",
            each(
                part.residuals(),
                one ->
                    List.of(
                        one.mean(),
                        one.deviation(),
                        one.min(),
                        one.lowerQuartile(),
                        one.median(),
                        one.upperQuartile(),
                        one.max())));
  }

  private static Evaluation evaluation(Fields json) {
    Function<Object, Double> figure = one -> Fields.numbersIn(one).get(0);
    Function<Object, List<Long>> counts =
        row -> Fields.numbersIn(row).stream().map(Double::longValue).toList();
    return new Evaluation(
        (long) json.number("rows"),
        each(json.fields("metrics").map(), figure),
        each(json.fields("baseline").map(), figure),
        each(
            json.fields("confusion").map(),
            one ->
                new Confusion(
                    Fields.of(one).texts("labels"),
                    Fields.of(one).list("counts", counts),
                    counts.apply(Fields.of(one).value("unknown")))),
        each(
            json.fields("residuals").map(),
            one -> {
              List<Double> at = Fields.numbersIn(one);
              return new Residuals(
                  at.get(0), at.get(1), at.get(2), at.get(3), at.get(4), at.get(5), at.get(6));
            }));
  }

  private static <A, B> Map<String, B> each(Map<String, A> map, Function<? super A, B> change) {
    Map<String, B> changed = new LinkedHashMap<>();
    map.forEach((key, value) -> changed.put(key, change.apply(value)));
    return changed;
  }
}
