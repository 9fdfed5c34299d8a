package dev.backprop.core.internal.run;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.InputException;
import dev.backprop.core.Candidate;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.search.Candidates;
import dev.backprop.core.internal.search.EnsembleSelection;
import dev.backprop.core.internal.search.NetworkCandidate;
import dev.backprop.core.internal.search.Search;
import dev.backprop.core.internal.series.Backtest;
import dev.backprop.core.internal.series.Differencing;
import dev.backprop.core.internal.series.Seasonality;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.runtime.internal.series.ClosedLoop;
import dev.backprop.runtime.internal.series.ForecastBounds;
import dev.backprop.runtime.internal.series.Sequence;
import dev.backprop.runtime.internal.series.SeriesColumns;
import dev.backprop.runtime.internal.series.Window;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Offers recipes to a search, which ranks them by their closed-loop error on validation rows. Exact
 * solves are quick, so they find the window. On clean data they are then refined; on noisy data,
 * trained networks join them.
 */
final class SeriesCandidates {
  /** The search looks at no more than the latest rows. */
  private static final int MAX_ROWS = 12_000;

  private static final int MAX_INPUTS = 200;

  /** A first step this close, in standard deviations, shows data without noise. */
  private static final double CLEAN = 1e-4;

  /** The multiply-adds of one exact solve on all the rows. */
  private static final double SOLVE_WORK = 4e9;

  /** A first step this close is within a few digits of what float64 can give. */
  private static final double ROUNDING = 1e-13;

  /** A trend takes the inputs where no row has been, and only a linear model goes on straight. */
  private static final double DOUBT_OF_A_TREND = 2;

  private static final int HORIZON = 50;

  /** The validation rows must hold this many horizons, or a lucky forecast or two would decide. */
  private static final int LEAST_STRETCHES = 8;

  private static final int MAX_SPREAD_MOVES = 6;
  private static final int STABLE_STEPS = 2000;

  /** How many networks a final recipe averages. */
  private static final int TEAM = 4;

  private final RunContext context;
  private final SeriesColumns columns;
  private final Settings.Series stated;
  private final Sequence series;
  private final int learnt;
  private final int allRows;
  private final double effort;
  private final List<ForecastBounds> extents;
  private final Seasonality rhythm;
  private final Search<Scored> tried;
  private final Map<Solve, Double> ranks = new HashMap<>();

  /** The settings of random units with an exact output layer. */
  private record Solve(int units, double spread, double ridge) {
    Solve withUnits(int other) {
      return new Solve(other, spread, ridge);
    }

    Solve spreadBy(double factor) {
      return new Solve(units, tidy(factor * spread), ridge);
    }

    Solve withRidge(double other) {
      return new Solve(units, spread, tidy(other));
    }

    private static double tidy(double value) {
      return new BigDecimal(value).round(new MathContext(2)).doubleValue();
    }
  }

  /** A fit, and its error one step ahead. It is ranked by its {@link Backtest#score}. */
  record Scored(SeriesFit fit, double firstError) {}

  SeriesCandidates(
      RunContext context,
      SeriesColumns columns,
      Sequence whole,
      int learntOfWhole,
      Search<Scored> tried) {
    this.tried = tried;
    this.context = context;
    this.columns = columns;
    stated = context.plan.settings().series().orElseThrow();
    allRows = whole.size();
    int kept = Math.min(allRows, MAX_ROWS);
    series = whole.rows(allRows - kept, allRows);
    learnt = (int) ((long) learntOfWhole * kept / allRows);
    if (learnt - series.firstWhole() <= SeriesTask.LEAST_WINDOWS) {
      throw new InputException(
          context.plan.settings().data().plugin().label()
              + ": too few whole rows to learn a series from; add rows, or ignore a column that is"
              + " mostly missing");
    }
    extents = ForecastBounds.of(series, columns.targets().size(), learnt);
    rhythm = new Seasonality(series, learnt);
    effort =
        switch (context.plan.settings().effort().orElse(Settings.Effort.NORMAL)) {
          case QUICK -> 0.1;
          case NORMAL -> 1;
          case THOROUGH -> 4;
        };
  }

  /** The view of the past for networks that the pipeline states. */
  SeriesCandidate view() {
    survey(List.of(stated.warp().orElse(Settings.Warp.NONE)));
    return tried.best().fit().recipe();
  }

  void offer() {
    double least = Differencing.least(series, columns.targets().size(), series.size());
    survey(
        stated
            .warp()
            .map(List::of)
            .orElseGet(() ->
                Stream.of(Settings.Warp.values())
                    .filter(warp -> Differencing.suits(warp, least))
                    .toList()));
    if (tried.ranked().anyMatch(each -> !isLinear(each))) {
      Scored start = tried.best(each -> !isLinear(each));
      if (start.firstError()
          < Math.max(100 * CLEAN, tried.best(SeriesCandidates::isLinear).firstError() / 4)) {
        refine(start);
      }
      if (tried.best().firstError() > CLEAN) {
        train(start.fit().recipe());
      }
    }
  }

