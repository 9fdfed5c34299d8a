package dev.backprop.datasets.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

/** Random tables in random notations are read back as they were written, or are refused. */
class NotationPropertyTest {
  private static final int TABLES = 400;
  private static final List<String> DATE_PATTERNS =
      List.of(
          "yyyy-MM-dd",
          "dd/MM/yyyy",
          "M/d/yyyy",
          "M/d/yy",
          "dd/MM/yy",
          "dd.MM.yyyy",
          "dd.MM.yy",
          "d-MMM-yy",
          "MMMM d, yyyy",
          "EEE, d MMM yyyy",
          "yyyy/MM/dd",
          "dd-MM-yyyy");
  private static final List<String> UNITS =
      List.of("#", "#", "#", "$#", "# €", "EUR #", "#kg", "# km/h", "#%", "R$ #");

  /** A column: its true values, and how CSV and a workbook hold each. */
  private record Written(
      String name, List<Object> values, Function<Object, String> text, String format) {}

  /** One table, with all the choices that a person or a program makes in saving it. */
  private static final class Saved {
    final Random random;
    final char separator;
    final boolean commas;
    final boolean workbook;
    final int rows;
    final List<Written> columns = new ArrayList<>();

    Saved(int seed) {
      random = new Random(seed * 7919L);
      commas = random.nextBoolean();
      separator = (commas ? ";;\t|," : ",,\t|;").charAt(random.nextInt(5));
      workbook = random.nextInt(5) == 0;
      rows = 6 + random.nextInt(random.nextBoolean() ? 10 : 80);
      columns.add(column("shop", row -> "Shop " + (char) ('A' + row % 3), Object::toString, ""));
      IntStream.rangeClosed(0, random.nextInt(3))
          .forEach(index -> columns.add(numbers("n" + index)));
      if (random.nextBoolean()) {
        columns.add(random.nextInt(columns.size()), dates());
      }
      if (random.nextInt(4) == 0) {
        columns.add(
            column(
                "at",
                row -> random.nextInt(96) / 4.0,
                hours -> LocalTime.ofSecondOfDay(Math.round((Double) hours * 3600)).toString(),
                ""));
      }
    }

    Written column(
        String name, IntFunction<Object> value, Function<Object, String> text, String format) {
      return new Written(name, IntStream.range(0, rows).mapToObj(value).toList(), text, format);
    }

    Written numbers(String name) {
      int places = random.nextInt(4);
      double size = Math.pow(10, 1 + random.nextInt(6));
      double shift = random.nextInt(4) == 0 ? 0.3 : 0;
      String unit = UNITS.get(random.nextInt(UNITS.size()));
      // Whole numbers that all look like 1.234 are decimals by the documented rule, unless the file
      // shows otherwise.
      boolean grouped = random.nextBoolean() && !(commas && places == 0 && separator != ';');
      java.text.DecimalFormat format =
          new java.text.DecimalFormat(
              (grouped ? "#,##0" : "0")
                  + (places == 0 ? "" : "." + (random.nextBoolean() ? "0" : "#").repeat(places)),
              java.text.DecimalFormatSymbols.getInstance(commas ? Locale.GERMANY : Locale.US));
      return column(
          name,
          row ->
              BigDecimal.valueOf((random.nextDouble() - shift) * size)
                  .setScale(places, RoundingMode.HALF_UP)
                  .doubleValue(),
          value -> unit.replace("#", format.format(value)),
          random.nextBoolean() ? "General" : "");
    }

    Written dates() {
      DateTimeFormatter format =
          DateTimeFormatter.ofPattern(
              DATE_PATTERNS.get(random.nextInt(DATE_PATTERNS.size())), Locale.US);
      long first = LocalDate.of(1950 + random.nextInt(70), 1, 1).toEpochDay();
      int span = 10 + random.nextInt(2000);
      return column(
          "day",
          row -> (double) (first + random.nextInt(span)),
          days -> format.format(LocalDate.ofEpochDay(((Double) days).longValue())),
          random.nextBoolean() ? "dd/mm/yy" : "");
    }

