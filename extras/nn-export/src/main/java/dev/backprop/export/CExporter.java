package dev.backprop.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backprop.api.Cells;
import dev.backprop.api.Exporter;
import dev.backprop.api.InputException;
import dev.backprop.api.ModelGraph;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The {@code c} exporter. */
public final class CExporter implements Exporter {
  @Override
  public String name() {
    return "c";
  }

  @Override
  public String description() {
    return "One C99 file that needs only math.h, and no heap";
  }

  @Override
  public boolean wrote(String start) {
    return Templates.isExport(start);
  }

  @Override
  public void export(ModelGraph model, String title, OutputStream out) throws IOException {
    CSteps steps = new CSteps(model, this);
    List<ModelGraph.Input> texts =
        model.inputs().stream().filter(input -> input.column().isText()).toList();
    List<ModelGraph.Input> numbers =
        model.inputs().stream().filter(input -> !input.column().isText()).toList();
    StringBuilder tables = new StringBuilder(texts.isEmpty() ? "" : Templates.read("labels.c"));
    String load = load(model, steps, tables);
    String answer = answer(model, steps, tables);
    Templates.fill(
        Templates.read("model.c"),
        Map.of(
            "name", Templates.identifier(title),
            "numbers", Templates.listInputs(numbers),
            "texts", Templates.listInputs(texts),
            "answers", Templates.listAnswers(model),
            "stack", Long.toString(steps.stackBytes()),
            "tables", tables.append(steps.definitions),
            "body", (steps.declarations() + load + steps.statements + answer).indent(2)),
        out);
  }

  private static String load(ModelGraph model, CSteps steps, StringBuilder tables) {
    StringBuilder code = new StringBuilder();
    List<Integer> places = new ArrayList<>();
    int text = 0;
    for (int index = 0; index < model.inputs().size(); index++) {
      ModelGraph.Input input = model.inputs().get(index);
      if (!input.column().isText()) {
        places.add(index);
        continue;
      }
      List<Spelling> spellings = Spelling.of(input);
      tables.append(
          CSteps.array(
              "struct label",
              "labels" + text,
              spellings.stream()
                  .map(each ->
                      "{"
                          + literal(each.text())
                          + ", "
                          + each.code()
                          + ", "
                          + (each.anyCase() ? 1 : 0)
                          + ", "
                          + (each.anyZeros() ? 1 : 0)
                          + "}")));
      code.append(
          "%s = code_of(texts[%s], labels%2$s, %s, &unseen);\n"
              .formatted(steps.value(0, Integer.toString(index)), text++, spellings.size()));
    }
    if (!places.isEmpty()) {
      tables.append(CSteps.array("long", "places", places.stream().map(String::valueOf)));
      code.append(CSteps.loop(places.size(), steps.value(0, "places[i]") + " = numbers[i];"));
    }
    return code.toString();
  }

  private static String answer(ModelGraph model, CSteps steps, StringBuilder tables) {
    StringBuilder code =
        new StringBuilder(
            CSteps.loop(
                model.steps().get(model.answers()).width(),
                "answers[i] = " + steps.value(model.answers(), "i") + ";"));
    for (int target = 0, first = 0;
        model.classifies() && target < model.targets().size();
        target++) {
      List<String> classes = model.targets().get(target).classes();
      tables.append(
          CSteps.array(
              "char *const", "classes" + target, classes.stream().map(CExporter::literal)));
      code.append(
          "if (labels) {\n  long best = 0;\n  %s  labels[%s] = isnan(answers[0]) ? \"\" : classes%2$s[best];\n}\n"
              .formatted(
                  CSteps.loop(
                      classes.size(),
                      "if (%s > %s) best = i;"
                          .formatted(
                              steps.value(model.scores(), first + " + i"),
                              steps.value(model.scores(), first + " + best"))),
                  target));
      first += classes.size();
    }
    return code.toString();
  }

  /** Any byte that could mean something to a compiler is written in octal. */
  private static String literal(String text) {
    if (text.indexOf(0) >= 0) {
      throw new InputException(
          "the format c cannot express the label " + Cells.quote(text) + ", which holds a NUL");
    }
    StringBuilder literal = new StringBuilder("\"");
    for (byte unit : text.getBytes(UTF_8)) {
      boolean plain = unit >= ' ' && unit <= '~' && "\"\\?*/".indexOf(unit) < 0;
      literal.append(plain ? Character.toString(unit) : "\\%03o".formatted(unit & 0xFF));
    }
    return literal.append('"').toString();
  }
}
