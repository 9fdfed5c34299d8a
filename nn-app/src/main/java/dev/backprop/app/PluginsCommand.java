package dev.backprop.app;

import dev.backprop.core.Backprop;
import dev.backprop.core.PluginInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(name = "plugins", description = "List the installed plugins, or describe one.")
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
                plugins.stream().map(PluginsCommand::json).toList(),
                "problems",
                backprop.pluginProblems()),
            nn.out());
        return 0;
      }
      TextTable table = new TextTable();
      table.row("kind", "name", "origin", "version", "description");
      plugins.forEach(
          plugin ->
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

  private static Map<String, Object> json(PluginInfo plugin) {
    return Json.object(
        "kind",
        plugin.kind(),
        "name",
        plugin.name(),
        "origin",
        plugin.origin(),
        "version",
        plugin.version(),
        "description",
        plugin.description(),
        "options",
        plugin.options().stream()
            .map(
                option ->
                    Json.object(
                        "name",
                        option.name(),
                        "help",
                        option.help(),
                        "accepts",
                        option.accepts(),
                        "default",
                        option.defaultValue(),
                        "required",
                        option.required()))
            .toList());
  }
}
