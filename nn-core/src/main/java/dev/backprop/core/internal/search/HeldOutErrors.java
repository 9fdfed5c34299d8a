package dev.backprop.core.internal.search;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.evaluation.MetricTally;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.pipeline.NetworkBuilder;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.FittedNetwork;
import dev.backprop.core.internal.training.NetworkSpec;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.graph.Inference;
import dev.backprop.runtime.internal.graph.Runner;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.KernelPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The answers of some candidates on the rows that each was not trained on, and the error of any
 * average of them. The error is the monitored metric if there is one, and otherwise the training
 * loss. For the squared loss and for cross-entropy it is the RMS error of the scores.
 */
final class HeldOutErrors {
  private final NetworkSpec spec;
  private final KernelPath kernels;
  private final List<double[]> answers = new ArrayList<>();
  private final int rows;

  /** The first row of each fold, and then the end of the last. */
  private final List<Integer> starts = new ArrayList<>(List.of(0));

  private final int scores;
  private final int width;
  private final double[] truth;
  private final double[] weights;
  private @Nullable Inference loss;

  HeldOutErrors(PreparedData prepared, List<List<FittedNetwork>> candidates) {
    spec = candidates.get(0).get(0).spec;
    kernels = prepared.kernels();
    List<Blend> alone =
        candidates.stream()
            .map(fits -> new Blend(prepared, List.of(new Blend.Share(1, fits))))
            .toList();
    scores = spec.targets().baseline().size();
    width = scores * (1 + spec.extras().size());
    DoubleStream.Builder right = DoubleStream.builder();
    for (Blend candidate : alone) {
      DoubleStream.Builder own = DoubleStream.builder();
      for (HeldOut fold : candidate.heldOut()) {
        fold.eachRow((values, _, at, wanted) -> {
          Arrays.stream(values, at, at + width).forEach(own);
          if (answers.isEmpty()) {
            DoubleStream.of(wanted).forEach(right);
          }
        });
        if (answers.isEmpty()) {
          starts.add(starts.getLast() + fold.rows().size());
        }
      }
      answers.add(own.build().toArray());
    }
    truth = right.build().toArray();
    rows = truth.length / scores;
    weights =
        alone
            .get(0)
            .weights()
            .map(each -> DoubleStream.generate(each::nextDouble))
            .orElseGet(() -> DoubleStream.generate(() -> 1))
            .limit(rows)
            .toArray();
  }

  /**
   * The error of an average, and its RMS error, which settles a tie. A score counts as 1 minus
   * itself.
   */
  record Standing(double main, double rms) implements Comparable<Standing> {
    @Override
    public int compareTo(Standing other) {
      return Comparator.comparingDouble(Standing::main)
          .thenComparingDouble(Standing::rms)
          .compare(this, other);
    }
  }

  int rows() {
    return rows;
  }

  IntPredicate rowsOutside(int fold) {
    int first = starts.get(fold);
    int end = starts.get(fold + 1);
    return row -> row < first || row >= end;
  }

  /** On some of the rows, where each candidate counts a number of times. */
  Standing of(int[] counts, IntPredicate among) {
    int[] some = IntStream.range(0, rows).filter(among).toArray();
    double total = IntStream.of(counts).sum();
    double[] mean = new double[rows * width];
    for (int candidate = 0; candidate < counts.length; candidate++) {
      double[] own = answers.get(candidate);
      double share = counts[candidate] / total;
      for (int index = 0; share > 0 && index < mean.length; index++) {
        mean[index] += share * own[index];
      }
    }
    double rms = rms(mean, some);
    Optional<Choice<ErrorMetric>> monitor = spec.member().training().monitor();
    boolean squared =
        spec.criterion().ofEachOutput().filter(Settings.Learning::isUsual).isPresent();
    return new Standing(
        monitor.isPresent()
            ? measured(monitor.get().plugin(), mean, some)
            : squared ? rms : loss(mean, some),
        rms);
  }

  /** Several quantities count alike, whatever their units. */
  private double rms(double[] mean, int[] some) {
    double sum = 0;
    for (int score = 0; score < scores; score++) {
      double unit = spec.targets().groups().isEmpty() ? spec.targets().factor(score) : 1;
      for (int row : some) {
        double error = unit * (mean[row * width + score] - truth[row * scores + score]);
        sum += weights[row] * error * error;
      }
    }
    return Math.sqrt(sum / (some.length * scores));
  }

  private double measured(ErrorMetric metric, double[] mean, int[] some) {
    MetricTally tally = new MetricTally(metric, spec.targets().groups(), scores);
    IntStream.of(some).forEach(row -> tally.add(mean, row * width, truth, row * scores));
    return metric.higherIsBetter() ? 1 - tally.value() : tally.value();
  }

  /** The loss runs as a network of its own, whose inputs are the outputs and then the targets. */
  private double loss(double[] mean, int[] some) {
    TargetEncoding encoding = spec.targets();
    int outputs = spec.layout().outputs();
    int inputs = outputs + encoding.units();
    if (loss == null) {
      Value both = Primitive.Input.of(inputs);
      Settings.Member member = spec.member();
      Value each =
          NetworkBuilder.loss(member.training().loss(), () -> NetworkBuilder.head(member.network()))
              .apply(
                  Criterion.runs(both.slice(0, outputs), encoding.units()),
                  both.slice(outputs, inputs));
      Layout layout = new Layout(both, each.sum());
      loss =
          new Inference(
              new KernelContext(Precision.FLOAT64, kernels),
              layout,
              layout.store(Precision.FLOAT64, new double[0]));
    }
    double[] block = new double[Runner.BLOCK * inputs];
    double[] losses = new double[Runner.BLOCK];
    double sum = 0;
    for (int first = 0; first < some.length; first += Runner.BLOCK) {
      int count = Math.min(Runner.BLOCK, some.length - first);
      for (int row = 0; row < count; row++) {
        encoding.encodeScores(mean, some[first + row] * width, block, row * inputs, outputs);
        encoding.encodeScores(
            truth, some[first + row] * scores, block, row * inputs + outputs, encoding.units());
      }
      loss.run(block, losses, count);
      for (int row = 0; row < count; row++) {
        sum += weights[some[first + row]] * losses[row];
      }
    }
    return sum / some.length;
  }
}
