package dev.backprop.app.cli;

import dev.backprop.api.InputException;
import dev.backprop.api.StopReason;
import dev.backprop.app.files.Sources;
import dev.backprop.app.report.Json;
import dev.backprop.app.report.RunRecord;
import dev.backprop.app.report.TrainingSummary;
import dev.backprop.core.Backprop;
import dev.backprop.core.DivergenceException;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.Training;
import dev.backprop.core.TrainingResult;
import dev.backprop.core.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "train", description = "Train a network, save the model, and print a summary.")
final class TrainCommand implements Callable<Integer> {
  private static final String EXTENSION = ".model";

  @ParentCommand Nn nn;

  @Parameters(
      paramLabel = "SOURCE",
      arity = "0..2",
      description = "A pipeline (.yaml), a data file, or a dataset's name.")
  List<String> sources = new ArrayList<>();

  @Mixin PipelineOptions options;

  @Option(
      names = "--out",
      paramLabel = "MODEL",
      description = "Where to save the model. By default, a new file named after SOURCE.")
  @Nullable Path out;

  @Mixin ReportOption report;
  @Mixin CheckpointOptions checkpoints;

  @Override
  public Integer call() throws IOException {
    String source = source();
    Path saved = source == null ? checkpoints.only(out) : Sources.path(source);
    Pipeline pipeline =
        source == null ? options.appliedTo(Pipeline.ofCheckpoint(saved)) : options.pipeline(source);
    Path model =
        out != null
            ? out
            : source == null
                ? saved.resolveSibling(CheckpointOptions.stem(saved) + EXTENSION)
                : Sources.path(Sources.stem(source) + EXTENSION);
    if (source == null) {
      checkpoints.file = saved;
    }
    try (Backprop backprop = nn.open()) {
      Training training = backprop.prepare(pipeline);
      if (out != null) {
        Model.checkDestination(out);
      } else {
        Sources.requireWritableFolder();
      }
      report.check(out);
      Optional<Path> checkpoint = checkpoints.attach(training, model);
      RunRecord record = new RunRecord();
      if (report.isWanted()) {
        training.watch(record::add);
      }
      Interruption interruption = new Interruption(training::cancel);
      try (interruption) {
        TrainingResult result = run(training, checkpoint);
        boolean cancelled = result.stop() == StopReason.CANCELLED;
        Path written =
            save(result.model(), model, cancelled && holdsFinishedModel(backprop, model));
        if (!cancelled && checkpoint.isPresent() && !checkpoint.get().equals(written)) {
          WholeFile.delete(checkpoint.get());
        }
        report.write(
            Objects.toString(source, saved.toString()),
            backprop,
            pipeline,
            result,
            record,
            List.of());
        print(result, written, checkpoint.filter(Files::exists));
        return cancelled ? Interruption.STATUS : 0;
      } catch (CancellationException beforeTraining) {
        return Interruption.STATUS;
      }
    }
  }

  /** Takes any checkpoint from among the arguments. Null if that is to give the pipeline. */
  private @Nullable String source() {
    List<String> rest = new ArrayList<>();
    for (String source : sources) {
      Path path = Sources.path(source);
      if (checkpoints.resume && (source.endsWith(".checkpoint") || Model.isModelFile(path))) {
        if (!Files.exists(path)) {
          throw InputException.unreadable(source, new NoSuchFileException(source));
        }
        checkpoints.file = path;
      } else {
        rest.add(source);
      }
    }
    if (rest.size() > 1 || (rest.isEmpty() && !checkpoints.resume)) {
      throw new InputException(
          "nn train takes one SOURCE: a pipeline, a data file or a dataset's name; see 'nn train"
              + " --help'");
    }
    return rest.isEmpty() ? null : rest.get(0);
  }

  private TrainingResult run(Training training, Optional<Path> checkpoint) throws IOException {
    try (Progress progress = Progress.on(nn)) {
      return (nn.quiet() ? training : training.listen(progress)).run();
    } catch (DivergenceException e) {
      // It could only be resumed to the same end.
      if (checkpoint.isPresent()) {
        WholeFile.delete(checkpoint.get());
      }
      throw e;
    }
  }

  /** A run that was broken off must not cost the user the result of one that was not. */
  private static boolean holdsFinishedModel(Backprop backprop, Path file) {
    try {
      return Model.isModelFile(file)
          && !"cancelled".equals(backprop.load(file).history().get("stop"));
    } catch (InputException unopenable) {
      return true;
    }
  }

  private Path save(Model model, Path file, boolean spareIt) throws IOException {
    if (out == null || spareIt) {
      return WholeFile.writeNew(
          file.resolveSibling(""), Sources.stem(file.toString()), EXTENSION, model::save);
    }
    model.save(file);
    return file;
  }

  private void print(TrainingResult result, Path model, Optional<Path> checkpoint) {
    if (nn.json()) {
      Map<String, Object> json = TrainingSummary.json(result, model);
      checkpoint.ifPresent(file -> json.put("checkpoint", file.toString()));
      Json.print(json, nn.out());
    } else {
      TrainingSummary.print(result, model, nn.out());
      checkpoint.ifPresent(file ->
          nn.out().println("To go on from " + file + ", run the same command with --resume"));
    }
    // The JVM may be waiting to end.
    nn.out().flush();
  }
}
