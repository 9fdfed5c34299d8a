package dev.backprop.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backprop.api.Table;
import dev.backprop.api.TrainingListener;
import dev.backprop.app.files.CsvOutput;
import dev.backprop.app.files.Sources;
import dev.backprop.app.report.Format;
import dev.backprop.core.Comparison;
import dev.backprop.core.WholeFile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two CSV files of a comparison: a row for each run, and a row for each epoch. */
final class ComparisonFiles {
  private static final String RUNS_HEADER = "source,variant,seed,status,epochs,seconds";
  private static final String CURVES_HEADER =
      "source,variant,seed,epoch,training_loss,validation_error";

  private final @Nullable Path runs;

  /**
   * Checks, before any training, that neither file would replace an input or another kind of file.
   */
  ComparisonFiles(@Nullable Path runs, List<Path> inputs) throws IOException {
    this.runs = runs;
    if (runs == null) {
      Sources.requireWritableFolder();
      return;
    }
    WholeFile.checkDestination(
        runs, "the runs of a comparison", file -> Sources.startsWith(file, RUNS_HEADER));
    WholeFile.checkDestination(
        curvesOf(runs),
        "the curves of a comparison",
        file -> Sources.startsWith(file, CURVES_HEADER));
    Sources.requireNotInput(runs, inputs);
    Sources.requireNotInput(curvesOf(runs), inputs);
  }

  /** Returns the paths of the runs and the curves. */
  List<Path> write(Map<String, Comparison> results) throws IOException {
    List<Row> rows = new ArrayList<>();
    results.forEach((source, result) ->
        result
            .entries()
            .forEach(entry ->
                entry
                    .runs()
                    .forEach(run ->
                        rows.add(
                            new Row(
                                source.isEmpty() ? entry.name() : source, entry.name(), run)))));
    WholeFile.Contents runsCsv = csv(() -> Stream.of(runsTable(rows)));
    WholeFile.Contents curvesCsv = csv(() -> rows.stream().map(ComparisonFiles::curveTable));
    if (runs == null) {
      Path written = WholeFile.writeNew(Path.of(""), "compare", ".csv", runsCsv);
      return List.of(
          written,
          WholeFile.writeNew(
              Path.of(""), Sources.stem(curvesOf(written).toString()), ".csv", curvesCsv));
    }
    WholeFile.write(runs, runsCsv);
    WholeFile.write(curvesOf(runs), curvesCsv);
    return List.of(runs, curvesOf(runs));
  }

  private record Row(String source, String variant, Comparison.Run run) {}

  private static Table.Builder named(List<Row> rows) {
    return Table.builder()
        .text("source", texts(rows, Row::source))
        .text("variant", texts(rows, Row::variant))
        .text("seed", texts(rows, row -> Long.toString(row.run().seed())));
  }

  private static Table runsTable(List<Row> rows) {
    Table.Builder table =
        named(rows)
            .text("status", texts(rows, row -> row.run().stop().map(Format::of).orElse("diverged")))
            .numbers("epochs", numbers(rows, row -> row.run().curve().size()))
            .numbers("seconds", numbers(rows, row -> row.run().seconds()));
    Map<String, double[]> metrics = new LinkedHashMap<>();
    for (int index = 0; index < rows.size(); index++) {
      int row = index;
      rows.get(row)
          .run()
          .parts()
          .forEach((part, evaluation) ->
              evaluation
                  .metrics()
                  .forEach((metric, value) ->
                      metrics
                              .computeIfAbsent(
                                  part + "_" + metric, name -> numbers(rows, any -> Double.NaN))[
                              row] =
                          finiteOrMissing(value)));
    }
    metrics.forEach(table::numbers);
    return table.build();
  }

  private static Table curveTable(Row row) {
    List<TrainingListener.Epoch> curve = row.run().curve();
    return named(Collections.nCopies(curve.size(), row))
        .numbers("epoch", numbers(curve, TrainingListener.Epoch::number))
        .numbers("training_loss", numbers(curve, TrainingListener.Epoch::trainingLoss))
        .numbers(
            "validation_error",
            numbers(curve, epoch -> finiteOrMissing(epoch.validationError().orElse(Double.NaN))))
        .build();
  }

  private static double finiteOrMissing(double value) {
    return Double.isFinite(value) ? value : Double.NaN;
  }

  private static String[] texts(List<Row> rows, Function<Row, String> cell) {
    return rows.stream().map(cell).toArray(String[]::new);
  }

  private static <T> double[] numbers(List<T> rows, ToDoubleFunction<T> cell) {
    return rows.stream().mapToDouble(cell).toArray();
  }

  private static WholeFile.Contents csv(Supplier<Stream<Table>> tables) {
    return out -> {
      try {
        tables
            .get()
            .forEach(
                new CsvOutput(
                        new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8))))
                    ::write);
      } catch (CsvOutput.Closed e) {
        throw new IOException("the CSV file could not be written; the disk may be full", e);
      }
    };
  }

  private static Path curvesOf(Path runs) {
    return runs.resolveSibling(Sources.stem(runs.toString()) + "-curves.csv");
  }
}
