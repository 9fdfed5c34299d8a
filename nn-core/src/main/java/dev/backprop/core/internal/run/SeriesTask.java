package dev.backprop.core.internal.run;

import dev.backprop.api.Cells;
import dev.backprop.api.Dataset;
import dev.backprop.api.ErrorMetric;
import dev.backprop.api.InputException;
import dev.backprop.api.Notation;
import dev.backprop.core.Candidate;
import dev.backprop.core.ForecastSkill;
import dev.backprop.core.internal.data.ColumnFacts;
import dev.backprop.core.internal.data.DeclaredMarkers;
import dev.backprop.core.internal.evaluation.HeldOut;
import dev.backprop.core.internal.inference.HiddenMarkers;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.search.Search;
import dev.backprop.core.internal.series.Backtest;
import dev.backprop.core.internal.series.Differencing;
import dev.backprop.core.internal.series.Seasonality;
import dev.backprop.core.internal.series.SeriesRoles;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.Outcome;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.core.internal.training.WarmStart;
import dev.backprop.runtime.internal.inference.Samples;
import dev.backprop.runtime.internal.model.Calibration;
import dev.backprop.runtime.internal.model.SeriesModel;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.model.TrainingData;
import dev.backprop.runtime.internal.series.ForecastBounds;
import dev.backprop.runtime.internal.series.Forecaster;
import dev.backprop.runtime.internal.series.Sequence;
import dev.backprop.runtime.internal.series.SeriesColumns;
import dev.backprop.runtime.internal.series.Window;
import dev.backprop.runtime.internal.table.RowHistory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A time series. Its rows are, in order: for training, for validation, and for the test. */
final class SeriesTask implements LearningTask, LearningTask.Choices<SeriesCandidates.Scored> {
  private static final double VALIDATION = 0.2;

  /** The fewest windows that a network may be trained on. */
  static final int LEAST_WINDOWS = 4;

  /** The most steps at which the closed-loop error is measured. */
  private static final int MEASURED_STEPS = 2000;

  /** A chosen model must stay within the series' extent by itself for this many steps. */
  private static final int STABLE_STEPS = 12_000;

  /** How many of the best recipes may be tried for one that does. */
  private static final int MAX_TRIES = 4;

  private final RunContext context;
  private final Settings.Series stated;
  private final SeriesColumns columns;

  /** With the rows of any test file, after the {@link #own} rows of the data. */
  private final Sequence series;

  private final Map<String, Notation> notations;

  /**
   * Whether a model that is trained further has learnt the validation rows, which then give no
   * figure.
   */
  private final boolean validatesOnLearnt;

  private final int own;
  private final int learnt;
  private final int tested;
  private final double validation;

  private final boolean refits;

  SeriesTask(RunContext context) {
    this.context = context;
    Settings settings = context.plan.settings();
    stated = settings.series().orElseThrow();
    Optional<Map<String, Notation>> inherited =
        context.warmStart.map(old -> old.model.data().notations());
    Dataset data =
        Samples.ofSeries(
            DeclaredMarkers.cleaned(settings.data().plugin(), settings, inherited.orElse(Map.of())),
            Stream.concat(settings.target().stream(), stated.inputs().stream()).toList());
    columns = SeriesRoles.of(context.plan, data, context::note);
    Sequence first = Sequence.read(data, columns.time(), columns.values());
    own = first.size();
    notations =
        inherited.orElseGet(
            () -> ColumnFacts.of(settings, data).remembered(columns.all().stream()));
    inspect(data, first);
    series =
        settings
            .test()
            .map(test ->
                continued(first, DeclaredMarkers.cleaned(test.plugin(), settings, notations)))
            .orElse(first);
    context.digest.ifPresent(digest -> {
      for (int index = 0; index < columns.values().size(); index++) {
        int column = index;
        digest.add(
            columns.values().get(column),
            IntStream.range(0, series.size())
                .mapToDouble(row -> series.observed(row, column))
                .toArray());
      }
    });
    WarmStart.Reach reach =
        context.warmStart.map(old -> old.reachInto(first)).orElse(new WarmStart.Reach(0, 0));
    int firstTest = own - (int) Math.round(settings.split().test().orElse(0.0) * own);
    tested = Math.max(firstTest, reach.validated());
    if (tested > firstTest) {
      context.note(
          "left "
              + (tested - firstTest)
              + " rows out of the test, which the model under from has learnt");
    }
    boolean chooses = context.plan.leavesNetworkOpen();
    // A search needs rows to choose on, even where all of them are to be learnt in the end.
    validation =
        settings.split().validation().filter(share -> share > 0 || !chooses).orElse(VALIDATION);
    refits = stated.refit().orElse(chooses && settings.split().validation().orElse(0.0) == 0);
    int firstHeld = tested - (int) Math.ceil(validation * own - 1e-9);
    validatesOnLearnt = 2 * (tested - reach.trained()) < tested - firstHeld;
    learnt = validatesOnLearnt ? firstHeld : Math.max(firstHeld, reach.trained());
    if (validatesOnLearnt) {
      context.note("there is no validation figure, as the model under from has learnt those rows");
    }
  }

