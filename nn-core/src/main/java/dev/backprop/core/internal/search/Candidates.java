package dev.backprop.core.internal.search;

import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.table.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The networks that a run tries when its pipeline states none. Their sizes and epochs follow from
 * the table's shape and the effort alone, so a run always repeats.
 *
 * <p>Work is counted in multiply-adds, of which a core does from 3 to 10 times 10¹⁰ a second.
 */
public final class Candidates {
  /** The work that a candidate gets at normal effort, over all its folds, on a small table. */
  private static final double WORK = 8e10;

  private static final double SMALL_TABLE = 6000;

  /** Beyond this many rows one validation part tells candidates apart as well as folds would. */
  private static final int MOST_FOLDED_ROWS = 50_000;

  /** On a large table these decide the work instead, which then grows as the rows do. */
  private static final int LEAST_EPOCHS = 10;

  private static final int LEAST_EPOCHS_FOLDED = 16;

  /** What a unit's function and slope cost for one example. */
  private static final int WORK_OF_A_UNIT = 150;

  /** What updating a parameter costs in each step. */
  private static final int WORK_OF_AN_UPDATE = 40;

  private static final double FEW_SHARE = 0.375;

  /** The work of one network of a series. */
  private static final double SERIES_WORK = 3e10;

  /** On a shorter series, two layers trained to the end would learn its noise. */
  private static final int LEAST_ROWS_FOR_ADAM = 400;

  private final PreparedData prepared;
  private final double share;
  private final Settings.Effort effort;
  private final int rows;
  private final int continuous;
  private final int outputs;
  private final boolean classifies;
  private final List<NetworkCandidate> members = new ArrayList<>();

  private Candidates(PreparedData prepared, double share) {
    this.share = share;
    this.prepared = prepared;
    SplitData problem = prepared.problem();
    effort = effort(prepared.plan().settings());
    rows = prepared.rowsOfAFold();
    continuous = prepared.inputs().value().quantities().size();
    classifies = !problem.classes().isEmpty();
    outputs =
        classifies
            ? problem.classes().stream().mapToInt(Labels::size).sum()
            : problem.roles().targets().size();
  }

  private static Settings.Effort effort(Settings settings) {
    return settings.effort().orElse(Settings.Effort.NORMAL);
  }

  public static int folds(Settings settings, int rows) {
    return switch (effort(settings)) {
      case QUICK -> 1;
      case NORMAL -> rows <= MOST_FOLDED_ROWS ? 5 : 1;
      case THOROUGH -> rows <= MOST_FOLDED_ROWS ? 10 : 1;
    };
  }

  public static List<NetworkCandidate> of(PreparedData prepared) {
    Candidates candidates = new Candidates(prepared, 1);
    candidates.list();
    return List.copyOf(candidates.members);
  }

  /** Two, for a run that tries them after each of several transforms. */
  public static List<NetworkCandidate> few(PreparedData prepared) {
    Candidates candidates = new Candidates(prepared, FEW_SHARE);
    candidates.adam(List.of(64, 64), 0, 0.3, 0.1);
    candidates.adam(List.of(), 0, 0.3, 0);
    return List.copyOf(candidates.members);
  }

  /**
   * For a noisy series, networks that need no validation rows to stop in time.
   *
   * @param rows those that the search trains on
   * @param allRows those that the winner will be trained on
   */
  public static List<NetworkCandidate> forSeries(
      int inputs, int outputs, int rows, int allRows, double effort) {
    List<NetworkCandidate> networks = new ArrayList<>();
    double work = effort * SERIES_WORK;
    levenbergMarquardt(inputs, outputs, Math.max(rows, allRows / 4), work, true)
        .ifPresent(networks::add);
    if (rows >= LEAST_ROWS_FOR_ADAM) {
      double epochWork =
          2.0 * rows * (3 * parameters(inputs, List.of(64, 64), outputs) + 128 * WORK_OF_A_UNIT);
      networks.add(
          new NetworkCandidate(
                  new NetworkCandidate.Plain(List.of(64, 64)),
                  new NetworkCandidate.Adam(0.01, 64, 0.1),
                  (int)
                      Math.max(
                          LEAST_EPOCHS, work / epochWork * rows / Math.max(rows, allRows / 4.0)))
              .keepingLast());
    }
    return networks;
  }

