package dev.backprop.app.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.core.Layer;
import dev.backprop.core.Trace;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Prints a trace in the notation of the classic algorithm. Every number comes from the engine. */
public final class TraceReport {
  private final Trace trace;
  private final int digits;
  private final Consumer<Line> out;

  /**
   * A line of the report.
   *
   * @param phase the letter of its step in the algorithm
   * @param subject the quantity that it works out, such as net(h1); empty for a heading
   */
  public record Line(char phase, String subject, String text) {}

  private char phase;
  private final int top;

  public TraceReport(Trace trace, int digits, PrintWriter out) {
    this(
        trace,
        digits,
        line -> out.println((line.subject().isEmpty() ? "" : "     ") + line.text()));
  }

  public TraceReport(Trace trace, int digits, Consumer<Line> out) {
    this.trace = trace;
    this.digits = digits;
    this.out = out;
    top = trace.layers().size() - 1;
  }

  public static Map<String, Object> json(Trace trace) {
    return Json.object(
        "learning_rate",
        trace.learningRate(),
        "momentum",
        trace.momentum(),
        "layers",
        trace.layers().stream().map(TraceReport::json).toList(),
        "steps",
        trace.steps().stream()
            .map(step ->
                Json.object(
                    "epoch",
                    step.epoch(),
                    "inputs",
                    step.inputs(),
                    "targets",
                    step.targets(),
                    "layers",
                    step.layers().stream().map(TraceReport::json).toList()))
            .toList());
  }

  public static Map<String, Object> json(Layer layer) {
    Map<String, Object> json =
        Json.object(
            "function",
            layer.function(),
            "weights",
            layer.weights(),
            "thresholds",
            layer.thresholds());
    if (!layer.constants().isEmpty()) {
      json.put("constants", layer.constants());
    }
    return json;
  }

  private static Map<String, Object> json(Trace.LayerStep layer) {
    Map<String, Object> json =
        Json.object(
            "nets",
            layer.nets(),
            "outputs",
            layer.outputs(),
            "gaps",
            layer.gaps(),
            "weight_corrections",
            layer.corrections().weights(),
            "threshold_corrections",
            layer.corrections().thresholds());
    json.putAll(json(layer.after()));
    return json;
  }

  public void print() {
    heading(
        "a  Learning rate L = "
            + plain(trace.learningRate())
            + (trace.momentum() == 0 ? "" : ", momentum " + plain(trace.momentum())));
    List<Layer> before = trace.layers();
    List<Layer> lastCorrections = List.of();
    for (int index = 0; index < trace.steps().size(); index++) {
      Trace.Step step = trace.steps().get(index);
      heading("\nStep " + (index + 1) + ", in epoch " + step.epoch());
      heading(
          "b  Inputs X = "
              + step.inputs().stream().map(this::plain).toList()
              + ", targets T = "
              + step.targets().stream().map(this::plain).toList());
      forward(step, before);
      gaps(step, before);
      corrections(step, lastCorrections);
      newValues(step, before);
      before = step.layers().stream().map(Trace.LayerStep::after).toList();
      lastCorrections =
          trace.momentum() == 0
              ? List.of()
              : step.layers().stream().map(Trace.LayerStep::corrections).toList();
    }
  }

  private void forward(Trace.Step step, List<Layer> before) {
    heading("c  Forward: net = Σ W·X − K, and H = f(net)");
    eachUnit(
        true,
        (layer, unit) -> {
          Layer parameters = before.get(layer);
          Trace.LayerStep values = step.layers().get(layer);
          String sum =
              sum(
                  parameters.inputs(),
                  from ->
                      product(
                          parameters.weights().get(from).get(unit), feed(step, layer).get(from)));
          line(
              "net(" + name(layer, unit) + ")",
              sum + " − " + factor(parameters.thresholds().get(unit)),
              values.nets().get(unit));
          line(
              "H(" + name(layer, unit) + ")",
              parameters.function() + "(" + plain(values.nets().get(unit)) + ")",
              values.outputs().get(unit));
        });
  }

