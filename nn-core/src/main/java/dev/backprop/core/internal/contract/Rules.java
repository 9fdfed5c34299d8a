package dev.backprop.core.internal.contract;

import dev.backprop.api.InputException;
import dev.backprop.core.ContractResult;
import dev.backprop.core.PluginException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs rules and collects their results. A rule is breached by throwing. */
final class Rules {
  private static final int THREADS = 8;

  /** What a rule throws to describe a breach in its own words. */
  private static final class Breach extends RuntimeException {
    Breach(String message) {
      super(message);
    }
  }

  private final List<ContractResult> results = new ArrayList<>();

  void check(String rule, Runnable test) {
    String breach = null;
    try {
      test.run();
    } catch (Breach | InputException | PluginException e) {
      breach = e.getMessage();
    } catch (RuntimeException | LinkageError | StackOverflowError | AssertionError e) {
      breach = new PluginException("it", e).getMessage();
    }
    results.add(new ContractResult(rule, Optional.ofNullable(breach)));
  }

  static void require(boolean kept, Supplier<String> breach) {
    if (!kept) {
      throw new Breach(breach.get());
    }
  }

  static void requireNone(Optional<String> fault) {
    require(fault.isEmpty(), fault::orElseThrow);
  }

  /**
   * Checks that a job gives the same result again, and when several threads do such jobs at once.
   *
   * @param job takes a number that varies its input, so that threads which mix their work up show
   *     it
   * @param rounds how often each thread repeats its job
   */
  void checkRepeatable(String result, int rounds, IntFunction<Object> job) {
    check(
        "is repeatable",
        () -> {
          Object first = job.apply(0);
          Object other = job.apply(1);
          require(
              Objects.deepEquals(first, job.apply(0)) && Objects.deepEquals(other, job.apply(1)),
              () ->
                  "the same input gave different "
                      + result
                      + " the second time; keep no state between calls, and seed any random"
                      + " numbers");
        });
    check(
        "is thread-safe",
        () -> {
          List<Object> alone = IntStream.range(0, THREADS).mapToObj(job).toList();
          java.util.concurrent.Phaser start = new java.util.concurrent.Phaser(THREADS);
          List<CompletableFuture<Boolean>> together =
              IntStream.range(0, THREADS)
                  .mapToObj(number ->
                      CompletableFuture.supplyAsync(
                          () -> {
                            start.arriveAndAwaitAdvance();
                            return IntStream.range(0, rounds)
                                .allMatch(round ->
                                    Objects.deepEquals(job.apply(number), alone.get(number)));
                          },
                          task -> new Thread(task, "backprop-contract").start()))
                  .toList();
          List<String> outcomes =
              together.stream()
                  .map(each ->
                      each.handle((same, thrown) ->
                              thrown != null
                                  ? "threw " + thrown.getCause()
                                  : same ? "" : "gave different " + result)
                          .join())
                  .toList();
          requireNone(
              outcomes.stream()
                  .filter(outcome -> !outcome.isEmpty())
                  .findFirst()
                  .map(outcome ->
                      "with "
                          + THREADS
                          + " threads at once it "
                          + outcome
                          + "; keep working values in locals, not in fields"));
        });
  }

  List<ContractResult> results() {
    return List.copyOf(results);
  }
}
