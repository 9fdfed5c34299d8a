package dev.backprop.app.report;

import dev.backprop.core.ForecastSkill;
import java.io.PrintWriter;
import java.util.Map;
import java.util.stream.Stream;

/** How well a model forecasts, step by step. */
final class SkillReport {
  private SkillReport() {}

  static Map<String, Object> json(ForecastSkill skill) {
    Map<String, Object> json =
        Json.object("part", skill.part(), "useful_steps", skill.usefulSteps());
    skill.season().ifPresent(rows -> json.put("season", rows));
    json.put(
        "steps",
        skill.steps().stream()
            .map(step ->
                Json.object(
                    "step",
                    step.step(),
                    "rms",
                    step.rms(),
                    "repeat_last",
                    step.repeatLast(),
                    "seasonal",
                    step.seasonal(),
                    "mean",
                    step.mean()))
            .toList());
    return json;
  }

  static void print(ForecastSkill skill, PrintWriter out) {
    int last = skill.steps().size();
    out.println("\nClosed-loop rms on the " + skill.part() + " rows");
    TextTable table = new TextTable();
    table.row(
        "step",
        "model",
        "repeat-last",
        "seasonal" + (skill.season().isPresent() ? " (" + skill.season().getAsInt() + ")" : ""),
        "mean");
    skill.steps().stream()
        .filter(step -> step.step() == last || Integer.toString(step.step()).matches("[125]0*"))
        .forEach(step ->
            table.row(
                Integer.toString(step.step()),
                Stream.of(step.rms(), step.repeatLast(), step.seasonal(), step.mean())
                    .map(error -> Format.figure(error, 3))));
    table.print("  ", out);
    out.println(
        skill.usefulSteps() == 0
            ? "The forecast has no skill."
            : "The forecast is useful for "
                + (skill.usefulSteps() == last ? "at least " : "")
                + skill.usefulSteps()
                + (skill.usefulSteps() == 1 ? " step" : " steps")
                + (skill.usefulSteps() == last
                    ? ", which is as far as those rows can show."
                    : "."));
  }
}