  /** The best fit of each kind. */
  static List<Candidate> report(Search<Scored> tried, SeriesFit chosen) {
    Map<String, Candidate> best = new LinkedHashMap<>();
    for (Search.Entry<Scored> entry :
        tried.entries().sorted(Comparator.comparingDouble(Search.Entry::error)).toList()) {
      Scored each = entry.model();
      String name = each.fit().describe();
      String kind =
          each.fit().recipe().members().stream()
              .map(member -> member.training().trainer().name() + member.network().hidden().size())
              .distinct()
              .collect(joining());
      best.putIfAbsent(
          name.equals(chosen.describe()) ? name : kind,
          new Candidate(name, StrictMath.exp(entry.error()), 0));
    }
    return EnsembleSelection.withOneWinner(List.copyOf(best.values()), chosen.describe());
  }

  /** Linear models on every view, and small exact solves on some. */
  private void survey(List<Settings.Warp> warps) {
    int season = rhythm.season().orElse(0);
    for (Settings.Warp warp : warps) {
      for (int window : windows(1, 2, 3, 4, 6, 9, 12, 18, 27, season + 1, 2 * season + 1)) {
        tryEach(new SeriesCandidate(window, stated.delay().orElse(1), warp, List.of(linear())));
      }
    }
    int units = Math.min(100, (learnt - series.firstWhole()) / 4);
    List<Settings.Member> solves =
        Stream.of(
                new Solve(units, 0.7, 1e-22),
                new Solve(units, 0.7, 1e-9),
                new Solve(units, 2.5, 1e-9),
                new Solve(units, 1, 1e-5),
                new Solve(units, 0.7, 1e-2))
            .map(solve -> member(solve, 0))
            .toList();
    for (int window : units < 5 ? List.<Integer>of() : windows(1, 2, 3, 5, 8, 16, 24)) {
      for (int delay :
          stated
              .delay()
              .map(List::of)
              .orElse(window > 2 && rhythm.delay() > 1 ? List.of(1, rhythm.delay()) : List.of(1))) {
        if (stated.window().isPresent() || window * delay < learnt / 4) {
          tryEach(new SeriesCandidate(window, delay, warps.get(0), solves));
        }
      }
    }
  }

  /** Those of some lengths that the series can afford, or the one that is stated. */
  private List<Integer> windows(int... lengths) {
    int reach = stated.delay().orElse(1);
    return stated
        .window()
        .map(List::of)
        .orElseGet(() ->
            IntStream.of(lengths)
                .filter(length ->
                    length == 1
                        || (3L * length * reach < learnt - series.firstWhole()
                            && length * columns.values().size() <= MAX_INPUTS))
                .distinct()
                .boxed()
                .toList());
  }

  /** Changes one setting at a time, each for as long as that helps, and then averages a few. */
  private void refine(Scored start) {
    SeriesCandidate view = start.fit().recipe();
    int most =
        (int) Math.max(100, Math.min(learnt / 4.0, Math.sqrt(effort * SOLVE_WORK / allRows)));
    Solve solve =
        better(
            view,
            new Solve(Math.min(most, 400), 0.7, 1e-22),
            now -> Stream.of(1e-32, 1e-27, 1e-17, 1e-12, 1e-7).map(now::withRidge));
    for (int move = 0; move < MAX_SPREAD_MOVES; move++) {
      solve = better(view, solve, now -> Stream.of(now.spreadBy(1.5), now.spreadBy(1 / 1.5)));
    }
    solve =
        better(
            view, solve, now -> Stream.of(now.withUnits(most), now.withUnits(most).spreadBy(1.5)));
    solve =
        better(
            view,
            solve,
            now ->
                Stream.of(now.withRidge(now.ridge() / 1e4), now.withRidge(now.ridge() * 1e4))
                    .filter(next -> next.ridge() > 1e-33));
    if (solve.units() == most && tried.best().firstError() > ROUNDING) {
      // Far from the limit of the arithmetic, more units do more than an average of several.
      better(
          view,
          solve,
          now -> Stream.of(now.withUnits(2 * most), now.withUnits(2 * most).spreadBy(1.3)));
      return;
    }
    Solve chosen = solve;
    tryTogether(
        view.with(IntStream.range(0, TEAM).mapToObj(seed -> member(chosen, seed)).toList()));
  }

  /** The best among some settings and their neighbours. */
  private Solve better(SeriesCandidate view, Solve now, Function<Solve, Stream<Solve>> neighbours) {
    List<Solve> all = Stream.concat(Stream.of(now), neighbours.apply(now)).distinct().toList();
    List<Double> scores = rank(view, all);
    return all.get(scores.indexOf(Collections.min(scores)));
  }

