package dev.backprop.core.internal.compare;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.DivergenceException;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.run.Runs;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.core.internal.training.RunResult;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.util.Json;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Trains pipelines on several seeds. Each run takes one thread, and the runs share out all of them.
 */
public final class Trials {
  private static final int MAX_RUNS = 100_000;

  private final Runs runs;
  private final Resources resources;

  private final Optional<UnaryOperator<List<String>>> dispatcher;

  @Inject
  Trials(Runs runs, Resources resources) {
    this(runs, resources, Optional.empty());
  }

  private Trials(Runs runs, Resources resources, Optional<UnaryOperator<List<String>>> dispatcher) {
    this.runs = runs;
    this.resources = resources;
    this.dispatcher = dispatcher;
  }

  /** Trials that are each done by an {@link #answer} somewhere else. */
  public Trials through(UnaryOperator<List<String>> elsewhere) {
    return new Trials(runs, resources, Optional.of(elsewhere));
  }

  private record Request(String name, boolean fixedTest, long seed) {}

  public String answer(Map<String, Plan> plans, String json) {
    Request request = Json.read(json, Request.class);
    Plan plan = requireNonNull(plans.get(request.name()));
    Plan seeded = (request.fixedTest() ? plan.withFixedTest() : plan).withSeed(request.seed());
    return Json.write(trial(seeded, Thread.currentThread()::isInterrupted));
  }

  private List<List<Trial>> dispatched(
      Map<String, Plan> plans, long firstSeed, int seeds, Consumer<String> finished) {
    List<String> requests = new ArrayList<>();
    plans.forEach((name, plan) -> {
      for (int seed = 0; seed < seeds; seed++) {
        boolean fixed = plan.settings().split().seed().isPresent();
        requests.add(Json.write(new Request(name, fixed, firstSeed + seed)));
      }
    });
    List<Trial> trials =
        dispatcher.orElseThrow().apply(requests).stream()
            .map(answer -> Json.read(answer, Trial.class))
            .toList();
    plans.keySet().forEach(name -> Collections.nCopies(seeds, name).forEach(finished));
    return com.google.common.collect.Lists.partition(trials, seeds);
  }

  static void requireSize(int plans, int seeds) {
    if (plans == 0 || seeds < 1 || (long) seeds * plans > MAX_RUNS) {
      throw new InputException(
          "a comparison has from 1 to "
              + MAX_RUNS
              + " runs, not "
              + plans
              + " pipelines times "
              + seeds
              + " seeds");
    }
  }

  /** For each plan, its runs by seed. {@code finished} hears of each run, on any thread. */
  List<List<Trial>> run(
      Map<String, Plan> plans, long firstSeed, int seeds, Consumer<String> finished) {
    if (dispatcher.isPresent()) {
      return dispatched(plans, firstSeed, seeds, finished);
    }
    List<String> names = List.copyOf(plans.keySet());
    List<Plan> all = List.copyOf(plans.values());
    Trial[][] trials = new Trial[all.size()][seeds];
    AtomicInteger next = new AtomicInteger();
    AtomicBoolean failed = new AtomicBoolean();
    Thread caller = Thread.currentThread();
    BooleanSupplier stopped = () -> failed.get() || caller.isInterrupted();
    try (Workers workers = new Workers(resources.threads())) {
      // Taking the pipelines in turn spreads the JIT's warm-up, and any load, evenly over them.
      workers.run(
          all.size() * seeds,
          (task, worker) -> {
            int number = next.getAndIncrement();
            int plan = number % all.size();
            int seed = number / all.size();
            try {
              if (!stopped.getAsBoolean()) {
                trials[plan][seed] = trial(all.get(plan).withSeed(firstSeed + seed), stopped);
                finished.accept(names.get(plan));
              }
            } catch (RuntimeException | Error e) {
              if (!failed.getAndSet(true)) {
                throw e;
              }
            }
          });
    }
    if (caller.isInterrupted()) {
      throw new CancellationException("the comparison was interrupted");
    }
    return Stream.of(trials).map(List::of).toList();
  }

  private Trial trial(Plan plan, BooleanSupplier cancelled) {
    List<TrainingListener.Epoch> curve = new ArrayList<>();
    long seed = plan.settings().seed();
    try {
      RunResult result =
          runs.train(
              plan,
              new RunContext.Oversight(
                  List.of(curve::add), Optional.empty(), Optional.empty(), cancelled),
              1);
      boolean ordered =
          Boolean.TRUE.equals(
              ((Map<?, ?>) requireNonNull(result.pipeline().get("split"))).get("ordered"));
      return new Trial(
          seed,
          result.finish().reason(),
          result.effort().seconds(),
          result.parts(),
          curve,
          !ordered && plan.settings().test().isEmpty() && result.parts().size() > 1,
          result.pipeline());
    } catch (DivergenceException e) {
      return new Trial(seed, null, Double.NaN, Map.of(), curve, false, Map.of());
    }
  }
}
