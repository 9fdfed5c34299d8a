package dev.backprop.app.cli;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.app.files.Sources;
import dev.backprop.app.report.Json;
import dev.backprop.core.Backprop;
import dev.backprop.core.ContractResult;
import dev.backprop.core.Pipeline;
import dev.backprop.core.PluginException;
import dev.backprop.core.PluginInfo;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** What {@code nn plugins check} does. */
final class PluginCheck {
  private final Nn nn;
  private final List<String> sources;
  private final Map<String, String> options;

  PluginCheck(Nn nn, List<String> sources, Map<String, String> options) {
    this.nn = nn;
    this.sources = sources;
    this.options = options;
  }

  /** Returns the exit status. */
  int run() throws IOException {
    List<Path> paths = sources.stream().filter(PluginCheck::isPath).map(Sources::path).toList();
    // A path is checked without the user's installed plugins, which may hold an earlier build of
    // it.
    try (Backprop backprop = paths.isEmpty() ? nn.open() : nn.openOnly(paths)) {
      List<String> problems = paths.isEmpty() ? List.of() : backprop.pluginProblems();
      List<PluginInfo> plugins =
          sources.stream()
              .flatMap(source -> pluginsOf(backprop, source).stream())
              .distinct()
              .toList();
      for (String key : options.keySet()) {
        if (plugins.stream()
            .flatMap(plugin -> plugin.options().stream())
            .noneMatch(option -> option.name().equals(key))) {
          throw new InputException(
              "none of these plugins has the option "
                  + Cells.quote(key)
                  + "; see nn plugins describe");
        }
      }
      Map<PluginInfo, List<ContractResult>> results = new LinkedHashMap<>();
      plugins.forEach(plugin -> results.put(plugin, check(backprop, plugin)));
      long breaches =
          problems.size()
              + results.values().stream()
                  .flatMap(List::stream)
                  .filter(result -> result.breach().isPresent())
                  .count();
      report(results, problems, breaches);
      return breaches == 0 ? 0 : Nn.USER_FAULT;
    }
  }

  private static boolean isPath(String source) {
    return Files.exists(Sources.path(source))
        || source.contains("/")
        || source.matches("(?i).*\\.(jar|java)");
  }

  private static List<PluginInfo> pluginsOf(Backprop backprop, String source) {
    if (!isPath(source)) {
      return backprop.plugins(source);
    }
    List<PluginInfo> plugins =
        backprop.plugins().stream()
            .filter(plugin -> Sources.path(plugin.origin()).startsWith(Sources.path(source)))
            .toList();
    if (plugins.isEmpty()) {
      throw new InputException(
          source
              + ": no plugin could be loaded from it"
              + (backprop.pluginProblems().isEmpty()
                  ? "; if it is a project, build it first with mvn package"
                  : ", for the reason above"));
    }
    return plugins;
  }

  private List<ContractResult> check(Backprop backprop, PluginInfo plugin) {
    StringJoiner choice = new StringJoiner("\n").add("type: " + plugin.name());
    for (PluginInfo.OptionInfo option : plugin.options()) {
      if (options.containsKey(option.name())) {
        choice.add(option.name() + ": " + options.get(option.name()));
      } else if (option.required()) {
        return unmade("it needs an option; add --option " + option.name() + "=VALUE");
      }
    }
    try {
      return backprop.check(plugin.kind(), Pipeline.value(choice.toString()));
    } catch (InputException | PluginException e) {
      return unmade(String.valueOf(e.getMessage()));
    }
  }

  private static List<ContractResult> unmade(String reason) {
    return List.of(new ContractResult("can be made", Optional.of(reason)));
  }

  private void report(
      Map<PluginInfo, List<ContractResult>> results, List<String> problems, long breaches)
      throws IOException {
    if (nn.json()) {
      Json.print(
          Json.object(
              "passed",
              breaches == 0,
              "problems",
              problems,
              "plugins",
              results.entrySet().stream()
                  .map(entry ->
                      Json.object(
                          "kind",
                          entry.getKey().kind(),
                          "name",
                          entry.getKey().name(),
                          "rules",
                          entry.getValue().stream()
                              .map(result ->
                                  Json.object(
                                      "rule",
                                      result.rule(),
                                      "passed",
                                      result.breach().isEmpty(),
                                      "breach",
                                      result.breach().orElse("")))
                              .toList()))
                  .toList()),
          nn.out());
      return;
    }
    PrintWriter out = nn.out();
    results.forEach((plugin, rules) -> {
      out.println(plugin.kind() + " " + plugin.name() + " (" + plugin.origin() + ")");
      rules.forEach(result ->
          out.println(
              result
                  .breach()
                  .map(breach -> "  FAIL  " + result.rule() + ": " + breach)
                  .orElse("  ok    " + result.rule())));
    });
    problems.forEach(problem -> out.println("FAIL  " + problem));
    out.println(
        breaches == 0
            ? "Every rule is kept."
            : breaches + (breaches == 1 ? " rule is" : " rules are") + " broken.");
  }
}
