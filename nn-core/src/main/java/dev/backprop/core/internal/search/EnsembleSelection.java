package dev.backprop.core.internal.search;

import dev.backprop.core.Candidate;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.FittedNetwork;
import dev.backprop.core.internal.training.PreparedData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Chooses the weights of candidates on their {@link HeldOutErrors}, by adding again and again the
 * one that helps the average most (Caruana et al., 2004).
 */
public final class EnsembleSelection {
  private static final int ROUNDS = 12;

  private final PreparedData prepared;
  private final List<List<FittedNetwork>> candidates;
  private final int[] counts;
  private final double[] alone;
  private double error;

  EnsembleSelection(PreparedData prepared, List<List<FittedNetwork>> candidates) {
    this.prepared = prepared;
    this.candidates = candidates;
    counts = new int[candidates.size()];
    alone = new double[counts.length];
    HeldOutErrors errors = new HeldOutErrors(prepared, candidates);
    for (int round = 0; round < ROUNDS; round++) {
      List<HeldOutErrors.Standing> tried = new ArrayList<>();
      for (int added = 0; added < counts.length; added++) {
        counts[added]++;
        tried.add(errors.of(counts));
        counts[added]--;
      }
      if (round == 0) {
        Arrays.setAll(alone, index -> tried.get(index).main());
      }
      HeldOutErrors.Standing least = Collections.min(tried);
      counts[tried.indexOf(least)]++;
      error = least.main();
    }
  }

  /** The candidates that earn a weight, heaviest first. */
  Blend blend() {
    return new Blend(
        prepared,
        IntStream.range(0, counts.length)
            .filter(index -> counts[index] > 0)
            .mapToObj(index -> new Blend.Share(counts[index], candidates.get(index)))
            .sorted(Comparator.comparingDouble(Blend.Share::weight).reversed())
            .toList());
  }

  /** The error of that blend. */
  double error() {
    return error;
  }

  /** Candidates that are given with their errors, of which one takes all the weight. */
  public static List<Candidate> withOneWinner(List<Candidate> candidates, String winner) {
    double least = candidates.stream().mapToDouble(Candidate::relativeError).min().orElseThrow();
    return candidates.stream()
        .map(each ->
            new Candidate(
                each.description(),
                relative(each.relativeError(), least),
                each.description().equals(winner) ? 1 : 0))
        .toList();
  }

  /** A log-likelihood may lie below 0. */
  private static double relative(double error, double least) {
    return Double.compare(error, least) == 0 ? 1 : 1 + (error - least) / Math.abs(least);
  }

  List<Candidate> report() {
    double least = DoubleStream.of(alone).sorted().findFirst().orElseThrow();
    return IntStream.range(0, counts.length)
        .mapToObj(index ->
            new Candidate(
                candidates.get(index).get(0).spec.describe(),
                relative(alone[index], least),
                (double) counts[index] / ROUNDS))
        .toList();
  }
}
