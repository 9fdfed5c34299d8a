package dev.backprop.core.internal.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Tries whole models and ranks them: signals after different transforms, or different windows of a
 * series. The earliest wins a tie. Networks that see the same inputs are blended into an {@link
 * Ensemble} first.
 */
public final class Search<T> {
  /**
   * A model and how it fared.
   *
   * @param error lower is better
   * @param handicap added to the error, for what one should believe before seeing any row
   */
  public record Entry<T>(T model, double error, double handicap) {
    public double rank() {
      return error + handicap;
    }
  }

  private final List<Entry<T>> entries = new ArrayList<>();

  private final BooleanSupplier cancelled;

  public Search(BooleanSupplier cancelled) {
    this.cancelled = cancelled;
  }

  /**
   * Trains a candidate. The first one always counts, so that a cancelled run has a model. A later
   * one that is cut short does not, as its error would not be its own.
   */
  public <R> Optional<R> attempt(Supplier<R> training) {
    if (entries.isEmpty()) {
      return Optional.of(training.get());
    }
    try {
      return cancelled.getAsBoolean()
          ? Optional.empty()
          : Optional.of(training.get()).filter(_ -> !cancelled.getAsBoolean());
    } catch (CancellationException e) {
      return Optional.empty();
    }
  }

  public Entry<T> add(T model, double error, double handicap) {
    entries.add(new Entry<>(model, error, handicap));
    return entries.getLast();
  }

  /** For models that hold too much memory to keep them all. */
  public void forgetLosers() {
    entries.sort(Comparator.comparingDouble(Entry::rank));
    entries.subList(1, entries.size()).clear();
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  public Stream<Entry<T>> entries() {
    return entries.stream();
  }

  /** The best first. */
  public Stream<T> ranked() {
    return entries().sorted(Comparator.comparingDouble(Entry::rank)).map(Entry::model);
  }

  public T best() {
    return best(_ -> true);
  }

  public T best(Predicate<T> among) {
    return ranked().filter(among).findFirst().orElseThrow();
  }
}
