package dev.backprop.app.cli;

import dev.backprop.api.Dataset;
import dev.backprop.app.files.CsvOutput;
import dev.backprop.app.report.Json;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "predict",
    description = "Print a model's prediction for each row of a file, as CSV.")
final class PredictCommand implements Callable<Integer> {
  @ParentCommand Nn nn;
  @Mixin ModelAndData arguments;

  @Option(
      names = "--keep",
      paramLabel = "COLUMN",
      description = "An input column to copy after the predictions. Repeatable.")
  List<String> keep = new ArrayList<>();

  @Option(
      names = "--interval",
      paramLabel = "LEVEL",
      description =
          "Adds the range, or the set of classes, that holds the truth with this chance, such as"
              + " 0.9.")
  @Nullable Double interval;

  @Override
  public Integer call() throws IOException {
    try (Backprop backprop = nn.open()) {
      Model loaded = backprop.load(arguments.model);
      Model model = interval == null ? loaded : loaded.withInterval(interval);
      Dataset data = arguments.dataset(backprop, model);
      if (nn.json()) {
        printJson(model, data);
      } else {
        model.predict(data, keep, new CsvOutput(nn.out())::write);
      }
    } catch (CsvOutput.Closed e) {
      // The exit status says that rows were lost.
      return 1;
    }
    return 0;
  }

  private void printJson(Model model, Dataset data) {
    String start = "{\"predictions\":[";
    AtomicBoolean started = new AtomicBoolean();
    try {
      model.predict(
          data,
          keep,
          table -> {
            Json.rows(table)
                .forEach(row ->
                    nn.out().append(started.getAndSet(true) ? "," : start).append(Json.text(row)));
            CsvOutput.flush(nn.out());
          });
      nn.out().print(started.getAndSet(true) ? "" : start);
    } finally {
      // The answers before a faulty row are JSON too.
      nn.out().print(started.get() ? "]}" + System.lineSeparator() : "");
    }
  }
}
