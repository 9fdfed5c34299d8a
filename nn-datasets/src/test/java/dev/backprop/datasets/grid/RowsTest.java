package dev.backprop.datasets.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.ReadingHints;
import dev.backprop.api.Source;
import dev.backprop.api.Table;
import dev.backprop.datasets.fann.Fann;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows of a file are data. Tildes end lines. */
class RowsTest {
  private static final String DATA = "a,12,300~b,30,150~c,25,410~d,18,275~";
  private static final String HEADER = "shop,area,sales~";

  @ParameterizedTest
  @ValueSource(
      strings = {
        DATA + "Total,85,1135",
        DATA + "Insgesamt,85,1135",
        DATA + ",85,1135",
        DATA + ",,1135",
        DATA + "Total,21.25,1135",
        DATA + "TOTAL:,80,1000",
        DATA + "Total,85,1135~Average,21.25,283.75",
        DATA + "~Source: a survey, 2024~* Figures are provisional",
        DATA + "Note: without tax,,",
        "Total,85,1135~" + DATA,
        "All shops,85,1135~" + DATA,
        "a,12,300~North Total,12,300~b,30,150~c,25,410~d,18,275~South Total,73,835",
        DATA + "~Mean,21.25,283.75~Std dev,7.89,106.6~Count,4,4",
        ",m2,EUR~" + DATA,
        "name,[m²],(000)~" + DATA,
        "a,12,300~b,30,150~North total,42,450~c,25,410~d,18,275~South total,43,685~Grand"
            + " total,85,1135",
        "a,12,300~b,30,150~# checked by hand~" + HEADER + "c,25,410~d,18,275"
      })
  void totalsAndRemarksAreLeftOutWithANote(String rows) {
    Dataset data = InMemory.csv(HEADER + rows);
    assertThat(CsvTest.read(data)).isEqualTo(CsvTest.read(InMemory.csv(HEADER + DATA)));
    assertThat(data.notes())
        .isNotEmpty()
        .allSatisfy(note -> assertThat(note).contains("left out", "row"));
    try (Stream<Table> names = data.read(List.of(new Column("shop", Column.Type.TEXT)))) {
      assertThat(names.mapToInt(Table::rows).sum()).isEqualTo(4);
    }
  }

  @Test
  void aPivotTableHasItsSubtotalsAboveTheirRows() {
    String north = "a,121,3004~b,302,1507~c,253,4101~";
    String south = "d,184,2752~e,95,1816~f,216,3303~";
    Dataset pivot =
        InMemory.csv(
            HEADER
                + "North,676,8612~"
                + north
                + "South,495,7871~"
                + south
                + "Grand Total,1171,16483");
    assertThat(CsvTest.read(pivot)).isEqualTo(CsvTest.read(InMemory.csv(HEADER + north + south)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,y~1,2~2,4~3,6",
        "x,y~1,2~2,4~3,6~4,8~5,10",
        "x~1~1~2~4~8~16~32~64~128~256~512~1024~2048~4096",
        "x~1~0~1~1~1~4~2~0",
        "x,y~0,0~0,0~0,0~0,0",
        "sex,n~Total,5~Male,9~Total,7~Male,2~Total,3",
        "town,n~Ely,1~New York,",
        "x,y~0,0~0,1~1,0~1,1"
      })
  void dataThatHappensToAddUpIsKept(String text) {
    Dataset data = InMemory.csv(text);
    assertThat(CsvTest.read(data).values())
        .allSatisfy(cells -> assertThat(cells).hasSize(text.split("~", -1).length - 1));
    assertThat(data.notes()).isEmpty();
  }

  @Test
  void randomDataIsNeverTakenForTotals() {
    Random random = new Random(3);
    for (int table = 0; table < 500; table++) {
      int width = 1 + random.nextInt(3);
      double size = Math.pow(10, random.nextInt(4));
      Dataset data =
          InMemory.csv(
              "a,b,c".substring(0, 2 * width - 1)
                  + "~"
                  + Stream.generate(() ->
                          Stream.generate(
                                  () -> "" + Math.round(size * Math.exp(random.nextGaussian())))
                              .limit(width)
                              .collect(joining(",")))
                      .limit(30)
                      .collect(joining("~")));
      assertThat(CsvTest.read(data).get("a")).as("table %d", table).hasSize(30);
    }
  }

  @Test
  void anEmptyLineIsAMissingValueOnlyBetweenThoseOfOneColumn() {
    assertThat(CsvTest.read(InMemory.csv("y~~1~2~~~5~\"\"~7~~")).get("y"))
        .containsExactly(1.0, 2.0, Double.NaN, Double.NaN, 5.0, Double.NaN, 7.0);
    assertThat(CsvTest.read(InMemory.csv("y~~1~~2~~4~~9~")).get("y"))
        .containsExactly(1.0, 2.0, 4.0, 9.0);
    assertThat(CsvTest.read(InMemory.csv("y~10,5~11~12,25")).get("y"))
        .containsExactly(10.5, 11.0, 12.25);
    assertThat(CsvTest.read(InMemory.csv("x,y~1,2~~,~3,4")).get("y")).containsExactly(2.0, 4.0);
  }

  @Test
  void whereEveryRowIsAnsweredEachKeepsItsPlace() {
    Dataset data =
        InMemory.csv(HEADER + "a,12,300~,,~~b,30,150~Total,42,450~c,25,410~Total,67,860")
            .withHints(new ReadingHints(Map.of(), Set.of(), true));
    assertThat(CsvTest.read(data).get("shop")).containsExactly("a", "", "b", "", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"9,oops", "9", "9,1e999", "9,\"open"})
  void theRowsBeforeAFaultComeFirst(String faulty) {
    Dataset data = InMemory.csv("a,b~" + "1,2~".repeat(200) + faulty + "~3,4");
    List<Table> batches = new ArrayList<>();
    assertThatThrownBy(() -> data.read(data.schema().columns()).forEach(batches::add))
        .hasMessageContaining("row 202");
    assertThat(batches.stream().mapToInt(Table::rows).sum()).isEqualTo(200);
  }

  @Test
  void aByteOrderMarkGivesTheEncoding() {
    for (Charset charset : List.of(StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE, UTF_8)) {
      assertThat(
              CsvTest.read(InMemory.csv("\uFEFFtown\tn\r\nKöln\t1\r\n".getBytes(charset)))
                  .get("town"))
          .containsExactly("Köln");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\u0089PNG\r\n\u001A\n\0\0\0\rIHDR", "%PDF-1.4\n1 0 obj\n", "BACKPROP\0\3\0\0\0"})
  void otherFilesAreNotTables(String start) {
    assertThatThrownBy(InMemory.csv(start.getBytes(StandardCharsets.ISO_8859_1))::schema)
        .hasMessageContaining("not a table")
        .hasMessageContaining(".xlsx");
  }

  @Test
  void fannIgnoresLineBreaks() {
    for (String text :
        List.of("2 2 1\n5 6 7\n8 9 1\n", "2 2 1 5 6 7 8 9 1", "2 2 1\n5\n6 7 8\n9 1")) {
      Source file = InMemory.source("a.data", text.getBytes(UTF_8));
      assertThat(new Fann().recognises(file)).isTrue();
      assertThat(CsvTest.read(new Fann().create(new Fann.Options(file))))
          .containsEntry("x1", List.of(5.0, 8.0))
          .containsEntry("y1", List.of(7.0, 1.0));
    }
  }
}