  /** Smooth targets favour slow waves, sharp ones fast waves, and noisy ones dropout or none. */
  private void list() {
    if (effort == Settings.Effort.QUICK) {
      adam(List.of(64, 64), waves(2), 0.2, 0);
      return;
    }
    boolean large = rows > MOST_FOLDED_ROWS;
    adam(List.of(64, 64, 64), waves(4), 0.1, 0);
    if (waves(8) > 1) {
      adam(List.of(64, 64), waves(8), 1, 0);
    }
    if (waves(4) > 0 && !large) {
      adam(List.of(64, 64), waves(4), 0.3, classifies ? 0.1 : 0);
    }
    adam(large ? List.of(128, 128) : List.of(64, 64), 0, 0.3, large ? 0 : 0.1);
    if (effort == Settings.Effort.THOROUGH) {
      adam(List.of(128, 128, 128), waves(8), 0.3, 0.05);
      if (waves(8) > 1) {
        adam(List.of(64, 64), waves(8), 3, 0.1);
      }
    }
    if (classifies && !large) {
      adam(List.of(), 0, 0.3, 0);
    } else if (!classifies
        && prepared.plan().settings().network().head().isEmpty()
        && prepared.plan().settings().training().loss().stream()
            .allMatch(loss -> loss.name().equals("squared"))) {
      levenbergMarquardt(prepared.inputs().width(), outputs, rows, budget(), false)
          .ifPresent(members::add);
    }
  }

  /** On a wide table each input gets fewer waves, and in the end none. */
  private int waves(int wanted) {
    return continuous == 0 ? 0 : Math.min(wanted, 64 * wanted / continuous);
  }

  /** The work of one network. More rows hold more to learn, so it grows with their root. */
  private double budget() {
    return share
        * WORK
        * Math.sqrt(Math.max(1, rows / SMALL_TABLE))
        * (effort == Settings.Effort.QUICK ? 0.3 : effort == Settings.Effort.THOROUGH ? 6 : 1)
        / prepared.problem().partition().folds();
  }

  private void adam(List<Integer> hidden, int waves, double frequency, double dropout) {
    int inputs = prepared.inputs().width() + waves * continuous;
    double parameters = parameters(inputs, hidden, outputs);
    if (parameters > Layout.MAX_PARAMETERS && !members.isEmpty()) {
      return;
    }
    int batch = rows < 20_000 ? 64 : rows < 200_000 ? 128 : 256;
    double steps = Math.ceil((double) rows / batch);
    int units = inputs + outputs + hidden.stream().mapToInt(size -> size).sum();
    double epochWork =
        Math.max(16, rows) * (3 * parameters + (double) WORK_OF_A_UNIT * units)
            + steps * WORK_OF_AN_UPDATE * parameters;
    int stretch = effort == Settings.Effort.THOROUGH ? 2 : 1;
    // A few rows, or no hidden layer, leave little to learn.
    double mostSteps = stretch * (hidden.isEmpty() ? 2000 : Math.min(20_000, 1000 + 22.0 * rows));
    int leastEpochs =
        stretch
            * (rows > MOST_FOLDED_ROWS || effort == Settings.Effort.QUICK
                ? LEAST_EPOCHS
                : LEAST_EPOCHS_FOLDED);
    int epochs = (int) Math.max(leastEpochs, Math.min(mostSteps / steps, budget() / epochWork));
    // A quantity may follow an input far into its tail, so one candidate leaves the tails alone.
    boolean clips = classifies || waves > 0 || members.isEmpty() || rows > MOST_FOLDED_ROWS;
    members.add(
        new NetworkCandidate(
                new NetworkCandidate.Embedded(
                    hidden,
                    clips ? Settings.Scaling.ROBUST : Settings.Scaling.STANDARD,
                    new Settings.Waves(waves, frequency),
                    dropout),
                new NetworkCandidate.Adam(
                    rows < 20_000 ? 0.03 : 0.01, batch, 0.3 * Math.min(1, 2000.0 / rows)),
                epochs)
            .averagedOver(Math.max(1, epochs / 20)));
  }

  /** It wins on smooth targets of a few inputs. */
  private static Optional<NetworkCandidate> levenbergMarquardt(
      int inputs, int outputs, int rows, double work, boolean keepsLast) {
    for (int units : List.of(20, 10, 5)) {
      double size = parameters(inputs, List.of(units), outputs);
      // It works in float64, and the JIT's own vectors do the factoring.
      double stepWork =
          2.0 * rows * outputs * (size * size + 20 * WORK_OF_A_UNIT * units)
              + 8 * size * size * size;
      int epochs = (int) Math.min(150, work / stepWork);
      // Without validation rows to stop it, only the data can hold the weights down.
      if (epochs >= 40 && (!keepsLast || units == 5 || 3 * size < (double) rows * outputs)) {
        return Optional.of(
            new NetworkCandidate(
                new NetworkCandidate.Shallow(units, "tanh"),
                new NetworkCandidate.BayesianLevenbergMarquardt(),
                epochs,
                keepsLast,
                1,
                0));
      }
    }
    return Optional.empty();
  }

  private static double parameters(int inputs, List<Integer> hidden, int outputs) {
    double count = 0;
    int below = inputs;
    for (int units : Stream.concat(hidden.stream(), Stream.of(outputs)).toList()) {
      count += (below + 1.0) * units;
      below = units;
    }
    return count;
  }
}
