package dev.backprop.export;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Exporter;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model's steps in C. Their values lie in two arrays on the stack: f of floats, d of doubles. */
final class CSteps {
  private static final int LINE = 90;

  final StringBuilder definitions = new StringBuilder();
  final StringBuilder statements = new StringBuilder();

  private final List<ModelGraph.Step> steps;
  private final int[] offsets;
  private final Arena floats = new Arena();
  private final Arena doubles = new Arena();
  private final Map<String, String> functions = new HashMap<>();

  /** The number in the names of each layer's arrays, which its steps along time share. */
  private final Map<List<?>, Integer> layers = new HashMap<>();

  /** Places in an array, each of which is used again once its value has been read. */
  private static final class Arena {
    private final BitSet taken = new BitSet();
    private int size;

    int take(int width) {
      int start = taken.nextClearBit(0);
      for (int next; (next = taken.nextSetBit(start)) >= 0 && next < start + width; ) {
        start = taken.nextClearBit(next);
      }
      taken.set(start, start + width);
      size = Math.max(size, start + width);
      return start;
    }
  }

  CSteps(ModelGraph model, Exporter format) {
    steps = model.steps();
    offsets = new int[steps.size()];
    int[] lastReader = new int[steps.size()];
    for (int index = 0; index < steps.size(); index++) {
      for (int source : steps.get(index).work().sources()) {
        lastReader[source] = index;
      }
    }
    lastReader[model.scores()] = lastReader[model.answers()] = steps.size();
    for (int index = 0; index < steps.size(); index++) {
      ModelGraph.Step step = steps.get(index);
      if (step.work() instanceof ModelGraph.Opaque opaque) {
        throw opaque.refusal(format);
      } else if (step.work() instanceof ModelGraph.Constants constants) {
        numbers("c" + index, constants.values(), step);
        continue;
      }
      offsets[index] = arena(index).take(step.width());
      write(index, step);
      for (int source : step.work().sources()) {
        if (lastReader[source] == index && !isConstant(source)) {
          arena(source).taken.clear(offsets[source], offsets[source] + steps.get(source).width());
        }
      }
    }
  }

  private Arena arena(int step) {
    return steps.get(step).float32() ? floats : doubles;
  }

  private boolean isConstant(int step) {
    return steps.get(step).work() instanceof ModelGraph.Constants;
  }

  long stackBytes() {
    return (long) Float.BYTES * floats.size + (long) Double.BYTES * doubles.size;
  }

  String declarations() {
    return "double d["
        + doubles.size
        + "];\n"
        + (floats.size == 0 ? "" : "float f[" + floats.size + "];\n");
  }

  /** The expression for one of a step's values. */
  String value(int step, String position) {
    return (isConstant(step) ? "c" + step : steps.get(step).float32() ? "f" : "d")
        + "["
        + (offsets[step] == 0 ? "" : offsets[step] + " + ")
        + position
        + "]";
  }

  private void write(int index, ModelGraph.Step step) {
    String own = value(index, "i");
    if (step.work() instanceof ModelGraph.Gather gather) {
      definitions.append(
          array("long", "p" + index, gather.positions().stream().map(String::valueOf)));
      each(step.width(), own + " = " + value(gather.source(), "p" + index + "[i]"));
    } else if (step.work() instanceof ModelGraph.Concatenate concatenate) {
      int first = 0;
      for (int source : concatenate.sources()) {
        each(steps.get(source).width(), value(index, first + " + i") + " = " + value(source, "i"));
        first += steps.get(source).width();
      }
    } else if (step.work() instanceof ModelGraph.Apply apply) {
      String operands =
          apply.sources().stream()
              .map(source -> value(source, steps.get(source).width() == 1 ? "0" : "i"))
              .collect(joining(", "));
      each(step.width(), own + " = " + function(apply, step) + "(" + operands + ")");
    } else if (step.work() instanceof ModelGraph.Reduce reduce) {
      String total = value(index, "0");
      String next = value(reduce.source(), "i");
      boolean adds = reduce.operator() == Operator.ADD;
      statements.append(total + " = " + (adds ? "0" : value(reduce.source(), "0")) + ";\n");
      each(
          steps.get(reduce.source()).width(),
          (adds ? "%s += %s" : "if (%2$s > %1$s) %1$s = %2$s").formatted(total, next));
    } else if (step.work() instanceof ModelGraph.Affine affine) {
      int layer =
          layers.computeIfAbsent(
              List.of(affine.weights(), affine.thresholds(), step.float32()), _ -> index);
      if (layer == index) {
        numbers("w" + layer, affine.weights(), step);
        numbers("k" + layer, affine.thresholds(), step);
      }
      each(step.width(), own + " = -k" + layer + "[i]");
      statements.append(
          "for (long j = 0; j < " + steps.get(affine.source()).width() + "; j++)\n  ");
      each(
          step.width(),
          "%s += w%s[j * %s + i] * (%s) %s"
              .formatted(own, layer, step.width(), type(step), value(affine.source(), "j")));
    }
  }

  private String function(ModelGraph.Apply apply, ModelGraph.Step step) {
    String suffix = step.float32() ? "f" : "";
    String body =
        new Statements(
                type(step),
                operator ->
                    (operator == Operator.ABS ? "fabs" : operator.name().toLowerCase(Locale.ROOT))
                        + suffix,
                value -> literal(value, step))
            .body(apply);
    String unread =
        IntStream.range(0, apply.variables().size())
            .filter(index -> !apply.formula().variables().contains(apply.variables().get(index)))
            .mapToObj(index -> "  (void) a" + index + ";\n")
            .collect(joining());
    String parameters =
        IntStream.range(0, apply.variables().size())
            .mapToObj(index -> type(step) + " a" + index)
            .collect(joining(", "));
    return functions.computeIfAbsent(
        "(" + parameters + ") {\n" + unread + body + "}\n\n",
        rest -> {
          String name = "formula" + functions.size();
          definitions.append("static " + type(step) + " " + name + rest);
          return name;
        });
  }

  private void each(int count, String statement) {
    statements.append(loop(count, statement + ";"));
  }

  static String loop(int count, String statement) {
    return "for (long i = 0; i < " + count + "; i++) " + statement + "\n";
  }

  private void numbers(String name, List<Double> values, ModelGraph.Step step) {
    definitions.append(array(type(step), name, values.stream().map(value -> literal(value, step))));
  }

  static StringBuilder array(String type, String name, Stream<String> items) {
    StringBuilder text = new StringBuilder("static const " + type + " " + name + "[] = {");
    int[] lineStart = {-LINE};
    items.forEach(item -> {
      if (text.length() - lineStart[0] >= LINE) {
        lineStart[0] = text.append("\n ").length();
      }
      text.append(' ').append(item).append(',');
    });
    return text.append("\n};\n\n");
  }

  private static String type(ModelGraph.Step step) {
    return step.float32() ? "float" : "double";
  }

  private static String literal(double value, ModelGraph.Step step) {
    double held = step.float32() ? (float) value : value;
    if (!Double.isFinite(held)) {
      return Double.isNaN(held) ? "NAN" : held < 0 ? "-INFINITY" : "INFINITY";
    }
    return step.float32() ? (float) value + "f" : Double.toString(value);
  }
}
