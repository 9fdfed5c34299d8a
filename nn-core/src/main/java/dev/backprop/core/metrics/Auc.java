package dev.backprop.core.metrics;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.Task;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The area under the ROC curve: how often a row of a class gets a higher probability of it than a
 * row of another class does, with a tie counting half. Beyond two classes it is the mean over them.
 */
public final class Auc implements ErrorMetric {
  @Override
  public String name() {
    return "auc";
  }

  @Override
  public String description() {
    return "Area under the ROC curve; for several classes, the mean of each against the rest";
  }

  @Override
  public boolean higherIsBetter() {
    return true;
  }

  @Override
  public boolean appliesTo(Task task) {
    return task == Task.CLASSIFICATION;
  }

  @Override
  public Tally tally() {

    Map<Integer, List<Ranking>> rankings = new TreeMap<>();
    return new Tally() {
      @Override
      public void add(double[] outputs, double[] targets) {
        add(0, outputs, targets);
      }

      @Override
      public void add(int column, double[] outputs, double[] targets) {
        int first = outputs.length == 2 ? 1 : 0;
        List<Ranking> own =
            rankings.computeIfAbsent(
                column, _ -> Stream.generate(Ranking::new).limit(outputs.length - first).toList());
        for (int label = first; label < outputs.length; label++) {
          (targets[label] > 0.5 ? own.get(label - first).members : own.get(label - first).others)
              .add(outputs[label]);
        }
      }

      @Override
      public double value() {
        return rankings.values().stream()
            .flatMap(List::stream)
            .mapToDouble(Ranking::area)
            .filter(Double::isFinite)
            .average()
            .orElse(Double.NaN);
      }
    };
  }

  /** The probabilities of one class. */
  private static final class Ranking {
    final Scores members = new Scores();
    final Scores others = new Scores();

    /** NaN if either side has no rows. */
    double area() {
      double[] high = members.sorted();
      double[] low = others.sorted();
      double pairs = 0;
      int below = 0;
      int notAbove = 0;
      for (double score : high) {
        while (below < low.length && low[below] < score) {
          below++;
        }
        while (notAbove < low.length && low[notAbove] <= score) {
          notAbove++;
        }
        pairs += (below + (double) notAbove) / 2;
      }
      return pairs / high.length / low.length;
    }
  }

  private static final class Scores {
    private double[] values = new double[16];
    private int count;

    void add(double value) {
      values = count < values.length ? values : Arrays.copyOf(values, 2 * count);
      values[count++] = value;
    }

    double[] sorted() {
      return Arrays.stream(values, 0, count).sorted().toArray();
    }
  }
}
