package dev.backprop.app.cli;

import dev.backprop.api.InputException;
import dev.backprop.app.files.Sources;
import dev.backprop.app.report.Format;
import dev.backprop.core.Training;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options of {@code nn train} that are about its checkpoint. */
final class CheckpointOptions {
  private static final String EXTENSION = ".checkpoint";
  private static final String TAG = "-[0-9a-f]{8}";

  @Option(
      names = "--resume",
      description =
          "Go on from a checkpoint: the one given beside or in place of SOURCE, or else the latest"
              + " of this run.")
  boolean resume;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "Where to keep the checkpoint. By default, a new file beside the model.")
  @Nullable Path file;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "SECONDS",
      description =
          "How often to save one; 0 for every epoch. By default 2, or more if it is large.")
  @Nullable Double seconds;

  @Option(names = "--no-checkpoint", description = "Write no checkpoint.")
  boolean none;

  /** The stem of the model that a checkpoint is on its way to. */
  static String stem(Path checkpoint) {
    return Sources.stem(checkpoint.toString()).replaceFirst("(?<=.)" + TAG + "$", "");
  }

  /** The checkpoint to resume, where the command names no pipeline. */
  Path only(@Nullable Path out) throws IOException {
    List<Path> found =
        file != null
            ? List.of(file)
            : list(out == null ? Path.of("model") : out, out == null ? ".+" : quotedStem(out));
    if (found.size() != 1) {
      throw new InputException(
          (found.isEmpty()
                  ? "there is no checkpoint here"
                  : "there are several checkpoints: "
                      + Format.some(found.stream().map(Path::toString).toList()))
              + "; give the one to resume, or the run's own SOURCE and options");
    }
    return found.get(0);
  }

  /** Gives a run its checkpoint, unless it is to have none. The model is where that would go. */
  Optional<Path> attach(Training training, Path model) throws IOException {
    if (none && (resume || file != null || seconds != null)) {
      throw new InputException("--no-checkpoint contradicts the other options; remove it");
    }
    if (seconds != null && !(seconds >= 0 && seconds < 1e9)) {
      throw new InputException("--checkpoint-every is " + seconds + "; give seconds, from 0 up");
    }
    if (none) {
      return Optional.empty();
    }
    if (seconds != null) {
      training.checkpointEvery(Duration.ofNanos((long) (seconds * 1e9)));
    }
    Optional<Path> saved = resume ? latest(training, model) : Optional.empty();
    if (saved.isPresent()) {
      training.resume(saved.get());
      return saved;
    }
    if (resume) {
      LoggerFactory.getLogger(CheckpointOptions.class)
          .warn("The run left no checkpoint, so it starts from the beginning");
    }
    Path fresh =
        file != null
            ? file
            : model.resolveSibling(
                Sources.stem(model.toString())
                    + "-"
                    + java.util.HexFormat.of().toHexDigits(new Random().nextInt())
                    + EXTENSION);
    training.checkpoint(fresh);
    return Optional.of(fresh);
  }

  /** If none is of this run, the latest of another, whose refusal will say how they differ. */
  private Optional<Path> latest(Training training, Path model) throws IOException {
    if (file != null) {
      return Optional.of(file).filter(Files::exists);
    }
    List<Path> found = list(model, quotedStem(model));
    return found.stream()
        .filter(training::canResume)
        .findFirst()
        .or(() -> found.stream().findFirst());
  }

  private static String quotedStem(Path model) {
    return Pattern.quote(Sources.stem(model.toString()));
  }

  /** The checkpoints beside a file whose stems match a pattern, the latest first. */
  private static List<Path> list(Path beside, String stem) throws IOException {
    try (Stream<Path> files = Files.list(beside.resolveSibling(""))) {
      return files
          .filter(each ->
              String.valueOf(each.getFileName()).matches(stem + TAG + Pattern.quote(EXTENSION)))
          .sorted(Comparator.comparingLong((Path each) -> each.toFile().lastModified()).reversed())
          .toList();
    }
  }
}
