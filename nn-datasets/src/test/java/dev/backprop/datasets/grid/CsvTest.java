package dev.backprop.datasets.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.DateOrder;
import dev.backprop.api.Decimal;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Source;
import dev.backprop.api.Table;
import dev.backprop.datasets.csv.Csv;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final String CLEAN = "size,town,price\n1.5,Ely,1200.25\n-2,Rye,30\n4,Ely,7\n";

  @TempDir Path folder;

  private Dataset csv(
      byte[] bytes, Optional<Decimal> decimal, Optional<DateOrder> dates, String encoding) {
    try {
      Path file = Files.write(folder.resolve("data.csv"), bytes);
      return new Csv()
          .create(
              new Csv.Options(
                  Source.of(file), Optional.empty(), Optional.empty(), decimal, dates, encoding));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Dataset csv(String text) {
    return csv(text.getBytes(UTF_8), Optional.empty(), Optional.empty(), "UTF-8");
  }

  static Map<String, List<Object>> read(Dataset dataset) {
    List<Column> columns = dataset.schema().columns();
    Map<String, List<Object>> cells = new LinkedHashMap<>();
    try (Stream<Table> tables = dataset.read(columns)) {
      tables.forEach(table -> {
        for (int column = 0; column < columns.size(); column++) {
          for (int row = 0; row < table.rows(); row++) {
            cells
                .computeIfAbsent(columns.get(column).name(), name -> new ArrayList<>())
                .add(
                    columns.get(column).isText()
                        ? table.text(column, row)
                        : (Object) table.number(column, row));
          }
        }
      });
    }
    return cells;
  }

  static Stream<String> waysToSaveIt() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n") + "\r\n",
        CLEAN.replace('\n', '\r').strip(),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(',', ';').replace('.', ','),
        CLEAN.replace(',', ';').replace("1200.25", "1.200,25").replace("1.5", "1,5"),
        CLEAN.replace("1200.25", "\"1,200.25\""),
        CLEAN.replace("1200.25", "1\u00A0200.25"),
        CLEAN.replace("-2", "−2"),
        CLEAN.replace("-2", "(2)"),
        CLEAN.replace("30", "3e1"),
        CLEAN.replace("1200.25", "\"£1,200.25\"").replace("30", "£30"),
        CLEAN.replace("1.5,", "1.5%,").replace("-2,", "-2 %,").replace("4,", "4%,"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",Ely", ", \"Ely\""),
        CLEAN.replace("\n", ",\n") + ",,,\n,,,\n",
        CLEAN.replace("30\n", "30\n\n   \n"),
        "sep=;\n" + CLEAN.replace(',', ';'),
        "House prices\n\n" + CLEAN,
        "House prices, by town\n" + CLEAN,
        "House prices,,\n,,\n" + CLEAN,
        "Exported,2026-01-31,\nSource,registry,\n,,\n" + CLEAN);
  }

  @ParameterizedTest
  @MethodSource("waysToSaveIt")
  void readsTheSameHoweverItWasSaved(String text) {
    assertThat(read(csv(text)))
        .containsExactly(
            entry("size", List.of(1.5, -2.0, 4.0)),
            entry("town", List.of("Ely", "Rye", "Ely")),
            entry("price", List.of(1200.25, 30.0, 7.0)));
  }

  @Test
  void quotedCellsKeepSeparatorsQuotesAndLineBreaks() {
    assertThat(read(csv("a,b\n1,\"x, \"\"y\"\"\nz\"\n2,w\n")).get("b"))
        .containsExactly("x, \"y\"\nz", "w");
  }

  @Test
  void missingMarkersAreMissingNumbers() {
    assertThat(read(csv("a,b\n1,0\n,0\nNA,0\nn/a,0\n?,0\nNaN,0\n2,0\n")).get("a"))
        .containsExactly(1.0, Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN, 2.0);
  }

  @Test
  void aFileWithoutAHeaderLosesNoRow() {
    assertThat(read(csv("0.5,7,R\n0.25,8,M\n0.75,9,R\n")))
        .containsOnlyKeys("column1", "column2", "column3")
        .containsEntry("column2", List.of(7.0, 8.0, 9.0));
  }

  @Test
  void numbersCanBeHeaders() {
    assertThat(read(csv("400,410,kind\n1,2,a\n3,4,b\n5,6,a\n7,8,b\n")))
        .containsOnlyKeys("400", "410", "kind");
    assertThat(read(csv(",a,b\n0,5,6\n1,7,8\n"))).containsOnlyKeys("unnamed1", "a", "b");
  }

  @Test
  void codesWithARegularWordAreLabels() {
    assertThat(
            csv("doors,y\n" + "2,0\n4,0\n3,1\n5more,1\n".repeat(5))
                .schema()
                .columns()
                .get(0)
                .type())
        .isEqualTo(Column.Type.TEXT);
  }

  @Test
  void aRowFarDownSettlesAnAmbiguousColumn() {
    String many = "n;d\n" + "1,234;03/04/2026\n".repeat(30_000);
    Map<String, List<Object>> european = read(csv(many + "2,5;25/04/2026\n"));
    assertThat(european.get("n").get(0)).isEqualTo(1.234);
    assertThat(european.get("d").get(0)).isEqualTo((double) LocalDate.of(2026, 4, 3).toEpochDay());
    Map<String, List<Object>> american = read(csv(many + "1,234,567;04/25/2026\n"));
    assertThat(american.get("n").get(0)).isEqualTo(1234.0);
    assertThat(american.get("d").get(0)).isEqualTo((double) LocalDate.of(2026, 3, 4).toEpochDay());
  }

  @Test
  void anOptionSettlesAnAmbiguousColumn() {
    assertThat(
            read(
                csv(
                    "n;d\n1,234;03/04/2026\n".getBytes(UTF_8),
                    Optional.of(Decimal.POINT),
                    Optional.of(DateOrder.MONTH_FIRST),
                    "UTF-8")))
        .containsExactly(
            entry("n", List.of(1234.0)),
            entry("d", List.of((double) LocalDate.of(2026, 3, 4).toEpochDay())));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-31",
        "2024/01/31",
        "31/01/2024",
        "1/31/2024",
        "1/31/24",
        "31.01.2024",
        "31 Jan 2024",
        "31-JAN-24",
        "January 31, 2024",
        "2024-01-31T01:00:00+01:00",
        "2024-01-31 12:00 AM"
      })
  void datesAreReadInAnySpelling(String date) {
    assertThat(read(csv("when;y\n" + date + ";1\n")).get("when"))
        .containsExactly((double) LocalDate.of(2024, 1, 31).toEpochDay());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              a,b~1,2~3~5,6                   | row 3: the row has 1 cell, but the header has 2
              a,b~1,2~3,4,9~5,6               | row 3: the row has 3 cells
              a,b~1,2~3,oops~5,6              | row 3, column 'b': 'oops' is not a number
              a,b~1,2~~3,-inf~5,6             | row 4, column 'b': the value is infinite
              a,b~1,1e999~5,6                 | row 2, column 'b': the value is infinite
          a,b~1,2 kg~3,4 g~5,6 kg         | row 3, column 'b': '4 g' is not in the unit
              a,b~1,2~3,1f~5,6                | '1f' is not a number
          a,a ~1,2                        | columns 1 ('a') and 2 ('a') clash
              a,b~"1,234",2~"5,678",3         | set data.decimal to point if it means 1234, or to comma if it means 1.234
          a,b~$1,2~€3,4                   | row 3, column 'a': '€3' is not in the unit
          a,b~5%,2~0.5,4                  | row 3, column 'a': '0.5' is not in the unit
              a;b~1.234;2~5.678;3             | set data.decimal
              a;b~1,5;2~2,5;3~2.25;4          | row 4, column 'a': '2.25' is not a number with a decimal comma
              a,b~03/04/2026,2~05/06/2026,3   | set data.dates
              a,b~2026-02-03,1~2026-02-30,2~2026-03-01,3 | row 3, column 'a': '2026-02-30' is not a date
              a,b~1,"x~2,y~3,z                | row 2: a quoted cell is not closed
              ~ ~                             | the file is empty
          """)
  void aFaultNamesItsPlaceAndCause(String text, String message) {
    assertThatThrownBy(() -> read(csv(text.replace('~', '\n'))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("data.csv")
        .hasMessageContaining(message);
  }

  @Test
  void otherBytesNeedTheirEncodingNamed() {
    byte[] latin = "a,b\n1,café\n".getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> read(csv(latin, Optional.empty(), Optional.empty(), "UTF-8")))
        .hasMessageContaining("data.encoding");
    assertThat(read(csv(latin, Optional.empty(), Optional.empty(), "windows-1252")).get("b"))
        .containsExactly("café");
  }

  @Test
  void columnsAreLimited() {
    assertThatThrownBy(() -> read(csv(",".repeat(Schema.MAX_COLUMNS) + "x\n")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("limit");
  }
}
