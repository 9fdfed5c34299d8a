package dev.backprop.datasets.grid;

import dev.backprop.api.Column;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Adds up a table's rows, to know a row that is their total or subtotal, whatever it is called. */
final class Totals {
  /** A total of numbers that were rounded for show may be this share away from their sum. */
  private static final double ROUNDING = 0.005;

  private static final Pattern TOTAL = Pattern.compile("(?i)((grand|sub)[- ]?)?totals?:?|sum:?");
  private static final Pattern MENTION = Pattern.compile("(?i).*(total|\\bsum\\b).*");
  private static final Pattern AVERAGE = Pattern.compile("(?i)(average|avg\\.?|mean|median):?");
  private static final Pattern STATISTIC =
      Pattern.compile(
          "(?i)(st(an)?d(ard)?\\.?"
              + " ?(dev(iation)?)?\\.?|stdev|sd|var(iance)?|count|n|m(in|ax)(imum)?|mode|range):?");
  private static final Pattern OF_A_GROUP =
      Pattern.compile("(?i).* (sub)?total:?|(sub)?total\\b.*");
  private static final Pattern GROUPED = Pattern.compile("\\D*(\\d{1,3})[.,](\\d{3})\\D*");
  private static final int LONGEST_NAME = 12;
  private static final int MAX_CAPTIONS = 4;

  private final int[] columns;
  private final Sums block;
  private final Sums earlier;
  private final Set<String> namesInData = new HashSet<>();
  private final Survey survey;

  /** The first column and a few of text or dates, and which of them have had an empty cell. */
  private final int[] captions;

  private final BitSet sometimesEmpty = new BitSet();
  private boolean afterTotal;

  /** Whether the last row matched and was data all the same, as in a column that doubles. */
  private boolean coincided;

  private boolean coincides;

  /** The sums of some rows, by position. */
  private static final class Sums {
    final double[] sum;
    final double[] largest;
    long rows;

    Sums(int width) {
      sum = new double[width];
      largest = new double[width];
    }
  }

  /**
   * How a row fits some sums.
   *
   * @param digits the digits that agree, over all columns: chance gives each one time in ten
   * @param height how many times the largest of its column a matching number is, at most
   */
  private record Fit(int matches, int numbers, long rows, double digits, double height) {}

  /** The columns are the positions of those that hold numbers. */
  Totals(Survey survey, int[] columns) {
    this.survey = survey;
    int width = survey.header().names().size();
    captions =
        IntStream.range(0, width)
            .filter(position -> position == 0 || survey.type(position) != Column.Type.NUMBER)
            .limit(MAX_CAPTIONS)
            .toArray();
    this.columns = columns;
    block = new Sums(width);
    earlier = new Sums(width);
  }

  /** Counts a row of data. */
  void add(ParsedRow data) {
    double[] numbers = data.numbers();
    for (int column : columns) {
      double value = numbers[column];
      if (!Double.isNaN(value)) {
        block.sum[column] += value;
        if (Math.abs(value) > block.largest[column]) {
          block.largest[column] = Math.abs(value);
        }
      }
    }
    block.rows++;
    for (int caption : captions) {
      if (data.row().length(caption) == 0) {
        sometimesEmpty.set(caption);
      }
    }
    afterTotal = false;
    coincided = coincides;
    String name = shortName(data.row());
    if (!name.isEmpty()) {
      namesInData.add(name);
    }
  }

  /** Starts the rows that the next subtotal sums. */
  void endBlock() {
    for (int column : columns) {
      earlier.sum[column] += block.sum[column];
      earlier.largest[column] = Math.max(earlier.largest[column], block.largest[column]);
    }
    earlier.rows += block.rows;
    Arrays.fill(block.sum, 0);
    Arrays.fill(block.largest, 0);
    block.rows = 0;
    afterTotal = true;
  }

  Certainty judge(ParsedRow candidate) {
    Row row = candidate.row();
    coincides = false;
    if (row.isAggregate()) {
      return Certainty.YES;
    }
    double[] numbers =
        candidate.faults().isEmpty() ? candidate.numbers() : withThousands(candidate);
    Certainty own = isNear(numbers, false) ? judge(candidate, fit(numbers, false)) : Certainty.NO;
    Certainty grand =
        earlier.rows > 0 && isNear(numbers, true)
            ? judge(candidate, fit(numbers, true))
            : Certainty.NO;
    if (own != Certainty.NO || grand != Certainty.NO) {
      return Collections.max(List.of(own, grand));
    }
    String name = shortName(row);
    boolean wordForValue =
        afterTotal
            && earlier.rows > 0
            && candidate.hasNumber()
            && candidate.faults().containsKey(row.firstFilled());
    return wordForValue
            || (!name.isEmpty() && !namesInData.contains(name) && block.rows + earlier.rows > 1)
        ? Certainty.IF_LAST
        : Certainty.NO;
  }

