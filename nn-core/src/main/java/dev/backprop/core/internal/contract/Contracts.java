package dev.backprop.core.internal.contract;

import static dev.backprop.core.internal.contract.Rules.require;
import static java.util.Objects.requireNonNull;

import dev.backprop.api.Dataset;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Exporter;
import dev.backprop.api.Plugin;
import dev.backprop.api.Schedule;
import dev.backprop.api.Source;
import dev.backprop.api.StopReason;
import dev.backprop.api.Table;
import dev.backprop.api.Trainer;
import dev.backprop.api.TrainingListener;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.Transform;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Initialiser;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.core.Backprop;
import dev.backprop.core.ContractResult;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import dev.backprop.core.PluginKind;
import dev.backprop.core.Precision;
import dev.backprop.core.Training;
import dev.backprop.core.TrainingResult;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.Key;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.options.Place;
import dev.backprop.core.internal.pipeline.OptionBinder;
import dev.backprop.core.internal.plugin.Origin;
import dev.backprop.core.internal.plugin.Registration;
import dev.backprop.core.internal.plugin.Registry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tools.jackson.jr.ob.JSON;

/**
 * Checks a plugin against the contract of its kind. Trainers and listeners get real, small runs.
 */
public final class Contracts {
  private final Backprop backprop;
  private final Registry registry;
  private final Rules rules = new Rules();

  private Contracts(Backprop backprop, Registry registry) {
    this.backprop = backprop;
    this.registry = registry;
  }

  public static List<ContractResult> check(
      Backprop backprop, Registry registry, PluginKind kind, Choice<?> choice) {
    Contracts contracts = new Contracts(backprop, registry);
    Rules rules = contracts.rules;
    Plugin plugin = choice.plugin();
    rules.check(
        "has a lasting name",
        () ->
            require(
                Registration.of(plugin, new Origin("", "")).get(0).name().equals(choice.name()),
                () ->
                    "it is called '"
                        + plugin.name()
                        + "', but its factory is called '"
                        + choice.name()
                        + "'"));
    switch (kind) {
      case ACTIVATION -> ActivationContract.check((TransferFunction) plugin, rules);
      case METRIC -> MetricContract.check((ErrorMetric) plugin, rules);
      case DATASET -> DatasetContract.check((Dataset) plugin, rules);
      case TRANSFORM -> TransformContract.check((Transform) plugin, rules);
      case TRAINER -> contracts.trainer((Trainer) plugin);
      case LISTENER -> contracts.listener((TrainingListener) plugin);
      case LAYER -> GraphContracts.layer((NetworkLayer) plugin, backprop, rules);
      case HEAD -> GraphContracts.head((Head) plugin, backprop, rules);
      case INITIALISER -> GraphContracts.initialiser((Initialiser) plugin, rules);
      case SCHEDULE -> GraphContracts.schedule((Schedule) plugin, rules);
      case EXPORTER ->
          ExporterContract.check(
              (Exporter) plugin,
              seed -> backprop.train(smallJob().seed(seed)).model().graph(),
              rules);
    }
    if (choice.options() != null) {
      rules.check(
          "has options that survive saving",
          () -> contracts.options(kind, choice, requireNonNull(choice.options())));
    }
    return rules.results();
  }

  private static Pipeline smallJob() {
    double[] x = IntStream.range(0, 60).mapToDouble(row -> row / 20.0).toArray();
    return Pipeline.of(
            Table.builder()
                .numbers("x", x)
                .numbers("y", DoubleStream.of(x).map(StrictMath::sin).toArray())
                .build())
        .target("y")
        .with("network", Map.of("hidden", 5, "activation", "tanh"))
        .split(0, 0)
        .epochs(30);
  }

  private void trainer(Trainer trainer) {
    Pipeline job = smallJob().with("training.trainer", trainer).with("training.keep", "last");
    rules.check(
        "lowers the loss",
        () -> {
          for (Precision precision : Precision.values()) {
            double before =
                backprop.train(job.with("precision", precision).epochs(0)).train().metric("rms");
            double after =
                backprop.train(job.with("precision", precision).epochs(200)).train().metric("rms");
            require(
                after < before,
                () ->
                    "in "
                        + precision
                        + ", 200 epochs on a small curve took the RMS error from "
                        + before
                        + " to "
                        + after);
          }
        });
    rules.checkRepeatable("weights", 3, seed -> backprop.train(job.seed(seed)).model().layers());
    rules.check(
        "resumes from a checkpoint",
        () ->
            require(
                resumed(job).layers().equals(backprop.train(job).model().layers()),
                () ->
                    "a run that was broken off and resumed gave other weights; keep what lasts"
                        + " between epochs in Objective.state, not in fields"));
  }

  private Model resumed(Pipeline job) {
    try {
      Path file = Files.createTempFile("backprop-", ".checkpoint");
      try {
        Training broken = backprop.prepare(job).checkpoint(file);
        TrainingResult first =
            broken
                .listen(epoch -> {
                  if (epoch.number() == 7) {
                    broken.cancel();
                  }
                })
                .run();
        return (first.stop() == StopReason.CANCELLED
                ? backprop.prepare(job).resume(file).run()
                : first)
            .model();
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void listener(TrainingListener listener) {
    Pipeline job = smallJob().with("listeners", listener).epochs(3);
    rules.check(
        "follows a run with or without validation rows",
        () -> {
          backprop.train(job);
          backprop.train(job.split(0.2, 0));
        });
    rules.checkRepeatable("weights", 1, seed -> backprop.train(job.seed(seed)).model().layers());
  }

  /** Takes the options through JSON, as a model file does. A file is the host's to supply again. */
  private void options(PluginKind kind, Choice<?> choice, Record options) {
    Node.Mapping saved =
        Node.Mapping.of(
            Node.of(JSON.std.anyFrom(JSON.std.asString(OptionsWriter.of(choice))), Place.PROGRAM));
    for (Key key : Key.allOf(options.getClass())) {
      Object value = OptionsWriter.read(options, key);
      if ((value instanceof Optional<?> optional ? optional.orElse(null) : value)
          instanceof Source source) {
        saved = saved.with(key.name(), Node.of(source, Place.PROGRAM));
      }
    }
    Choice<?> again = OptionBinder.choose(registry, kind.type(), saved, "the saved options");
    require(
        OptionsWriter.of(again).equals(OptionsWriter.of(choice)),
        () ->
            "the options "
                + OptionsWriter.of(choice)
                + " came back as "
                + OptionsWriter.of(again)
                + "; an options record must keep the values that it is given");
    if (choice.plugin() instanceof TransferFunction first
        && again.plugin() instanceof TransferFunction second) {
      require(
          DoubleStream.of(-2.1, -0.37, 0.05, 1, 5.3)
              .allMatch(x -> Double.compare(first.apply(x), second.apply(x)) == 0),
          () -> "the same options made a different function, so its models could not be loaded");
    }
  }
}
