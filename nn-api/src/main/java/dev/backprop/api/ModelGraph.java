package dev.backprop.api;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A trained model as plain arithmetic, from raw columns to answers in the user's units. Scaling,
 * category codes, embeddings and ensembles are all among its steps. Immutable.
 *
 * @param steps each gives some numbers for a row, and reads only earlier ones, named by position
 * @param scores the step whose largest value among a target's classes picks that target's label;
 *     the earliest, in a tie
 * @param answers the step that gives each target's quantity, or the probabilities of its classes
 */
public record ModelGraph(
    List<Input> inputs, List<Target> targets, List<Step> steps, int scores, int answers) {
  public ModelGraph {
    inputs = List.copyOf(inputs);
    targets = List.copyOf(targets);
    steps = List.copyOf(steps);
  }

  /** Whether the targets are labels. */
  public boolean classifies() {
    return !targets.get(0).classes().isEmpty();
  }

  /**
   * A column that the model reads. A date counts as its days since the start of 1970, and a missing
   * number as NaN.
   *
   * @param codes for text, the number that stands for each usual spelling of each label. Any other
   *     text counts as NaN.
   */
  public record Input(Column column, Map<String, Integer> codes) {
    public Input {
      codes = Collections.unmodifiableMap(new TreeMap<>(codes));
    }
  }

  /** A column that the model predicts. A quantity has no classes. */
  public record Target(String name, List<String> classes) {
    public Target {
      classes = List.copyOf(classes);
    }
  }

  /**
   * One step.
   *
   * @param width how many numbers it gives
   * @param float32 whether they were float32 in training, and so need no more digits
   */
  public record Step(Work work, int width, boolean float32) {}

  /** What a step does. */
  public sealed interface Work {
    /** The steps that it reads. */
    List<Integer> sources();
  }

  /** The number of each input. This is the first step, and no other. */
  public record Inputs() implements Work {
    @Override
    public List<Integer> sources() {
      return List.of();
    }
  }

  /** Numbers that are the same for every row. They may be NaN. */
  public record Constants(List<Double> values) implements Work {
    @Override
    public List<Integer> sources() {
      return List.of();
    }
  }

  /** The source's values at some positions, which may repeat. */
  public record Gather(int source, List<Integer> positions) implements Work {
    @Override
    public List<Integer> sources() {
      return List.of(source);
    }
  }

  /** The sources' values, side by side. */
  public record Concatenate(List<Integer> sources) implements Work {}

  /**
   * A formula, for each position in turn. Each variable is the value there of the source that has
   * its place in {@code variables}; a source of one number gives that for every position.
   */
  public record Apply(Formula formula, List<String> variables, List<Integer> sources)
      implements Work {}

  /** One number: the source's values combined by {@link Operator#ADD} or {@link Operator#MAX}. */
  public record Reduce(int source, Operator operator) implements Work {
    @Override
    public List<Integer> sources() {
      return List.of(source);
    }
  }

  /** For each unit, Σ W·X − K. The weights are in [from][to] order. */
  public record Affine(int source, List<Double> weights, List<Double> thresholds) implements Work {
    @Override
    public List<Integer> sources() {
      return List.of(source);
    }
  }

  /** A call of a plugin's own Java code, such as "the activation 'softsign'". */
  public record Opaque(int source, String plugin) implements Work {
    @Override
    public List<Integer> sources() {
      return List.of(source);
    }

    /** What an exporter that cannot make the call throws. */
    public InputException refusal(Exporter format) {
      return new InputException(
          "the format "
              + format.name()
              + " cannot express "
              + plugin
              + ", which is Java code. Train with an activation that is a formula, and for signals"
              + " with signals.transform: []");
    }
  }
}
