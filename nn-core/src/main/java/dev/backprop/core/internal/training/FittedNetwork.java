package dev.backprop.core.internal.training;

import dev.backprop.api.StopReason;
import dev.backprop.api.TrainingListener;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One network, trained on the rows that one fold does not hold out. */
public final class FittedNetwork {
  public final NetworkSpec spec;
  final int fold;
  final TrainingListener.Finish finish;
  final double[] parameters;
  final Cost cost;
  private final List<Stage> stages;

  /** The network after one of its epochs, and its validation error then. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Stage(int epoch, double error, double[] parameters) {}

  /**
   * What its epochs took.
   *
   * @param examples those that it met in this process
   * @param work roughly the multiply-adds, with those from before a checkpoint
   */
  record Cost(long examples, double work, double vectorShare) {}

  /** Those who follow a network as it trains. */
  public record Audience(List<TrainingListener> listeners, Optional<Inspector> inspector) {
    public static final Audience NONE = new Audience(List.of(), Optional.empty());
  }

  FittedNetwork(
      NetworkSpec spec,
      int fold,
      TrainingListener.Finish finish,
      double[] parameters,
      Cost cost,
      List<Stage> stages) {
    this.spec = spec;
    this.fold = fold;
    this.finish = finish;
    this.parameters = parameters;
    this.cost = cost;
    this.stages = stages;
  }

  /** A network that is still in training, as it stands. */
  public static FittedNetwork soFar(NetworkSpec spec, int epoch, double[] parameters) {
    return new FittedNetwork(
        spec,
        0,
        new TrainingListener.Finish(StopReason.CANCELLED, epoch, epoch),
        parameters,
        new Cost(0, 0, 0),
        List.of());
  }

  private FittedNetwork at(Stage stage) {
    return new FittedNetwork(
        spec,
        fold,
        new TrainingListener.Finish(finish.reason(), finish.epochs(), stage.epoch()),
        stage.parameters(),
        cost,
        List.of());
  }

  /** Gives each fold the stage that was best on the others, if they all kept the same stages. */
  static List<FittedNetwork> withEpochsChosenByEachOther(List<FittedNetwork> folds) {
    if (folds.size() < 2
        || folds.stream()
            .anyMatch(fit -> fit.stages.isEmpty() || fit.finish.reason() != StopReason.EPOCHS)) {
      return folds;
    }
    return folds.stream()
        .map(fit ->
            fit.at(
                fit.stages.get(
                    IntStream.range(0, fit.stages.size())
                        .boxed()
                        .min(
                            Comparator.comparingDouble(stage ->
                                folds.stream()
                                    .filter(other -> other.fold != fit.fold)
                                    .mapToDouble(other -> other.stages.get(stage).error())
                                    .sum()))
                        .orElseThrow())))
        .toList();
  }
}
