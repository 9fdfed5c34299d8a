package dev.backprop.core.internal.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Ranks whole models that see the data in different ways, and so cannot be blended: signals after
 * different transforms, or different windows of a series. The earliest wins a tie.
 */
public final class Ranking<T> {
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

  public T best(Predicate<T> among) {
    return ranked().filter(among).findFirst().orElseThrow();
  }
}
