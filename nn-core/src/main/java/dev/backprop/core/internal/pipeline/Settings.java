package dev.backprop.core.internal.pipeline;

import dev.backprop.api.Dataset;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Option;
import dev.backprop.api.Source;
import dev.backprop.api.Task;
import dev.backprop.api.Trainer;
import dev.backprop.api.TrainingListener;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.Transform;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Initialiser;
import dev.backprop.api.graph.NetworkLayer;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.runtime.internal.codegen.Precision;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every key of a pipeline. Validation, the JSON Schema and the reference all derive from here. */
public record Settings(
    @Option(help = "The rows to learn from: a file, or a dataset plugin") Choice<Dataset> data,
    @Option(help = "Rows to test on, in place of a test split") Optional<Choice<Dataset>> test,
    @Option(help = "A saved model to train further") Optional<Source> from,
    @Option(help = "The column or columns to predict") List<String> target,
    @Option(help = "Columns to leave out") List<String> ignore,
    @Option(help = "Columns to learn from, though they look like identifiers or row numbers")
        List<String> use,
    @Option(help = "Columns to treat as labels, whatever they look like") List<String> categories,
    @Option(help = "Values that stand for a missing one; [] also declares that none is hidden")
        Optional<List<String>> missing,
    @Option(help = "Numbers or words that look like markers of a missing value, but are real")
        List<String> notMissing,
    @Option(help = "How much each row counts in training") Optional<Weights> weights,
    @Option(help = "Whether the targets are quantities or labels") Optional<Task> task,
    @Option(help = "Reads the rows as a time series: true, or its settings")
        Optional<Series> series,
    @Option(help = "Reads the rows as signals: true, or their settings") Optional<Signals> signals,
    @Option(help = "The rows held out of training") Holdout split,
    @Option(help = "Whether numeric inputs and targets are scaled", defaultValue = "true")
        boolean scale,
    @Option(help = "How hard to search when no network, trainer or stop is stated")
        Optional<Effort> effort,
    @Option(help = "Networks to average, in place of network and training") List<Member> blend,
    @Option(help = "The layers") Network network,
    @Option(help = "How the network learns") Learning training,
    @Option(help = "The metrics to report") List<Choice<ErrorMetric>> metrics,
    @Option(help = "Plugins that watch the run") List<Choice<TrainingListener>> listeners,
    @Option(help = "Jars, folders or .java files to load plugins from") List<Path> plugins,
    @Option(help = "The format of the weights and their arithmetic", defaultValue = "float32")
        Precision precision,
    @Option(
            help = "Decides the split, the initial weights and the order of examples",
            defaultValue = "1")
        long seed) {

  /** The most hidden layers that a network may have. */
  public static final int MAX_LAYERS = 50;

  /** The most networks that a blend may list. */
  public static final int MAX_MEMBERS = 50;

  public Settings {
    if (blend.size() > MAX_MEMBERS) {
      throw new InputException(
          "blend lists " + blend.size() + " networks; the limit is " + MAX_MEMBERS);
    }
  }

  Settings with(Holdout otherSplit, List<Choice<ErrorMetric>> otherMetrics, long otherSeed) {
    return new Settings(
        data,
        test,
        from,
        target,
        ignore,
        use,
        categories,
        missing,
        notMissing,
        weights,
        task,
        series,
        signals,
        otherSplit,
        scale,
        effort,
        blend,
        network,
        training,
        otherMetrics,
        listeners,
        plugins,
        precision,
        otherSeed);
  }

  /** The networks that are stated, or the default one. */
  public List<Member> members() {
    return blend.isEmpty() ? List.of(new Member(1, 0, network, training)) : blend;
  }

  public enum Effort {
    QUICK,
    NORMAL,
    THOROUGH
  }

  public record Member(
      @Option(
              help = "Its share of the answer, relative to the others'",
              defaultValue = "1",
              above = 0)
          double weight,
      @Option(
              help = "Makes its random choices differ from those of a like network",
              defaultValue = "0")
          int seed,
      @Option(help = "The layers") Network network,
      @Option(help = "How the network learns") Learning training) {}

  /** What a series goes through before networks see it. */
  public enum Warp {
    NONE,
    SQRT,
    LOG
  }

  public record Series(
      @Option(help = "The column or two that hold the time; [] for none. Found if not given")
          Optional<List<String>> time,
      @Option(help = "Outside inputs, whose future values a forecast is given") List<String> inputs,
      @Option(help = "How many past rows the networks see", min = 1, max = 10_000)
          Optional<Integer> window,
      @Option(help = "The steps from one of those rows to the next", min = 1, max = 10_000)
          Optional<Integer> delay,
      @Option(help = "A function of the targets to work on, for swings that grow with the level")
          Optional<Warp> warp,
      @Option(help = "The closed-loop steps that settings are chosen on", min = 1, max = 10_000)
          Optional<Integer> horizon,
      @Option(help = "Whether the model is trained again, on the validation rows too")
          Optional<Boolean> refit) {}

  public record Signals(
      @Option(help = "The transforms that each signal goes through, in order")
          Optional<List<Choice<Transform>>> transform,
      @Option(
              help = "For rows that each hold one sample, how many make a signal",
              min = 2,
              max = 50_000)
          Optional<Integer> window,
      @Option(
              help = "The rows from one window's start to the next; by default, half a window",
              min = 1)
          Optional<Integer> hop,
      @Option(help = "The column that says which recording a row is from")
          Optional<String> recording) {
    public Signals {
      if (hop.isPresent() && window.isEmpty()) {
        throw new InputException("hop belongs to windows; give window too");
      }
    }
  }

  public record Weights(
      @Option(help = "A column that holds each row's weight") Optional<String> column,
      @Option(help = "The weights of classes, by label; the others have 1", min = 0)
          Map<String, Double> classes,
      @Option(help = "Whether rare classes count as much as common ones", defaultValue = "false")
          boolean balance) {}

  /** How numeric inputs are scaled. */
  public enum Scaling {
    STANDARD,
    ROBUST
  }

  public record Waves(
      @Option(
              help = "The learnt waves that each numeric input feeds",
              defaultValue = "4",
              min = 0,
              max = 64)
          int waves,
      @Option(
              help =
                  "Their typical frequency at the start, in cycles for each unit of the scaled"
                      + " input",
              defaultValue = "0.3",
              above = 0)
          double frequency) {}

  public record Holdout(
      @Option(help = "The fraction of rows that chooses the best weights", min = 0, below = 1)
          Optional<Double> validation,
      @Option(help = "The fraction of rows kept for the final test", min = 0, below = 1)
          Optional<Double> test,
      @Option(help = "Whether the last rows are held out, in place of random ones")
          Optional<Boolean> ordered,
      @Option(
              help = "Cross-validates in this many folds, and averages their networks",
              min = 2,
              max = 100)
          Optional<Integer> folds,
      @Option(help = "A column whose rows with one value stay together") Optional<String> group,
      @Option(help = "Decides the test rows; by default, the pipeline's seed")
          Optional<Long> seed) {
    public Holdout {
      if (folds.isPresent() && validation.isPresent()) {
        throw new InputException(
            "folds and validation both give the validation rows; give one of them");
      }
      if (validation.orElse(0.0) + test.orElse(0.0) >= 1) {
        throw new InputException(
            "validation and test leave no rows to train on; they must add up to less than 1");
      }
    }
  }

  public record Network(
      @Option(
              help = "The units in each hidden layer",
              defaultValue = "[64, 64]",
              min = 1,
              max = 100_000)
          List<Integer> hidden,
      @Option(
              help = "The hidden layers' transfer function, or one for each layer",
              defaultValue = "swish")
          List<Choice<TransferFunction>> activation,
      @Option(help = "The layers before the head, in place of hidden and activation")
          Optional<List<Choice<NetworkLayer>>> layers,
      @Option(help = "The output layer's transfer function, or softmax")
          Optional<Choice<TransferFunction>> output,
      @Option(help = "What the network ends in, with its loss, in place of output")
          Optional<Choice<Head>> head,
      @Option(help = "Draws the first weights of the dense layers")
          Optional<Choice<Initialiser>> initialiser,
      @Option(help = "The initial weights, as [layer][from][to]") List<List<List<Double>>> weights,
      @Option(help = "The initial thresholds, as [layer][unit]") List<List<Double>> thresholds,
      @Option(
              help = "By mean and deviation; or by median and quartiles, with far values clipped",
              defaultValue = "standard")
          Scaling scaling,
      @Option(help = "Gives each input a learnt scale, and learnt waves") Optional<Waves> embedding,
      @Option(
              help = "The share of hidden outputs that each example loses in training",
              defaultValue = "0",
              min = 0,
              below = 1)
          double dropout)
      implements OptionsWriter.Conditional {
    public Network {
      if (layers.map(List::size).orElse(0) > MAX_LAYERS) {
        throw new InputException(
            "layers lists " + layers.get().size() + "; the limit is " + MAX_LAYERS);
      }
      if (head.isPresent() && output.isPresent()) {
        throw new InputException("head and output both end the network; give one of them");
      }
      if (hidden.size() > MAX_LAYERS) {
        throw new InputException(
            "hidden has " + hidden.size() + " layers; the limit is " + MAX_LAYERS);
      }

      if (activation.size() != 1 && activation.size() != hidden.size()) {
        throw new InputException(
            "activation lists "
                + activation.size()
                + " functions, but hidden has "
                + hidden.size()
                + " layers; give one function, or one for each hidden layer");
      }
      for (Choice<TransferFunction> choice : activation) {
        if (choice.plugin() instanceof Head) {
          throw new InputException(
              choice.name()
                  + " is for the output layer; give it as output, and another function as"
                  + " activation");
        }
      }
    }

    @Override
    public Set<String> unusedKeys() {
      return layers.isPresent() ? Set.of("hidden", "activation") : Set.of();
    }

    public Network withOutput(Choice<TransferFunction> function) {
      return new Network(
          hidden,
          activation,
          layers,
          Optional.of(function),
          head,
          initialiser,
          weights,
          thresholds,
          scaling,
          embedding,
          dropout);
    }

    /** Every plugin that it chooses. */
    public List<Choice<?>> choices() {
      List<Choice<?>> choices = new ArrayList<>(activation);
      layers.ifPresent(choices::addAll);
      Stream.of(output, head, initialiser).forEach(choice -> choice.ifPresent(choices::add));
      return choices.stream().flatMap(choice -> choice.withParts().stream()).toList();
    }

    public Choice<TransferFunction> activationOf(int layer) {
      return activation.get(activation.size() == 1 ? 0 : layer);
    }
  }

  /** Which epoch's weights the model gets. */
  public enum Keep {
    BEST,
    LAST
  }

  public record Learning(
      @Option(
              help = "The trainer",
              defaultValue = "{type: adam, learning-rate: 0.01, weight-decay: 0.02, beta2: 0.95}")
          Choice<Trainer> trainer,
      @Option(help = "The metric to minimise") Optional<Choice<Loss>> loss,
      @Option(help = "The metric that decides patience, the kept epoch and the ensemble")
          Optional<Choice<ErrorMetric>> monitor,
      @Option(help = "When to stop; these rules replace the default ones") Optional<Stop> stop,
      @Option(help = "Whether each epoch takes the examples in a new order", defaultValue = "true")
          boolean shuffle,
      @Option(help = "Which epoch's weights the model gets", defaultValue = "best") Keep keep,
      @Option(
              help = "Judges and keeps a running mean of the weights over about this many epochs",
              defaultValue = "1",
              min = 1)
          double average) {
    /**
     * What it says that it cares about: a monitored metric, and then a loss that is not a usual
     * one.
     */
    public Stream<Choice<ErrorMetric>> criteria() {
      return Stream.concat(
          monitor.stream(),
          loss
              .filter(stated -> !isUsual(stated.plugin()))
              .map(stated ->
                  new Choice<ErrorMetric>(
                      stated.plugin(),
                      stated.name(),
                      stated.options(),
                      stated.label(),
                      stated.parts()))
              .stream());
    }

    /** Whether a loss asks for what the default metrics measure: means, or probabilities. */
    public static boolean isUsual(Loss loss) {
      return loss.isLogLikelihood() || loss.name().equals("squared");
    }

    public Learning with(Optional<Choice<Loss>> otherLoss, Stop rules) {
      return new Learning(trainer, otherLoss, monitor, Optional.of(rules), shuffle, keep, average);
    }
  }

  public record Stop(
      @Option(help = "Stop after this many epochs", min = 0) Optional<Integer> epochs,
      @Option(help = "Stop when the RMS error on the training rows is below this", min = 0)
          Optional<Double> error,
      @Option(help = "Stop after this many epochs without a better validation error", min = 1)
          Optional<Integer> patience,
      @Option(
              help = "Stop when the training loss falls by less than this fraction in a window",
              min = 0,
              below = 1)
          Optional<Double> convergence,
      @Option(help = "The epochs in a window of the convergence rule", min = 1)
          Optional<Integer> window) {
    public Stop {
      if (epochs.isEmpty() && error.isEmpty() && patience.isEmpty() && convergence.isEmpty()) {
        throw new InputException("no rule is given; give epochs, error, patience or convergence");
      }
      if (window.isPresent() && convergence.isEmpty()) {
        throw new InputException("window belongs to the convergence rule; give convergence too");
      }
    }
  }
}