  /**
   * A total may be its column's only number with a thousands mark, which no other then explains.
   */
  private static double[] withThousands(ParsedRow candidate) {
    double[] numbers = candidate.numbers().clone();
    for (int column : candidate.faults().keySet()) {
      Matcher grouped = GROUPED.matcher(candidate.row().text(column));
      numbers[column] =
          grouped.matches() ? Double.parseDouble(grouped.group(1) + grouped.group(2)) : Double.NaN;
    }
    return numbers;
  }

  /** Whether a row is called a total, and no more. */
  static boolean isNamed(Row row) {
    return TOTAL.matcher(row.text(row.firstFilled())).matches();
  }

  /** Whether a row is called by the name of another figure that sums a table up. */
  static boolean isStatistic(Row row) {
    return STATISTIC.matcher(row.text(row.firstFilled())).matches();
  }

  /** The row's first word if it names a total or an average, and otherwise nothing. */
  private static String shortName(Row row) {
    int first = row.firstFilled();
    int length = row.length(first);
    if (length < 3
        || length > LONGEST_NAME
        || "tsgamTSGAM".indexOf(row.chars()[row.start(first)]) < 0
        || "orumveORUMVE".indexOf(row.chars()[row.start(first) + 1]) < 0) {
      return "";
    }
    String text = row.text(first);
    return TOTAL.matcher(text).matches() || AVERAGE.matcher(text).matches() ? text : "";
  }

  private double sum(int column, boolean grand) {
    return block.sum[column] + (grand ? earlier.sum[column] : 0);
  }

  /** The test that nearly every row of data fails at once. */
  private boolean isNear(double[] numbers, boolean grand) {
    for (int column : columns) {
      double sum = sum(column, grand);
      if (Math.abs(numbers[column] - sum) < ROUNDING * Math.abs(sum)) {
        return true;
      }
    }
    return false;
  }

  private Fit fit(double[] numbers, boolean grand) {
    long rows = block.rows + (grand ? earlier.rows : 0);
    int matches = 0;
    int filled = 0;
    double digits = 0;
    double height = 0;
    for (int column : columns) {
      double size = Math.abs(numbers[column]);
      if (size > 0) {
        filled++;
        double largest = Math.max(block.largest[column], grand ? earlier.largest[column] : 0);
        double step = lastPlace(size);
        double gap = Math.abs(numbers[column] - sum(column, grand));
        if (gap <= Math.min(step * Math.sqrt((double) rows), ROUNDING * size) + 1e-9 * size) {
          matches++;
          // One number that repeats the only other is no sum.
          digits += size == largest ? 0 : Math.log10(size / (step + 2 * gap));
          height = Math.max(height, size / largest);
        }
      }
    }
    return new Fit(matches, filled, rows, digits, height);
  }

  /** What a number's last digit is worth. */
  private static double lastPlace(double size) {
    return Math.max(
        1e-9 * size,
        Math.pow(10, -Math.max(0, BigDecimal.valueOf(size).stripTrailingZeros().scale())));
  }

  /** The less that sets a row apart, the more digits must agree. */
  private Certainty judge(ParsedRow candidate, Fit fit) {
    Row row = candidate.row();
    if (fit.matches() == 0) {
      return Certainty.NO;
    }
    if (row.texts().stream().anyMatch(cell -> MENTION.matcher(cell).matches())
        && (fit.digits() > 1
            || (fit.matches() == fit.numbers()
                && row.texts().stream()
                    .anyMatch(OF_A_GROUP.asMatchPredicate().or(TOTAL.asMatchPredicate()))))) {
      return Certainty.YES;
    }
    boolean all = fit.matches() == fit.numbers();
    coincides = all && fit.digits() > 0;
    boolean odd =
        !candidate.faults().isEmpty()
            || IntStream.of(captions)
                .anyMatch(caption ->
                    row.length(caption) == 0
                        ? !sometimesEmpty.get(caption)
                        : survey.isOneOff(caption, row.text(caption)));
    boolean towers = fit.height() > 2.5;
    if (fit.rows() < (odd ? 2 : 3) || (coincided && !odd && !towers)) {
      return Certainty.NO;
    }
    boolean most = 2 * fit.matches() >= fit.numbers();
    if ((most && (odd ? fit.digits() > 3 : towers && fit.digits() > 4))
        || (all && fit.matches() > 1 && fit.digits() > 5)) {
      return Certainty.YES;
    }
    boolean likely =
        odd
            ? fit.digits() > (most ? 0 : 2)
            : towers ? all || fit.digits() > 2.5 : all && fit.rows() > 4 && fit.digits() > 3;
    return likely ? Certainty.IF_LAST : Certainty.NO;
  }
}
