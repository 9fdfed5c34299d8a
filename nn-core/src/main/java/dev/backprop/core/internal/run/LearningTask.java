package dev.backprop.core.internal.run;

import dev.backprop.core.internal.search.Search;
import dev.backprop.core.internal.training.Outcome;
import java.util.Optional;

/** One kind of data: it turns its rows into examples, and measures what was learnt from them. */
interface LearningTask {
  /** Trains the networks that the pipeline states. */
  Outcome stated();

  /** What a search may try; empty without validation rows to choose on. */
  Optional<Choices<?>> choices();

  /** The models that a task offers to a search. */
  interface Choices<M> {
    /** Which are offered next may depend on how the earlier ones fared. */
    void offerTo(Search<M> search);

    /** Makes the final model from the best of them. */
    Outcome conclude(Search<M> search);
  }
}