  private void inspect(Dataset data, Sequence first) {
    data.notes().forEach(context::note);
    if (first.wasReordered()) {
      context.note("put the rows in the order of their times, with the oldest first");
    }
    List<String> names = columns.values();
    for (int column = 0; column < names.size(); column++) {
      int index = column;
      String place = data.label() + ", column " + Cells.quote(names.get(column));
      HiddenMarkers.refuse(context.plan.settings(), place, () -> first.values(index, 0, own));
      long missing = first.givenRows() - first.values(column, 0, own).count();
      if (missing == first.givenRows()) {
        throw new InputException(place + ": it has no values");
      }
      if (missing > 0) {
        context.note(
            "column "
                + Cells.quote(names.get(column))
                + ": filled "
                + missing
                + " missing values from the past; rows with a missing target are not scored");
      }
    }
    if (own > first.givenRows()) {
      context.note(
          "filled "
              + (own - first.givenRows())
              + " skipped times from the past; they are not scored");
    }
  }

  private Sequence continued(Sequence first, Dataset test) {
    Sequence next = Sequence.read(test, first.timeline(), columns.values());
    if (!first.isContinuedBy(next)) {
      throw new InputException(
          test.label()
              + ": its times must follow those of the data, since a test file continues the"
              + " series");
    }
    test.notes().forEach(context::note);
    Sequence both = first.then(next);
    if (both.size() > own + next.givenRows()) {
      context.note(
          test.label()
              + ": filled "
              + (both.size() - own - next.givenRows())
              + " skipped times from the past; they are not scored");
    }
    return both;
  }

  @Override
  public Outcome stated() {
    List<Settings.Member> members = context.plan.settings().members();
    SeriesCandidate recipe =
        stated
            .window()
            .map(window ->
                new SeriesCandidate(
                    window,
                    stated.delay().orElse(1),
                    stated.warp().orElse(Settings.Warp.NONE),
                    members))
            .orElseGet(() -> candidates(new Search<>(context::isCancelled)).view().with(members));
    return outcome(fit(recipe), List.of());
  }

  @Override
  public Optional<Choices<?>> choices() {
    return Optional.of(this);
  }

  private SeriesCandidates candidates(Search<SeriesCandidates.Scored> search) {
    int held = learnt < tested ? tested - learnt : (int) Math.ceil(VALIDATION * tested);
    return new SeriesCandidates(context, columns, series.rows(0, tested), tested - held, search);
  }

  @Override
  public void offerTo(Search<SeriesCandidates.Scored> search) {
    candidates(search).offer();
  }

  @Override
  public Outcome conclude(Search<SeriesCandidates.Scored> search) {
    List<SeriesFit> ranked = search.ranked().map(SeriesCandidates.Scored::fit).toList();
    Fitted best = new Fitted(ranked.get(0), ranked.get(0));
    for (int rank = 0;
        rank < Math.min(MAX_TRIES, ranked.size()) && !context.isCancelled();
        rank++) {
      Fitted next = fit(ranked.get(rank).recipe());
      boolean stable =
          next.last().loop(extents(tested), context.kernels).isStable(series, tested, STABLE_STEPS);
      best = (rank == 0 || stable) && !context.isCancelled() ? next : best;
      if (stable) {
        break;
      }
    }
    return outcome(best, SeriesCandidates.report(search, best.checked()));
  }

  /** A recipe trained without the validation rows, and then as the model is to be. */
  private record Fitted(SeriesFit checked, SeriesFit last) {}

  private Fitted fit(SeriesCandidate recipe) {
    SeriesFit checked = fit(recipe, learnt);
    SeriesFit last = refits && learnt < tested ? fit(recipe, tested) : checked;
    return new Fitted(checked, context.isCancelled() ? checked : last);
  }

  private SeriesFit fit(SeriesCandidate recipe, int upTo) {
    return fit(context, columns, series, recipe, upTo, tested, false);
  }