  private List<Double> rank(SeriesCandidate view, List<Solve> solves) {
    List<Solve> untried = solves.stream().filter(solve -> !ranks.containsKey(solve)).toList();
    List<Search.Entry<Scored>> scored =
        untried.isEmpty()
            ? List.of()
            : tryEach(view.with(untried.stream().map(solve -> member(solve, 0)).toList()));
    for (int index = 0; index < scored.size() && scored.size() == untried.size(); index++) {
      ranks.put(untried.get(index), scored.get(index).rank());
    }
    return solves.stream()
        .map(solve -> ranks.getOrDefault(solve, Double.POSITIVE_INFINITY))
        .toList();
  }

  /** Noise is averaged out by a longer window than an exact solve can use. */
  private void train(SeriesCandidate solved) {
    SeriesCandidate linear = tried.best(SeriesCandidates::isLinear).fit().recipe();
    Set<SeriesCandidate> views = new LinkedHashSet<>(List.of(linear.with(List.of())));
    for (int window : windows(solved.window(), 2 * solved.window() + 1, 4 * solved.window() + 4)) {
      views.add(
          new SeriesCandidate(
              window,
              solved.delay() * window < learnt / 4 || stated.delay().isPresent()
                  ? solved.delay()
                  : 1,
              linear.warp(),
              List.of()));
    }
    for (SeriesCandidate view : views) {
      int inputs = new Window(columns, view.window(), view.delay()).inputs();
      for (NetworkCandidate network :
          Candidates.forSeries(inputs, columns.targets().size(), learnt, allRows, effort)) {
        tryTogether(
            view.with(
                IntStream.range(0, TEAM)
                    .mapToObj(seed -> network.withSeed(seed).within(context.plan))
                    .toList()));
      }
    }
  }

  private Settings.Member linear() {
    return new NetworkCandidate(
            new NetworkCandidate.Plain(List.of()), new NetworkCandidate.LeastSquares(1, 1e-14), 1)
        .within(context.plan);
  }

  private Settings.Member member(Solve solve, int seed) {
    return new NetworkCandidate(
            new NetworkCandidate.Shallow(Math.max(1, solve.units()), "sine"),
            new NetworkCandidate.LeastSquares(solve.spread(), solve.ridge()),
            1)
        .withSeed(seed)
        .within(context.plan);
  }

  private Optional<SeriesFit> fit(SeriesCandidate recipe) {
    boolean affordable =
        new Window(columns, recipe.window(), recipe.delay()).rows(series, 0, learnt, true).length
            >= SeriesTask.LEAST_WINDOWS;
    return tried.isEmpty() || affordable
        ? tried.attempt(
            () -> SeriesTask.fit(context, columns, series, recipe, learnt, series.size(), true))
        : Optional.empty();
  }

  /** Judges each member of a recipe alone. */
  private List<Search.Entry<Scored>> tryEach(SeriesCandidate recipe) {
    return fit(recipe).stream()
        .flatMap(
            all -> all.blend().shares().stream().map(share -> judge(all.with(List.of(share)), 1)))
        .toList();
  }

  /** Judges the mean of a recipe's members, and the mean of that and a linear model. */
  private void tryTogether(SeriesCandidate recipe) {
    fit(recipe.with(Stream.concat(recipe.members().stream(), Stream.of(linear())).toList()))
        .filter(all -> all.blend().shares().size() > 1)
        .ifPresent(all -> {
          List<Blend.Share> shares = new ArrayList<>(all.blend().shares());
          Blend.Share linear = shares.removeLast();
          judge(all.with(List.copyOf(shares)), 0.5);
          shares.add(new Blend.Share(shares.size(), linear.fits()));
          judge(all.with(shares), 0);
        });
  }

  /** The doubt is how many times chance a network must beat a linear model by. */
  private Search.Entry<Scored> judge(SeriesFit fit, double doubt) {
    ClosedLoop loop = fit.loop(extents, context.kernels);
    Backtest test =
        new Backtest(
            loop,
            series,
            learnt,
            series.size(),
            stated
                .horizon()
                .orElse(
                    Math.max(1, Math.min(HORIZON, (series.size() - learnt) / LEAST_STRETCHES))));
    double score = Double.isNaN(test.score()) ? Double.MAX_VALUE : test.score();
    boolean linear = isLinear(fit.recipe());
    boolean contends = tried.entries().noneMatch(other -> other.rank() < score - 1);
    double handicap =
        (linear
                ? 0
                : (doubt
                        + (extents.stream().anyMatch(ForecastBounds::allowsTrend)
                            ? DOUBT_OF_A_TREND
                            : 0))
                    * test.chance())
            + (contends && !loop.isStable(series, learnt, STABLE_STEPS) ? 0.5 : 0);
    return tried.add(new Scored(fit, test.firstError()), score, handicap);
  }

  private static boolean isLinear(Scored scored) {
    return isLinear(scored.fit().recipe());
  }

  private static boolean isLinear(SeriesCandidate recipe) {
    return recipe.members().stream().allMatch(member -> member.network().hidden().isEmpty());
  }
}
