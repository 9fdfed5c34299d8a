package dev.backprop.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.core.Comparing;
import dev.backprop.core.Comparison;
import dev.backprop.core.Leaderboard;
import dev.backprop.core.Pipeline;
import dev.backprop.core.TrainingResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job that {@code spark-submit} runs. */
@Command(name = "nn-spark", mixinStandardHelpOptions = true, scope = CommandLine.ScopeType.INHERIT)
public final class Job {
  private static final int USER_FAULT = 2;

  private final Supplier<SparkSession> session;
  private final PrintWriter out;

  private Job(Supplier<SparkSession> session, PrintWriter out) {
    this.session = session;
    this.out = out;
  }

  /** A pipeline file, with any keys that are set over it. */
  static final class Stated implements Serializable {
    @Parameters(paramLabel = "PIPELINE", description = "A pipeline file.")
    String file;

    @Option(
        names = "--set",
        paramLabel = "KEY=VALUE",
        description = "Sets a pipeline key. Repeatable.")
    List<String> assignments = new ArrayList<>();

    Experiments.Recipe recipe(SparkSession spark) throws IOException {
      String yaml = new SharedFile(spark, file).text();
      return () ->
          assignments.stream()
              .reduce(Pipeline.parse(yaml), Pipeline::set, (first, second) -> second);
    }
  }

  /** What to try. */
  static final class Trial {
    @Option(
        names = "--vary",
        required = true,
        paramLabel = "KEY=A,B",
        description = "A key and its values. Repeatable.")
    List<String> variations = new ArrayList<>();

    @Option(names = "--seeds", paramLabel = "N", description = "The runs of each variant.")
    @Nullable Integer seeds;

    @Option(names = "--metric", paramLabel = "NAME", description = "The metric to choose by.")
    String metric = "";
  }

