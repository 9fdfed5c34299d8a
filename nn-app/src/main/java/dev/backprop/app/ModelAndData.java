package dev.backprop.app;

import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.core.Backprop;
import dev.backprop.core.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of a command that applies a model to data. */
final class ModelAndData {
  @Parameters(index = "0", paramLabel = "MODEL", description = "A saved model.")
  Path model;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "A data file, or a dataset's name. Columns are matched by name.")
  String data;

  @Option(
      names = "--set",
      paramLabel = "data.KEY=VALUE",
      description = "Sets an option of the file's reader, as in data.decimal=comma. Repeatable.")
  List<String> assignments = new ArrayList<>();

  Dataset dataset(Backprop backprop, Model loaded) {
    for (String assignment : assignments) {
      if (!assignment.startsWith("data.")) {
        throw new InputException(
            "--set "
                + assignment
                + ": the model is already trained, so only keys under data can be set here");
      }
    }
    return backprop.dataset(Sources.set(Sources.pipeline(data), assignments), loaded);
  }
}
