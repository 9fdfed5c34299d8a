package dev.backprop.datasets.csv;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which people write numbers. */
final class NumberText {
  // The decimal marks under which a cell is a number, as bits.
  static final int NEITHER = 0;
  static final int POINT = 1;
  static final int COMMA = 2;
  static final int EITHER = POINT | COMMA;

  private static final int MAX_LENGTH = 400;
  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", "\\.");
  private static final Pattern INFINITY =
      Pattern.compile("[-+]?(inf|infinity|∞)", Pattern.CASE_INSENSITIVE);
  private static final Pattern WITH_UNIT =
      Pattern.compile("-?\\d[\\d.,]* [\\p{L}°][\\p{L}\\d/]{0,5}");
  private static final Pattern SYMBOL = Pattern.compile("(?<=^[-+]?)\\p{Sc} ?| ?[%\\p{Sc}]$");

  /** Characters such as ² and ½, which normalising would turn into digits. */
  private static final Pattern NOT_DIGITS = Pattern.compile("\\p{No}");

  private NumberText() {}

  /** Thousands come in threes, or in the Indian twos, and never start with a zero. */
  private static Pattern spelling(String decimal, String thousands) {
    String grouped =
        "[1-9]\\d{0,2}(?:["
            + thousands
            + " '’]\\d{3})+|[1-9]\\d?(?:"
            + thousands
            + "\\d{2})+"
            + thousands
            + "\\d{3}";
    return Pattern.compile(
        "[-+]?(?:(?:\\d+|"
            + grouped
            + ")(?:"
            + decimal
            + "\\d*)?|"
            + decimal
            + "\\d+)(?:[eE][-+]?\\d+)?");
  }

  /** The decimal marks under which a cell is a number. */
  static int marks(String cell) {
    if (cell.length() > MAX_LENGTH) {
      return NEITHER;
    }
    int plain = plainMarks(cell);
    if (plain != NEITHER) {
      return plain;
    }
    String text = normalised(cell);
    if (INFINITY.matcher(text).matches()) {
      return EITHER;
    }
    return (WITH_POINT.matcher(text).matches() ? POINT : NEITHER)
        | (WITH_COMMA.matcher(text).matches() ? COMMA : NEITHER);
  }

  /** Settles the usual cells, digits with perhaps a point, without a regular expression. */
  private static int plainMarks(String cell) {
    int first = cell.startsWith("-") ? 1 : 0;
    int point = -1;
    for (int i = first; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == '.' && point < 0 && i > first) {
        point = i;
      } else if (c < '0' || c > '9') {
        return NEITHER;
      }
    }
    if (point < 0) {
      return cell.length() > first ? EITHER : NEITHER;
    }
    return cell.length() - point == 4 && point - first <= 3 && cell.charAt(first) != '0'
        ? EITHER
        : POINT;
  }

  /** The currency or per cent sign that a number carries, or nothing. */
  static String symbol(String cell) {
    Matcher symbol = SYMBOL.matcher(withPlainSign(cell));
    return symbol.find() ? symbol.group().strip() : "";
  }

  /** Whether a cell is an amount with its unit, such as 12 kg. */
  static boolean hasUnit(String cell) {
    return cell.length() <= MAX_LENGTH && WITH_UNIT.matcher(normalised(cell)).matches();
  }

  /** Whether a cell's value could depend on the decimal mark. */
  static boolean hasMark(String cell) {
    return cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0;
  }

  /** The value of a cell that is a number under this mark. */
  static double parse(String cell, Csv.Decimal mark) {
    String text = normalised(cell);
    if (INFINITY.matcher(text).matches()) {
      return Double.POSITIVE_INFINITY;
    }
    char decimal = mark == Csv.Decimal.POINT ? '.' : ',';
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == decimal) {
        plain.append('.');
      } else if (".,'’ ".indexOf(c) < 0) {
        plain.append(c);
      }
    }
    return JavaDoubleParser.parseDouble(plain);
  }

  /**
   * The value of a cell in the programmer's form, such as -1.5e3, or NaN for any other.
   *
   * @param pointIsKnown whether a point is known to be the decimal mark
   * @param trusted whether, besides, the column's cells have all been in this form so far
   */
  static double parsePlain(
      char[] chars, int start, int length, boolean pointIsKnown, boolean trusted) {
    if (length == 0 || length > MAX_LENGTH || !isDigit(chars[start + length - 1])) {
      return Double.NaN;
    }
    // The parser refuses all else by itself, bar hexadecimal, but it refuses slowly, by throwing.
    int checked = trusted ? Math.min(length, 3) : length;
    for (int i = start; i < start + checked; i++) {
      char c = chars[i];
      if (!isDigit(c)
          && !(c == '.' && pointIsKnown)
          && c != '-'
          && c != '+'
          && c != 'e'
          && c != 'E') {
        return Double.NaN;
      }
    }
    try {
      return JavaDoubleParser.parseDouble(chars, start, length);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static int bit(Csv.Decimal mark) {
    return mark == Csv.Decimal.POINT ? POINT : COMMA;
  }

  private static String normalised(String cell) {
    return SYMBOL.matcher(withPlainSign(cell)).replaceFirst("");
  }

  /** Turns wide digits, special spaces and the accountant's (5) and 5- into their plain forms. */
  private static String withPlainSign(String cell) {
    String text =
        Normalizer.normalize(NOT_DIGITS.matcher(cell).replaceAll("?"), Normalizer.Form.NFKC)
            .replace('−', '-');
    if (text.length() > 2 && text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, text.length() - 1);
    }
    return text.length() > 1 && text.endsWith("-")
        ? "-" + text.substring(0, text.length() - 1)
        : text;
  }
}
