package dev.backprop.api;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
   * @param labels for text, its labels; the number of a cell is the position of its label, or NaN
   * @param markers words that stand for a missing value, besides the usual ones
   */
  public record Input(Column column, List<String> labels, List<String> markers) {
    public Input {
      labels = List.copyOf(labels);
      markers = List.copyOf(markers);
    }

    /** How the model itself matches text with these labels. */
    public LabelMatcher matcher() {
      return new LabelMatcher(labels, markers);
    }

    /** The number of each usual spelling of each label, for a format that can only look text up. */
    public Map<String, Integer> codes() {
      LabelMatcher matcher = matcher();
      Map<String, Integer> codes = new TreeMap<>();
      spellings().forEach(text -> codes.put(text, matcher.indexOf(text)));
      codes.values().removeIf(code -> code == LabelMatcher.UNKNOWN);
      return Collections.unmodifiableMap(codes);
    }

    /** The usual ways to write the labels and a missing value. Some may match no label. */
    public Stream<String> spellings() {
      return Stream.of(labels, markers, LabelMatcher.MISSING, List.of("NaN"))
          .flatMap(List::stream)
          .filter(text -> column.isText())
          .flatMap(label ->
              Stream.of(
                  label,
                  LabelMatcher.key(label),
                  LabelMatcher.isNumber(label)
                      ? new BigDecimal(label).stripTrailingZeros().toPlainString()
                      : label))
          .flatMap(Input::inEachCase)
          .flatMap(text ->
              text.isEmpty()
                  ? Stream.of(text)
                  : Stream.of(text, text + (text.matches("-?\\d+") ? ".0" : ".")))
          .distinct();
    }

    private static Stream<String> inEachCase(String text) {
      String lower = text.toLowerCase(Locale.ROOT);
      return Stream.concat(
          Stream.of(text, lower, text.toUpperCase(Locale.ROOT)),
          Stream.of("\\b\\p{Ll}", "^\\p{Ll}")
              .map(letters ->
                  Pattern.compile(letters)
                      .matcher(lower)
                      .replaceAll(letter -> letter.group().toUpperCase(Locale.ROOT))));
    }
  }

  /**
   * A column that the model predicts, or a head's further output such as {@code price_q0.9}. A
   * quantity has no classes.
   */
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

  /**
   * For each unit, Σ W·X − K. The weights are in [from][to] order. A convolution has a step for
   * each of its windows, all with equal lists, which a format need hold only once.
   */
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