  private void gaps(Trace.Step step, List<Layer> before) {
    heading("d  Gaps: G = f′(net)·(T − H) at the outputs, and f′(net)·Σ W·G below them");
    eachUnit(
        false,
        (layer, unit) -> {
          Trace.LayerStep values = step.layers().get(layer);
          String slope = values.slopes().isEmpty() ? "" : factor(values.slopes().get(unit)) + "·";
          String gap;
          if (layer < top) {
            List<Double> weights = before.get(layer + 1).weights().get(unit);
            gap =
                slope
                    + "("
                    + sum(
                        weights.size(),
                        to -> product(weights.get(to), step.layers().get(layer + 1).gaps().get(to)))
                    + ")";
          } else {
            String error =
                plain(step.targets().get(unit)) + " − " + factor(values.outputs().get(unit));
            gap =
                switch (trace.outputGap()) {
                  case CLASSIC -> slope + "(" + error + ")";
                  case DIFFERENCE -> error;
                  case OTHER -> "minus the slope of the loss at this net";
                };
          }
          line("G(" + name(layer, unit) + ")", gap, values.gaps().get(unit));
        });
  }

  private void corrections(Trace.Step step, List<Layer> last) {
    heading(
        "e  Corrections: ΔW = L·G·X, and ΔK = −L·G"
            + (trace.momentum() == 0 ? "" : ", each plus momentum times the one before"));
    eachUnit(
        false,
        (layer, unit) -> {
          Trace.LayerStep values = step.layers().get(layer);
          String scaled = product(trace.learningRate(), values.gaps().get(unit));
          for (int from = 0; from < values.after().inputs(); from++) {
            String carried =
                last.isEmpty()
                    ? ""
                    : " + "
                        + product(trace.momentum(), last.get(layer).weights().get(from).get(unit));
            line(
                "ΔW(" + edge(layer, from, unit) + ")",
                scaled + "·" + factor(feed(step, layer).get(from)) + carried,
                values.corrections().weights().get(from).get(unit));
          }
          String carried =
              last.isEmpty()
                  ? ""
                  : " + " + product(trace.momentum(), last.get(layer).thresholds().get(unit));
          line(
              "ΔK(" + name(layer, unit) + ")",
              "−" + scaled + carried,
              values.corrections().thresholds().get(unit));
        });
  }

  private void newValues(Trace.Step step, List<Layer> before) {
    heading("f  New values: W + ΔW, and K + ΔK");
    eachUnit(
        false,
        (layer, unit) -> {
          Trace.LayerStep values = step.layers().get(layer);
          BiConsumer<String, ToDoubleFunction<Layer>> show =
              (name, value) ->
                  line(
                      name,
                      plain(value.applyAsDouble(before.get(layer)))
                          + " + "
                          + factor(value.applyAsDouble(values.corrections())),
                      value.applyAsDouble(values.after()));
          IntStream.range(0, values.after().inputs())
              .forEach(from ->
                  show.accept(
                      "W(" + edge(layer, from, unit) + ")",
                      each -> each.weights().get(from).get(unit)));
          show.accept("K(" + name(layer, unit) + ")", each -> each.thresholds().get(unit));
          if (unit == values.after().units() - 1) {
            values
                .after()
                .constants()
                .keySet()
                .forEach(constant ->
                    show.accept(
                        constant + " of layer " + (layer + 1),
                        each -> requireNonNull(each.constants().get(constant))));
          }
        });
  }

  private void eachUnit(boolean upward, BiConsumer<Integer, Integer> action) {
    for (int count = 0; count <= top; count++) {
      int layer = upward ? count : top - count;
      IntStream.range(0, trace.layers().get(layer).units())
          .forEach(unit -> action.accept(layer, unit));
    }
  }

  private static List<Double> feed(Trace.Step step, int layer) {
    return layer == 0 ? step.inputs() : step.layers().get(layer - 1).outputs();
  }

  /** Inputs are x1, x2; hidden units h1, h2, or h2.1 where there are several layers; outputs o1. */
  private String name(int layer, int unit) {
    return (layer < 0 ? "x" : layer == top ? "o" : top == 1 ? "h" : "h" + (layer + 1) + ".")
        + (unit + 1);
  }

  private String edge(int layer, int from, int to) {
    return name(layer - 1, from) + "→" + name(layer, to);
  }

  private void line(String name, String arithmetic, double result) {
    out.accept(new Line(phase, name, name + " = " + arithmetic + " = " + plain(result)));
  }

  private void heading(String text) {
    phase = text.charAt(0);
    out.accept(new Line(phase, "", text));
  }

  private static String sum(int terms, IntFunction<String> term) {
    return IntStream.range(0, terms).mapToObj(term).collect(joining(" + "));
  }

  private String product(double a, double b) {
    return factor(a) + "·" + factor(b);
  }

  private String factor(double value) {
    return value < 0 ? "(" + plain(value) + ")" : plain(value);
  }

  private String plain(double value) {
    return Format.number(value, digits);
  }
}
