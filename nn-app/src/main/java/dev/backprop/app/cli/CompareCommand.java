package dev.backprop.app.cli;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.InputException;
import dev.backprop.app.report.ComparisonReport;
import dev.backprop.app.report.Json;
import dev.backprop.core.Backprop;
import dev.backprop.core.Comparing;
import dev.backprop.core.Comparison;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Variations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "compare",
    description =
        "Train variants of a pipeline on the same seeds, and say which differences are more than"
            + " noise.")
final class CompareCommand implements Callable<Integer> {
  @ParentCommand Nn nn;

  @Parameters(
      paramLabel = "SOURCE",
      arity = "1..*",
      description =
          "Pipelines, data files or datasets. With --vary each gets its own table; without, they"
              + " are compared with each other.")
  List<String> sources;

  @Mixin PipelineOptions options;

  @Option(
      names = "--vary",
      paramLabel = "KEY=A,B",
      description =
          "A pipeline key and the values to try; the first is the reference. Repeat it for every"
              + " combination.")
  List<String> variations = new ArrayList<>();

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "The runs of each variant; 10 by default.")
  int seeds = 10;

  @Option(
      names = "--metric",
      paramLabel = "NAME",
      description =
          "The metric to compare; by default a monitor or loss that all state, or else rms"
              + " or error_rate.")
  @Nullable String metric;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "Where to write the runs as CSV; the curves go beside it. By default, a new compare.csv.")
  @Nullable Path out;

  @Override
  public Integer call() throws IOException {
    try (Backprop backprop = nn.open()) {
      Map<String, Comparing> groups = new LinkedHashMap<>();
      Map<String, Map<String, Pipeline>> tables = pipelines();
      tables.forEach((source, pipelines) -> {
        Comparing comparing = backprop.compare(pipelines).seeds(seeds);
        groups.put(source, metric == null ? comparing : comparing.metric(metric));
      });
      ComparisonFiles files =
          new ComparisonFiles(
              out, groups.values().stream().flatMap(group -> group.files().stream()).toList());
      Map<String, Comparison> results = new LinkedHashMap<>();
      int total = tables.values().stream().mapToInt(Map::size).sum() * seeds;
      try (Progress progress = Progress.on(nn)) {
        AtomicInteger done = new AtomicInteger();
        groups.forEach((source, group) ->
            results.put(
                source,
                (nn.quiet()
                        ? group
                        : group.listen(name -> progress.runEnded(done.incrementAndGet(), total)))
                    .run()));
      }
      ComparisonReport report =
          new ComparisonReport(
              results,
              variations.isEmpty()
                  ? "source"
                  : variations.stream().map(Variations::key).collect(joining(", ")),
              files.write(results));
      if (nn.json()) {
        Json.print(report.json(), nn.out());
      } else {
        report.print(nn.out());
      }
    }
    return 0;
  }

  /**
   * The pipelines of each table, by source. Sources compared with each other share an unnamed one.
   */
  private Map<String, Map<String, Pipeline>> pipelines() {
    if (new HashSet<>(sources).size() < sources.size()) {
      throw new InputException("a source is given twice; give each once");
    }
    Map<String, Map<String, Pipeline>> tables = new LinkedHashMap<>();
    for (String source : sources) {
      if (variations.isEmpty()) {
        tables
            .computeIfAbsent("", unnamed -> new LinkedHashMap<>())
            .put(source, options.pipeline(source));
      } else {
        tables.put(source, Variations.of(options.pipeline(source), variations));
      }
    }
    return tables;
  }
}
