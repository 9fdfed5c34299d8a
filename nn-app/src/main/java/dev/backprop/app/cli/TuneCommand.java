package dev.backprop.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.app.files.Sources;
import dev.backprop.app.report.Charts;
import dev.backprop.app.report.ComparisonReport;
import dev.backprop.app.report.Format;
import dev.backprop.app.report.Json;
import dev.backprop.app.report.RunRecord;
import dev.backprop.app.report.TextTable;
import dev.backprop.core.Backprop;
import dev.backprop.core.Comparing;
import dev.backprop.core.Leaderboard;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Variations;
import dev.backprop.core.WholeFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "tune",
    description = "Find the hidden size, or the best value of any pipeline key, by experiment.")
final class TuneCommand implements Callable<Integer> {
  private static final String HIDDEN_SIZES =
      "network.hidden=[2],[4],[8],[16],[32],[64],[128],[16, 16],[32, 32],[64, 64],[128, 128]";
  private static final String FIRST_LINE = "# Found by nn tune\n";

  @ParentCommand Nn nn;

  @Parameters(
      paramLabel = "SOURCE",
      description = "A pipeline (.yaml), a data file, or a dataset's name.")
  String source;

  @Mixin PipelineOptions options;

  @Option(
      names = "--vary",
      paramLabel = "KEY=A,B",
      description =
          "A pipeline key and the values to try. Repeat it for every combination. By default,"
              + " hidden sizes from [2] to [128, 128].")
  List<String> variations = new ArrayList<>();

  @Option(
      names = "--seeds",
      paramLabel = "N",
      description = "The runs of each variant that lasts to the end; 8 by default.")
  int seeds = 8;

  @Option(
      names = "--metric",
      paramLabel = "NAME",
      description =
          "The metric to choose by; by default a monitor or loss that all state, or else rms"
              + " or error_rate.")
  @Nullable String metric;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Also write the winning pipeline here.")
  @Nullable Path out;

  @Mixin ReportOption report;

  @Override
  public Integer call() throws IOException {
    List<String> varied = variations.isEmpty() ? List.of(HIDDEN_SIZES) : variations;
    Map<String, Pipeline> pipelines = Variations.of(options.pipeline(source), varied);
    if (out != null) {
      WholeFile.checkDestination(
          out, "a pipeline that tune wrote", file -> Sources.startsWith(file, FIRST_LINE));
      Sources.requireNotInput(out, List.of(Sources.path(source)));
    }
    report.check(out);
    String keys = varied.stream().map(Variations::key).collect(joining(", "));
    Leaderboard board;
    try (Backprop backprop = nn.open();
        Progress progress = Progress.on(nn)) {
      Comparing search = backprop.compare(pipelines).seeds(seeds);
      if (metric != null) {
        search.metric(metric);
      }
      AtomicInteger done = new AtomicInteger();
      board =
          (nn.quiet()
                  ? search
                  : search.listen(
                      name -> progress.note("run " + done.incrementAndGet() + ", of " + name)))
              .tune();
      if (report.isWanted()) {
        Pipeline winner = Pipeline.parse(Pipeline.toYaml(board.pipeline()));
        RunRecord record = new RunRecord();
        report.write(
            source,
            backprop,
            winner,
            backprop.prepare(winner).watch(record::add).run(),
            record,
            List.of(Charts.table("Leaderboard", rows(board, keys))));
      }
    }
    String yaml = Pipeline.toYaml(board.pipeline());
    if (out != null) {
      WholeFile.write(out, stream -> stream.write((FIRST_LINE + yaml).getBytes(UTF_8)));
    }
    if (nn.json()) {
      Json.print(json(board, keys), nn.out());
    } else {
      print(board, keys, yaml, nn.out());
    }
    return 0;
  }

  private static Map<String, Object> json(Leaderboard board, String keys) {
    Map<String, Object> json =
        Json.object(
            "varied",
            keys,
            "metric",
            board.metric(),
            "part",
            board.part(),
            "leaderboard",
            board.entries().stream()
                .map(entry ->
                    ComparisonReport.variant(
                        entry.name(),
                        entry.mean(),
                        entry.deviation(),
                        entry.seconds(),
                        entry.runs(),
                        entry.diverged()))
                .toList(),
            "pipeline",
            board.pipeline());
    board.test().ifPresent(test -> json.put("test", test.metrics()));
    return json;
  }

  private static List<List<String>> rows(Leaderboard board, String keys) {
    return Stream.concat(
            Stream.of(
                List.of(
                    keys,
                    board.part() + " " + board.metric(),
                    "std dev",
                    "seconds",
                    "runs",
                    "diverged")),
            board.entries().stream()
                .map(entry ->
                    List.of(
                        entry.name(),
                        Format.figure(entry.mean(), 4),
                        Format.figure(entry.deviation(), 2),
                        Format.figure(entry.seconds(), 2),
                        Integer.toString(entry.runs()),
                        Integer.toString(entry.diverged()))))
        .toList();
  }

  private static void print(Leaderboard board, String keys, String yaml, PrintWriter out) {
    TextTable table = new TextTable();
    rows(board, keys).forEach(table::row);
    table.print(out);
    out.println(
        "\nThe winner is "
            + Cells.printable(board.entries().get(0).name())
            + board
                .test()
                .map(test ->
                    ", with a test "
                        + board.metric()
                        + " of "
                        + Format.number(test.metric(board.metric())))
                .orElse("")
            + ":");
    out.print(yaml.indent(2));
  }
}
