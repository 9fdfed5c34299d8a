package dev.backprop.app.cli;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.app.report.Json;
import dev.backprop.app.report.TextTable;
import dev.backprop.app.scaffold.PluginProject;
import dev.backprop.app.scaffold.Snippets;
import dev.backprop.core.Backprop;
import dev.backprop.core.PluginInfo;
import dev.backprop.core.PluginKind;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "plugins", description = "List, describe, start or check plugins.")
final class PluginsCommand implements Callable<Integer> {
  @ParentCommand Nn nn;

  @Override
  public Integer call() throws IOException {
    return list();
  }

  @Command(name = "list", description = "Show the kind, name, origin and version of each plugin.")
  int list() throws IOException {
    try (Backprop backprop = nn.open()) {
      List<PluginInfo> plugins = backprop.plugins();
      if (nn.json()) {
        Json.print(
            Json.object(
                "plugins",
                plugins.stream().map(Json::plugin).toList(),
                "problems",
                backprop.pluginProblems()),
            nn.out());
        return 0;
      }
      TextTable table = new TextTable();
      table.row("kind", "name", "origin", "version", "description");
      plugins.forEach(plugin ->
          table.row(
              plugin.kind().toString(),
              plugin.name(),
              plugin.origin(),
              plugin.version().isEmpty() ? "-" : plugin.version(),
              plugin.description()));
      table.print(nn.out());
    }
    return 0;
  }

  @Command(
      name = "describe",
      description = "Show a plugin's options and defaults, and how a pipeline chooses it.")
  int describe(@Parameters(paramLabel = "NAME", description = "The plugin's name.") String name)
      throws IOException {
    try (Backprop backprop = nn.open()) {
      List<PluginInfo> plugins = backprop.plugins(name);
      if (nn.json()) {
        Json.print(Json.object("plugins", plugins.stream().map(Json::plugin).toList()), nn.out());
      } else {
        plugins.forEach(this::print);
      }
    }
    return 0;
  }

  private void print(PluginInfo plugin) {
    PrintWriter out = nn.out();
    out.println(
        plugin.name()
            + ": "
            + plugin.kind()
            + ", "
            + plugin.origin()
            + (plugin.version().isEmpty() ? "" : ", version " + plugin.version()));
    out.print(plugin.description().indent(2));
    out.println(plugin.options().isEmpty() ? "\nIt has no options." : "\nOptions");
    TextTable options = new TextTable();
    for (PluginInfo.OptionInfo option : plugin.options()) {
      String fallback =
          option.required()
              ? "required"
              : option.defaultValue().isEmpty() ? "optional" : "default " + option.defaultValue();
      options.row(option.name(), fallback, option.help() + " (" + option.accepts() + ")");
    }
    options.print("  ", out);
    out.println(plugin.kind() == PluginKind.EXPORTER ? "\nAs a command" : "\nIn a pipeline");
    out.println(Snippets.choosing(plugin).indent(2));
  }

  @Command(
      name = "new",
      description =
          "Write a Maven project with a working plugin, a test and a pipeline, into ./NAME.")
  int create(
      @Parameters(paramLabel = "KIND", description = "One of: ${COMPLETION-CANDIDATES}.")
          PluginKind kind,
      @Parameters(paramLabel = "NAME", description = "The plugin's name, and its folder's.")
          String name)
      throws IOException {
    PluginProject project = new PluginProject(kind, name);
    try (Backprop backprop = nn.open()) {
      UnaryOperator<String> folded = text -> text.toLowerCase(Locale.ROOT).replace('_', '-');
      if (backprop.plugins().stream()
          .anyMatch(plugin ->
              plugin.kind() == kind && folded.apply(plugin.name()).equals(folded.apply(name)))) {
        throw new InputException(
            "there is already a plugin of the kind "
                + kind
                + " named "
                + Cells.quote(name)
                + "; choose another name");
      }
    }
    project.write(Path.of(name));
    if (nn.json()) {
      Json.print(
          Json.object(
              "folder",
              name,
              "source",
              name + "/" + project.source(),
              "jar",
              name + "/" + project.jar()),
          nn.out());
    } else {
      nn.out()
          .printf(
              "Wrote the project %1$s. The plugin is %1$s/%2$s. Next:%n%n  mvn -f %1$s package%n "
                  + " nn plugins check %1$s/%3$s%n  nn train %1$s/pipeline.yaml%n",
              name, project.source(), project.jar());
    }
    return 0;
  }

  @Command(
      name = "check",
      description = "Hold plugins to the contract of their kind. Exits with 2 on a breach.")
  int check(
      @Parameters(
              paramLabel = "PATH",
              arity = "1..*",
              description = "Jars, folders or .java files; or the names of installed plugins.")
          List<String> sources,
      @Option(
              names = "--option",
              paramLabel = "KEY=VALUE",
              description = "An option for the plugins that have it. Repeatable.")
          @Nullable Map<String, String> options)
      throws IOException {
    return new PluginCheck(nn, sources, options == null ? Map.of() : options).run();
  }
}
