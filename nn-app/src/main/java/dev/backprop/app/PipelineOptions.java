package dev.backprop.app;

import dev.backprop.api.Task;
import dev.backprop.core.Pipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that are shorthand for pipeline keys. */
final class PipelineOptions {
  @Option(
      names = "--target",
      paramLabel = "COLUMN",
      description = "The column to predict. Repeat it, or use commas, for several.")
  List<String> targets = new ArrayList<>();

  @Option(
      names = "--test",
      paramLabel = "FILE",
      description = "Rows to test on, in place of a test split.")
  @Nullable Path test;

  @Option(
      names = "--ignore",
      paramLabel = "COLUMN",
      description = "A column to leave out. Repeatable.")
  List<String> ignored = new ArrayList<>();

  @Option(
      names = "--task",
      paramLabel = "regression|classification",
      description = "Overrides the task that the target suggests.")
  @Nullable Task task;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides the split, the initial weights and the order of examples.")
  @Nullable Long seed;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Sets any pipeline key, as in network.hidden=[8]. Repeatable.")
  List<String> assignments = new ArrayList<>();

  Pipeline pipeline(String source) {
    Pipeline pipeline = Sources.pipeline(source);
    if (!targets.isEmpty()) {
      pipeline = pipeline.with("target", targets);
    }
    if (!ignored.isEmpty()) {
      pipeline = pipeline.with("ignore", ignored);
    }
    if (test != null) {
      pipeline = pipeline.with("test", Map.of("path", test)).with("split.test", 0);
    }
    if (task != null) {
      pipeline = pipeline.with("task", task);
    }
    return Sources.set(seed == null ? pipeline : pipeline.seed(seed), assignments);
  }
}
