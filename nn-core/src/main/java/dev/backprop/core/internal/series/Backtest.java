package dev.backprop.core.internal.series;

import dev.backprop.core.ForecastSkill;
import dev.backprop.runtime.internal.series.ClosedLoop;
import dev.backprop.runtime.internal.series.ForecastBounds;
import dev.backprop.runtime.internal.series.Sequence;
import dev.backprop.runtime.internal.series.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The errors of closed-loop forecasts from many starts among some held-out rows, by step. */
public final class Backtest {
  private static final int MAX_STARTS = 256;

  /** The first steps, at which errors are kept to learn the shape of their distribution. */
  private static final int CALIBRATED_STEPS = 20;

  private final Sequence series;
  private final List<ForecastBounds> extents;
  private final int from;
  private final int to;
  private final int steps;
  private final int[] starts;

  /** What errors are divided by before they are squared, so that none overflows. */
  private final double scale;

  private final double[][] squares;
  private final int[][] counts;
  private final List<List<DoubleStream.Builder>> early;

  /** Forecasts the rows from {@code from} up to {@code to}, for at most half as many steps. */
  public Backtest(ClosedLoop loop, Sequence series, int from, int to, int mostSteps) {
    this.series = series;
    this.extents = loop.extents();
    scale =
        Math.scalb(
            1.0,
            Math.getExponent(
                extents.stream().mapToDouble(ForecastBounds::deviation).max().orElseThrow()));
    this.from = from;
    this.to = to;
    int count = Math.min(MAX_STARTS, to - from);
    starts =
        IntStream.range(0, count)
            .map(start -> from + (int) ((long) start * (to - from) / count))
            .toArray();
    steps = Math.max(1, Math.min(mostSteps, (to - from) / 2));
    squares = new double[steps][extents.size()];
    counts = new int[steps][extents.size()];
    early =
        Stream.generate(() -> Stream.generate(DoubleStream::builder).limit(extents.size()).toList())
            .limit(Math.min(steps, CALIBRATED_STEPS))
            .toList();
    loop.run(
        series,
        starts,
        steps,
        (start, step, column, value) -> {
          double error = value - truth(start, step, column);
          if (!Double.isNaN(error)) {
            squares[step - 1][column] += error / scale * (error / scale);
            counts[step - 1][column]++;
            if (step <= early.size()) {
              early.get(step - 1).get(column).add(Math.abs(error));
            }
          }
        });
  }

  private double truth(int start, int step, int column) {
    return start + step <= to ? series.observed(start + step - 1, column) : Double.NaN;
  }

  /**
   * What a search minimises: the mean logarithm of the error by step. Step k counts 1/k, so each
   * doubling of the horizon counts alike.
   */
  public double score() {
    double sum = 0;
    double weights = 0;
    for (int step = 1; step <= steps; step++) {
      double error = pooled(squares[step - 1], counts[step - 1], true);
      if (!Double.isNaN(error)) {
        sum += StrictMath.log(error + 1e-17) / step;
        weights += 1.0 / step;
      }
    }
    return sum / weights;
  }

  /** The error of the first step, in standard deviations. */
  public double firstError() {
    return pooled(squares[0], counts[0], true);
  }

  /** About how far the logarithm of an error could differ by chance alone. */
  public double chance() {
    return 1 / Math.sqrt(to - from);
  }

  private double pooled(double[] sums, int[] count, boolean standardised) {
    double total = 0;
    for (int column = 0; column < sums.length; column++) {
      double unit = standardised ? extents.get(column).deviation() / scale : 1;
      total += sums[column] / unit / unit;
    }
    return Math.sqrt(total / IntStream.of(count).sum()) * (standardised ? 1 : scale);
  }

  /** For each target, its RMS error by step, never falling. */
  public List<List<Double>> spreads() {
    List<List<Double>> spreads = new ArrayList<>();
    for (int column = 0; column < extents.size(); column++) {
      List<Double> own = new ArrayList<>();
      double most = Math.ulp(extents.get(column).deviation());
      for (int step = 0; step < steps; step++) {
        most =
            counts[step][column] == 0
                ? most
                : Math.max(most, scale * Math.sqrt(squares[step][column] / counts[step][column]));
        own.add(most);
      }
      spreads.add(List.copyOf(own));
    }
    return spreads;
  }

  /** The errors of the first steps as multiples of their spreads, in order. For one call only. */
  public double[] multiples() {
    List<List<Double>> spreads = spreads();
    return IntStream.range(0, early.size() * extents.size())
        .mapToObj(index -> {
          double spread = spreads.get(index % extents.size()).get(index / extents.size());
          return early
              .get(index / extents.size())
              .get(index % extents.size())
              .build()
              .map(error -> error / spread);
        })
        .flatMapToDouble(errors -> errors)
        .sorted()
        .toArray();
  }

  /** The errors beside those of the baselines. */
  public ForecastSkill skill(String part, OptionalInt season) {
    List<ForecastSkill.Step> all = new ArrayList<>();
    int useful = 0;
    for (int step = 1; step <= steps; step++) {
      int ahead = step;
      Window.Cell repeated = (start, column) -> series.filled(start - 1, column);
      Window.Cell mean = (start, column) -> extents.get(column).mean();
      Window.Cell seasonal =
          (start, column) ->
              season.isEmpty()
                  ? Double.NaN
                  : series.filled(
                      start - season.getAsInt() + (ahead - 1) % season.getAsInt(), column);
      double best =
          Stream.of(repeated, mean, seasonal)
              .mapToDouble(guess -> error(guess, ahead, true))
              .filter(error -> !Double.isNaN(error))
              .min()
              .orElse(0);
      useful +=
          useful == step - 1
                  && pooled(squares[step - 1], counts[step - 1], true)
                      < (1 - Math.max(0.05, chance())) * best
              ? 1
              : 0;
      all.add(
          new ForecastSkill.Step(
              step,
              pooled(squares[step - 1], counts[step - 1], false),
              error(repeated, step, false),
              error(seasonal, step, false),
              error(mean, step, false)));
    }
    return new ForecastSkill(part, season, useful, all);
  }

  private double error(Window.Cell guess, int step, boolean standardised) {
    double[] sums = new double[extents.size()];
    int[] count = new int[extents.size()];
    for (int start : starts) {
      for (int column = 0; column < sums.length; column++) {
        double error = guess.at(start, column) - truth(start, step, column);
        sums[column] += Double.isNaN(error) ? 0 : error / scale * (error / scale);
        count[column] += Double.isNaN(error) ? 0 : 1;
      }
    }
    return pooled(sums, count, standardised);
  }
}
