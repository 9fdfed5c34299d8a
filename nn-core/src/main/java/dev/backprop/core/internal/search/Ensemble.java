package dev.backprop.core.internal.search;

import dev.backprop.core.Candidate;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import java.util.List;
import java.util.function.Supplier;

/**
 * Trains candidates on some prepared data, and blends those that help on held-out rows. Without
 * candidates it trains the networks that the pipeline states.
 *
 * @param error see {@link HeldOutErrors}; 0 if nothing was chosen
 * @param report each candidate's error and weight
 * @param validation each fold's rows, with the networks that answer them for the reported figure
 */
public record Ensemble(
    Blend blend, double error, List<Candidate> report, Supplier<List<HeldOut>> validation) {
  public static Ensemble stated(RunContext context, PreparedData prepared) {
    Blend blend =
        Blend.of(prepared, context.fit(prepared, context.plan.settings().members(), false));
    return new Ensemble(blend, 0, List.of(), blend::heldOut);
  }

  public static Ensemble among(
      List<NetworkCandidate> candidates, RunContext context, PreparedData prepared) {
    EnsembleSelection selection =
        new EnsembleSelection(
            prepared,
            context.fit(
                prepared,
                candidates.stream().map(each -> each.within(context.plan)).toList(),
                true));
    return new Ensemble(
        selection.blend(), selection.error(), selection.report(), selection::validation);
  }
}
