package dev.backprop.core.internal.search;

import dev.backprop.core.Candidate;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.FittedNetwork;
import dev.backprop.core.internal.training.PreparedData;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Chooses the weights of candidates on their {@link HeldOutErrors}, by adding again and again the
 * one that helps the average most (Caruana et al., 2004).
 */
public final class EnsembleSelection {
  private static final int ROUNDS = 12;

  /**
   * Up to this many rows, each fold is answered by a blend that was chosen on the other folds. With
   * more, a choice among so few candidates cannot fit their noise, and repeating it only takes
   * time.
   */
  private static final int FEW_ROWS = 5_000;

  private final PreparedData prepared;
  private final List<List<FittedNetwork>> candidates;
  private final HeldOutErrors errors;
  private final int[] counts;
  private final double[] alone;

  EnsembleSelection(PreparedData prepared, List<List<FittedNetwork>> candidates) {
    this.prepared = prepared;
    this.candidates = candidates;
    errors = new HeldOutErrors(prepared, candidates);
    alone =
        withOneMore(new int[candidates.size()], _ -> true).stream()
            .mapToDouble(HeldOutErrors.Standing::main)
            .toArray();
    counts = chosenOn(_ -> true);
  }

  /** How many times each candidate is added. */
  private int[] chosenOn(IntPredicate rows) {
    int[] chosen = new int[candidates.size()];
    for (int round = 0; round < ROUNDS; round++) {
      List<HeldOutErrors.Standing> tried = withOneMore(chosen, rows);
      chosen[tried.indexOf(Collections.min(tried))]++;
    }
    return chosen;
  }

  /** The error after adding each candidate once more. */
  private List<HeldOutErrors.Standing> withOneMore(int[] chosen, IntPredicate rows) {
    return IntStream.range(0, chosen.length)
        .mapToObj(added -> {
          int[] more = chosen.clone();
          more[added]++;
          return errors.of(more, rows);
        })
        .toList();
  }

  Blend blend() {
    return blendOf(counts);
  }

  /** Each fold's rows, with a blend that they did not help to choose if that could matter. */
  List<HeldOut> validation() {
    Blend blend = blend();
    return blend.folds() == 1 || errors.rows() > FEW_ROWS
        ? blend.heldOut()
        : IntStream.range(0, blend.folds())
            .mapToObj(fold -> blendOf(chosenOn(errors.rowsOutside(fold))).heldOut(fold))
            .toList();
  }

  /** The candidates that earn a weight, heaviest first. */
  private Blend blendOf(int[] chosen) {
    return new Blend(
        prepared,
        IntStream.range(0, chosen.length)
            .filter(index -> chosen[index] > 0)
            .mapToObj(index -> new Blend.Share(chosen[index], candidates.get(index)))
            .sorted(Comparator.comparingDouble(Blend.Share::weight).reversed())
            .toList());
  }

  /** The error of the blend, on the rows that chose it. */
  double error() {
    return errors.of(counts, _ -> true).main();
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