  /**
   * Trains on the rows before {@code learnt}, with those from there to {@code end} for validation.
   */
  static SeriesFit fit(
      RunContext context,
      SeriesColumns columns,
      Sequence series,
      SeriesCandidate recipe,
      int learnt,
      int end,
      boolean tentative) {
    Window window = new Window(columns, recipe.window(), recipe.delay());
    if (window.rows(series, 0, learnt, true).length < LEAST_WINDOWS
        || (learnt < end && window.rows(series, learnt, end, true).length == 0)) {
      throw new InputException(
          context.plan.settings().data().plugin().label()
              + ": too few whole rows for a window that reaches back "
              + window.span()
              + ", with some held out; add rows, shorten series.window, or ignore a column that is"
              + " mostly missing");
    }
    Differencing changes = new Differencing(series, window, recipe.warp(), learnt);
    Settings.Holdout split = context.plan.settings().split();
    PreparedData prepared =
        PreparedData.ofDerived(
            context,
            // A predecessor's graph does its own warping.
            changes.problem(end, split, context.warmStart.isEmpty()),
            OptionalInt.empty(),
            blend -> SeriesFit.of(recipe, window, changes, blend).standalone(series, split));
    return SeriesFit.of(
        recipe,
        window,
        changes,
        Blend.of(prepared, context.fit(prepared, recipe.members(), tentative)));
  }

  private List<ForecastBounds> extents(int rows) {
    return ForecastBounds.of(series, columns.targets().size(), rows);
  }

  private Outcome outcome(Fitted fitted, List<Candidate> candidates) {
    SeriesFit last = fitted.last();
    Window window = last.window();
    Optional<Trained> standIn =
        context.warmStart.filter(_ -> validatesOnLearnt).map(old -> old.model);
    Optional<SeriesModel> earlier = standIn.flatMap(Trained::series);
    List<HeldOut> held =
        learnt < tested && standIn.isEmpty()
            ? List.of(fitted.checked().on(series, learnt, tested))
            : List.of();
    Optional<Backtest> checked =
        standIn.isPresent() ? Optional.empty() : backtest(fitted.checked(), learnt, tested);
    OptionalInt season = new Seasonality(series, learnt).season();
    Optional<ForecastSkill> validated = checked.map(test -> test.skill("validation", season));
    Optional<ForecastSkill> skill =
        backtest(last, tested, series.size())
            .map(test -> test.skill("test", season))
            .or(() -> validated);
    boolean aimless =
        validated
            .filter(known ->
                known.steps().stream().noneMatch(step -> step.rms() < 0.5 * step.repeatLast()))
            .isPresent();
    if (skill.filter(known -> known.usefulSteps() == 0).isPresent()) {
      context.note(
          "the model has no skill: one step ahead it does not clearly beat the simplest forecasts");
    }
    Trained model =
        last.model()
            .from(new TrainingData(notations, RowHistory.UNKNOWN))
            .judged(
                standIn
                    .map(Trained::calibration)
                    .orElseGet(() -> HeldOut.calibration(held, Optional.empty())),
                List.of())
            .continuing(
                new SeriesModel(
                    new Forecaster(
                        window,
                        series.rows(0, own).tail(window),
                        aimless
                            ? extents(own).stream().map(ForecastBounds::withoutTrend).toList()
                            : extents(own),
                        checked
                            .map(Backtest::spreads)
                            .or(() -> earlier.map(old -> old.forecaster().spreads()))
                            .orElse(List.of())),
                    checked
                        .map(Backtest::multiples)
                        .filter(sorted -> sorted.length > 0)
                        .map(Calibration::of)
                        .or(() -> earlier.flatMap(SeriesModel::multiples))));
    List<Choice<ErrorMetric>> metrics = last.blend().prepared().metrics();
    return new Outcome(
        last.blend(),
        model,
        settings(last),
        candidates,
        context
            .measure(model, metrics, List.of(last.on(series, 0, refits ? tested : learnt)))
            .orElseThrow(),
        context.measure(model, metrics, held),
        context.measure(model, metrics, List.of(last.on(series, tested, series.size()))),
        skill);
  }

  private Optional<Backtest> backtest(SeriesFit fit, int from, int to) {
    return from == to
        ? Optional.empty()
        : Optional.of(
            new Backtest(
                fit.loop(extents(from), context.kernels), series, from, to, MEASURED_STEPS));
  }

  private Settings settings(SeriesFit fit) {
    return fit.settings(
        new Settings.Holdout(
            Optional.of(validation),
            Optional.of(context.plan.settings().split().test().orElse(0.0)),
            Optional.of(true),
            Optional.empty(),
            Optional.empty(),
            Optional.empty()),
        Optional.of(refits));
  }
}