  public static void main(String[] args) {
    int status =
        run(
            args,
            () -> SparkSession.builder().appName("Backprop").getOrCreate(),
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8));
    SparkSession.getDefaultSession().foreach(Job::stop);
    if (status != 0) {
      System.exit(status);
    }
  }

  private static boolean stop(SparkSession spark) {
    spark.stop();
    return true;
  }

  static int run(String[] args, Supplier<SparkSession> session, PrintWriter out, PrintWriter err) {
    return new CommandLine(new Job(session, out))
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler((failure, command, parsed) -> {
          for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InputException || cause instanceof java.io.FileNotFoundException) {
              err.println("error: " + cause.getMessage());
              return USER_FAULT;
            }
          }
          throw failure;
        })
        .execute(args);
  }

  private SharedFile fresh(String path) throws IOException {
    SharedFile file = new SharedFile(session.get(), path);
    if (file.exists()) {
      throw new InputException(
          path + " exists, and is not replaced; give another name, or remove it");
    }
    return file;
  }

  @Command(name = "train", description = "Train one network on all the executors.")
  void train(
      @Mixin Stated stated,
      @Option(
              names = "--out",
              required = true,
              paramLabel = "MODEL",
              description = "A new file for the model.")
          String path)
      throws IOException {
    SparkSession spark = session.get();
    SharedFile file = fresh(path);
    Pipeline pipeline = stated.recipe(spark).pipeline();
    DataFile data =
        DataFile.named(spark, pipeline, "data", stated.file)
            .orElseThrow(() ->
                new InputException(
                    stated.file
                        + ": data must name a Parquet or CSV file, a folder of them, or a"
                        + " glob"));
    TrainingResult result = Framework.get().train(pipeline, new SparkCluster(data.read(spark)));
    file.write(result.model());
    out.println(
        "Stopped after "
            + result.epochs()
            + " epochs: "
            + result.stop().name().toLowerCase(Locale.ROOT));
    result.notes().forEach(note -> out.println("Note: " + Cells.printable(note)));
    result
        .parts()
        .forEach((name, part) ->
            out.println(
                name
                    + ": "
                    + part.rows()
                    + " rows, "
                    + part.metrics()
                    + ", baseline "
                    + part.baseline()));
    out.println("Saved the model as " + path);
  }

  @Command(name = "predict", description = "Add a model's predictions to each row.")
  void predict(
      @Parameters(index = "0", paramLabel = "MODEL", description = "A saved model.") String saved,
      @Parameters(
              index = "1",
              paramLabel = "DATA",
              description = "Parquet or CSV: a file, a folder or a glob.")
          String data,
      @Option(
              names = "--out",
              required = true,
              paramLabel = "FOLDER",
              description =
                  "A new folder: of CSV if its name ends in .csv, and otherwise of Parquet.")
          String path)
      throws IOException {
    SparkSession spark = session.get();
    fresh(path);
    BackpropModel stage = BackpropModel.of(new SharedFile(spark, saved).model());
    Dataset<Row> rows = new DataFile(new SharedFile(spark, data), Map.of()).read(spark);
    if (path.toLowerCase(Locale.ROOT).endsWith(".csv")) {
      // Only Spark's evaluators want that vector, and they cannot read it from text.
      Dataset<Row> scored = stage.setRawPredictionCol("").transform(rows);
      scored
          .select(
              Stream.of(scored.schema().fields())
                  .map(Job::asCell)
                  .toArray(org.apache.spark.sql.Column[]::new))
          .write()
          .option("header", true)
          .option("escape", "\"")
          .csv(path);
    } else {
      stage.transform(rows).write().parquet(path);
    }
  }

  /** As text that a spreadsheet will not run. */
  private static org.apache.spark.sql.Column asCell(StructField field) {
    UDF1<@Nullable String, @Nullable String> inert =
        text -> text == null ? null : Cells.inert(text);
    return functions
        .udf(inert, DataTypes.StringType)
        .apply(Field.named(field.name()).cast(DataTypes.StringType))
        .as(Cells.inert(field.name()));
  }

  @Command(name = "compare", description = "As nn compare, with a task for each run.")
  void compare(@Mixin Stated stated, @Mixin Trial trial) throws IOException {
    Comparison result = comparing(stated, trial, 10).run();
    out.println("variant\t" + result.part() + " " + result.metric() + "\tstd dev\tp\tverdict");
    for (Comparison.Entry entry : result.entries()) {
      row(
          entry.name(),
          entry.mean(),
          entry.deviation(),
          entry.p(),
          entry.verdict().name().toLowerCase(Locale.ROOT));
    }
  }

  @Command(name = "tune", description = "As nn tune, with a task for each run.")
  void tune(@Mixin Stated stated, @Mixin Trial trial) throws IOException {
    Leaderboard board = comparing(stated, trial, 8).tune();
    out.println("variant\t" + board.part() + " " + board.metric() + "\tstd dev\truns");
    board
        .entries()
        .forEach(entry -> row(entry.name(), entry.mean(), entry.deviation(), entry.runs()));
    out.println("\nThe winner:\n" + Pipeline.toYaml(board.pipeline()).indent(2));
  }

  private void row(Object... cells) {
    out.println(
        Stream.of(cells).map(cell -> Cells.printable(cell.toString())).collect(joining("\t")));
  }

  private Comparing comparing(Stated stated, Trial trial, int usualSeeds) throws IOException {
    SparkSession spark = session.get();
    Experiments.Recipe written = stated.recipe(spark);
    Experiments.Recipe recipe = written;
    for (String key : List.of("data", "test")) {
      Optional<DataFile> file = DataFile.named(spark, written.pipeline(), key, stated.file);
      if (file.isPresent()) {
        recipe = reading(spark, recipe, key, file.get());
      }
    }
    return Experiments.of(spark, recipe, trial.variations, trial.metric)
        .seeds(Objects.requireNonNullElse(trial.seeds, usualSeeds));
  }

  /** An ordinary file is read by each run as it would be on one machine. */
  private static Experiments.Recipe reading(
      SparkSession spark, Experiments.Recipe recipe, String key, DataFile file) throws IOException {
    return file.isOrdinary()
        ? () -> recipe.pipeline().with(key, file.forPipeline())
        : Experiments.with(recipe, key, file.read(spark));
  }
}