    /**
     * The cells of a row of totals, or of none. A cell is a value of its column, a word, or null.
     */
    List<List<Object>> totals() {
      String label = List.of("Total", "Summe", "", "All shops").get(random.nextInt(4));
      return random.nextBoolean()
          ? List.of()
          : List.of(
              columns.stream()
                  .<Object>map(column ->
                      column.name().startsWith("n")
                          ? column.values().stream()
                              .map(value -> BigDecimal.valueOf((Double) value))
                              .reduce(BigDecimal::add)
                              .orElseThrow()
                              .doubleValue()
                          : column.equals(columns.get(0)) ? label : "")
                  .toList());
    }

    List<Object> row(int row) {
      return columns.stream().map(column -> column.values().get(row)).toList();
    }

    Dataset whole() {
      List<List<Object>> lines = new ArrayList<>();
      if (random.nextInt(4) == 0) {
        lines.addAll(List.of(List.of("Sales report"), List.of()));
      }
      lines.add(names());
      for (int row = 0; row < rows; row++) {
        lines.add(row(row));
        if (random.nextInt(20) == 0) {
          lines.add(random.nextBoolean() ? List.of() : Collections.nCopies(columns.size(), ""));
        }
      }
      lines.addAll(totals());
      if (random.nextInt(4) == 0) {
        lines.add(List.of("Source: head office"));
      }
      return save(lines, workbook);
    }

    List<Object> names() {
      return columns.stream().<Object>map(Written::name).toList();
    }

    String text(Object cell, int column) {
      return cell instanceof String word ? word : columns.get(column).text().apply(cell);
    }

    Dataset save(List<List<Object>> lines, boolean asWorkbook) {
      if (!asWorkbook) {
        String csv =
            lines.stream()
                .map(line ->
                    IntStream.range(0, line.size())
                        .mapToObj(column -> text(line.get(column), column))
                        .map(cell -> cell.indexOf(separator) < 0 ? cell : '"' + cell + '"')
                        .collect(joining("" + separator)))
                .collect(joining(random.nextBoolean() ? "\n" : "\r\n"));
        return InMemory.csv(
            csv.getBytes(random.nextInt(10) == 0 ? StandardCharsets.UTF_16 : UTF_8));
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      try (Workbook book = new Workbook(out, "test", "1.0")) {
        Worksheet sheet = book.newWorksheet("A");
        for (int line = 0; line < lines.size(); line++) {
          for (int column = 0; column < lines.get(line).size(); column++) {
            String format = columns.get(column).format();
            if (lines.get(line).get(column) instanceof Double number && !format.isEmpty()) {
              sheet.value(line, column, format.contains("yy") ? number + 25_569 : number);
              sheet.style(line, column).format(format).set();
            } else {
              sheet.value(line, column, text(lines.get(line).get(column), column));
            }
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return InMemory.xlsx(out.toByteArray());
    }
  }

  @Test
  void aTableAndAnyOneOfItsRowsAreReadBackOrRefused() {
    int refused = 0;
    for (int seed = 0; seed < TABLES; seed++) {
      Saved table = new Saved(seed);
      Dataset file = table.whole();
      try {
        Map<String, List<Object>> cells = CsvTest.read(file);
        assertThat(cells.keySet())
            .as("seed %d", seed)
            .containsExactlyElementsOf(table.columns.stream().map(Written::name).toList());
        for (Written column : table.columns) {
          assertThat(cells.get(column.name()))
              .as("seed %d, %s", seed, column.name())
              .isEqualTo(column.values());
        }
      } catch (InputException e) {
        assertThat(e).as("seed %d", seed).hasMessageContaining("no other row tells which");
        refused++;
        continue;
      }
      List<Object> row = table.row(table.random.nextInt(table.rows));
      Dataset one = InMemory.after(file, table.save(List.of(table.names(), row), table.workbook));
      try (Stream<Table> batches = one.read(file.schema().columns())) {
        Table read = batches.findFirst().orElseThrow();
        assertThat(
                IntStream.range(0, row.size())
                    .mapToObj(column ->
                        read.columns().get(column).isText()
                            ? read.text(column, 0)
                            : (Object) read.number(column, 0)))
            .as("seed %d, one row", seed)
            .isEqualTo(row);
      }
    }
    assertThat(refused).isLessThan(TABLES / 8);
  }
}
