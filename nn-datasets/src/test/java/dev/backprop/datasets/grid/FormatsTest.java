package dev.backprop.datasets.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Source;
import dev.backprop.datasets.arff.Arff;
import dev.backprop.datasets.csv.Csv;
import dev.backprop.datasets.fann.Fann;
import dev.backprop.datasets.ucr.Ucr;
import dev.backprop.datasets.xlsx.Xlsx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  private static final double NONE = Double.NaN;

  @TempDir Path folder;

  private Source file(String name, byte[] bytes) throws IOException {
    return Source.of(Files.write(folder.resolve(name), bytes));
  }

  private Dataset csv(String name, byte[] bytes) throws IOException {
    return new Csv()
        .create(
            new Csv.Options(
                file(name, bytes),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                "UTF-8"));
  }

  private Dataset arff(String text) throws IOException {
    return new Arff().create(new Arff.Options(file("data.arff", text.getBytes(UTF_8)), "UTF-8"));
  }

  private Dataset fann(String text) throws IOException {
    return new Fann().create(new Fann.Options(file("data.train", text.getBytes(UTF_8))));
  }

  private Dataset xlsx(byte[] bytes, String... sheet) throws IOException {
    return new Xlsx()
        .create(
            new Xlsx.Options(
                file("data.xlsx", bytes),
                Stream.of(sheet).findAny(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
  }

  private static byte[] workbook(Consumer<Workbook> fill) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Workbook workbook = new Workbook(out, "test", "1.0")) {
      fill.accept(workbook);
    }
    return out.toByteArray();
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputStream zip = new GZIPOutputStream(out)) {
      zip.write(bytes);
    }
    return out.toByteArray();
  }

  private static double day(int year, int month, int day) {
    return (double) LocalDate.of(year, month, day).toEpochDay();
  }

  @Test
  void plainNumbersParseAsTheJdkParsesThem() {
    Random random = new Random(1);
    for (int trial = 0; trial < 20_000; trial++) {
      String text =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(22) - 2)
              .toString();
      assertThat(PlainNumbers.parse(text.toCharArray(), 0, text.length(), true))
          .as(text)
          .isEqualTo(Double.parseDouble(text));
    }
    for (String text : List.of("-", ".", "1.2.3", "1-2", "0x10", "1e", "1f", "e5")) {
      assertThat(PlainNumbers.parse(text.toCharArray(), 0, text.length(), true)).as(text).isNaN();
    }
  }

  @Test
  void gzipIsUnpacked() throws IOException {
    byte[] packed = gzip("a;b\n1,5;x\n2;y\n".getBytes(UTF_8));
    assertThat(CsvTest.read(csv("data.csv.gz", packed)))
        .containsExactly(entry("a", List.of(1.5, 2.0)), entry("b", List.of("x", "y")));
    Dataset cut = csv("cut.csv.gz", Arrays.copyOf(packed, packed.length - 12));
    assertThatThrownBy(cut::schema)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("cut.csv.gz");
  }

  @Test
  @Tag("slow")
  void whatUnpacksOutOfAllProportionIsRefused() throws IOException {
    byte[] spaces = new byte[70 << 20];
    Arrays.fill(spaces, (byte) '\n');
    assertThatThrownBy(csv("bomb.csv.gz", gzip(spaces))::schema).hasMessageContaining("500 times");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (java.util.zip.ZipOutputStream zip = new java.util.zip.ZipOutputStream(out)) {
      zip.putNextEntry(new java.util.zip.ZipEntry("xl/sharedStrings.xml"));
      zip.write(spaces);
    }
    assertThatThrownBy(xlsx(out.toByteArray())::schema).hasMessageContaining("500 times");
  }

  @Test
  void runsOfSpacesSeparateNumbersButNotWords() throws IOException {
    assertThat(CsvTest.read(csv("a.dat", "  a     b\n  1.5  -2\n 10.25  3\n".getBytes(UTF_8))))
        .containsExactly(entry("a", List.of(1.5, 10.25)), entry("b", List.of(-2.0, 3.0)));
    assertThat(CsvTest.read(csv("b.csv", "home town\nNew York\nSan Jose\n".getBytes(UTF_8))))
        .containsOnlyKeys("home town");
  }

  @Test
  void aDeclaredWordIsMissingAmongNumbers() throws IOException {
    Dataset data = csv("a.csv", "a,b\n1,x\nUnknown,y\n3,x\n".getBytes(UTF_8));
    assertThatThrownBy(() -> CsvTest.read(data))
        .hasMessageContaining("row 3")
        .hasMessageContaining("missing");
    assertThat(CsvTest.read(data.withMarkers(List.of("unknown"))))
        .containsEntry("a", List.of(1.0, NONE, 3.0));
  }

  @Test
  void arffHasDeclaredTypesAndSparseRows() throws IOException {
    Dataset data =
        arff(
            """
            % A comment
            @RELATION 'two words'
            @ATTRIBUTE 'the size'\tREAL
            @attribute code {1, 2, '?'}
            @attribute seen date "dd/MM/yyyy"
            @attribute class{'a, b',"it's"} % another
            @DATA
            1.234, 2, 03/04/2026, 'a, b'
            ?,'?',?,'it\\'s'

            {1 ?, 3 "it's"}
            """);
    assertThat(data.schema().targets()).containsExactly("class");
    assertThat(CsvTest.read(data))
        .containsExactly(
            entry("the size", List.of(1.234, NONE, 0.0)),
            entry("code", List.of("2", "?", "")),
            entry("seen", List.of(day(2026, 4, 3), NONE, NONE)),
            entry("class", List.of("a, b", "it's", "it's")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1|has 1 values",
        "1,c|not among the labels",
        "x,a|not a number",
        "1,'a|not closed",
        "{2 a}|give 0 to 1",
        "{0 1|a value is due"
      })
  void aFaultInArffNamesItsRow(String row, String message) throws IOException {
    Dataset data =
        arff("@relation r\r\n@attribute n numeric\r\n@attribute c {a,b}\r\n@data\r\n" + row);
    assertThatThrownBy(() -> CsvTest.read(data))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("row 5")
        .hasMessageContaining(message);
  }

  @Test
  void fannDeclaresItsTargetsAndIsHeldToItsCounts() throws IOException {
    Dataset data = fann("2 2 1\n-1 0.5 \n1\n\n1 1.000\n-1\n");
    assertThat(data.schema().targets()).containsExactly("y1");
    assertThat(CsvTest.read(data))
        .containsExactly(
            entry("x1", List.of(-1.0, 1.0)),
            entry("x2", List.of(0.5, 1.0)),
            entry("y1", List.of(1.0, -1.0)));
    assertThat(new Fann().recognises(Source.of(folder.resolve("data.train")))).isTrue();
    assertThat(new Fann().recognises(file("b.data", "4 2 1\n5 1 0\n3 3 1\n".getBytes(UTF_8))))
        .isFalse();
    assertThatThrownBy(() -> CsvTest.read(fann("3 1 1\n0\n1\n")))
        .hasMessageContaining("gives 3 rows, but the file has 1");
    assertThatThrownBy(() -> CsvTest.read(fann("1 1 1\n0\n1\n0\n1\n")))
        .hasMessageContaining("has more");
    assertThatThrownBy(() -> CsvTest.read(fann("1 2 1\n0\n1\n"))).hasMessageContaining("row 2");
  }

  @Test
  void theArchivesFormsGiveTheSameSignals() throws IOException {
    for (Source source :
        List.of(
            file("A_TRAIN.tsv", "2\t0.5\t-1\t3\n1\t4\t5\tNaN\n".getBytes(UTF_8)),
            file(
                "A_TEST.txt",
                "   2.0000000e+00   5.0000000e-01  -1.0000000e+00   3.0000000e+00\n   1.0000000e+00   4.0000000e+00   5.0000000e+00\n"
                    .getBytes(UTF_8)),
            file(
                "a.ts",
                "# About\n@problemName A\n@classLabel true 1 2\n@data\n0.5,-1,3:2\n4,5,?:1\n"
                    .getBytes(UTF_8)))) {
      assertThat(new Ucr().recognises(source)).isTrue();
      assertThat(CsvTest.read(new Ucr().create(new Ucr.Options(source))))
          .containsExactly(
              entry("t1", List.of(0.5, 4.0)),
              entry("t2", List.of(-1.0, 5.0)),
              entry("t3", List.of(3.0, NONE)),
              entry("class", List.of("2", "1")));
    }
    assertThat(new Ucr().recognises(file("B_TRAIN.tsv", "a\tb\n1\t2\n".getBytes(UTF_8)))).isFalse();
  }

  private static void houses(Worksheet sheet) {
    sheet.value(0, 1, "House prices");
    List<String> names = List.of("size", "sold", "at", "new", "town");
    IntStream.range(0, names.size())
        .forEach(column -> sheet.value(2, column + 1, names.get(column)));
    for (int row = 3; row < 7; row++) {
      sheet.value(row, 1, 1.231 + row);
      sheet.value(row, 2, LocalDate.of(2026, 4, row));
      sheet.style(row, 2).format("dd/mm/yyyy").set();
      sheet.value(row, 3, 0.75);
      sheet.style(row, 3).format("h:mm").set();
      sheet.value(row, 4, row == 3);
    }
    sheet.value(4, 1, "1,5");
    sheet.value(5, 1, 2.125);
    sheet.value(6, 1, "2,25");
    sheet.value(3, 1, 7.125);
    sheet.value(3, 5, "Ely");
    sheet.style(20, 9).bold().set();
  }

  @Test
  void aWorkbookKeepsItsNumbersDatesAndTimes() throws IOException {
    byte[] bytes =
        workbook(book -> {
          book.newWorksheet("Notes").value(0, 0, "Read me");
          houses(book.newWorksheet("Φύλλο"));
          book.newWorksheet("Empty");
        });
    assertThat(CsvTest.read(xlsx(bytes)))
        .containsExactly(
            entry("size", List.of(7.125, 1.5, 2.125, 2.25)),
            entry(
                "sold",
                List.of(day(2026, 4, 3), day(2026, 4, 4), day(2026, 4, 5), day(2026, 4, 6))),
            entry("at", Collections.nCopies(4, 18.0)),
            entry("new", List.of("TRUE", "FALSE", "FALSE", "FALSE")),
            entry("town", List.of("Ely", "", "", "")));
  }

  @Test
  void percentagesAndMergedCellsReadAsTheyAreShown() throws IOException {
    byte[] bytes =
        workbook(book -> {
          Worksheet sheet = book.newWorksheet("A");
          sheet.value(0, 0, "region");
          sheet.value(0, 1, "rate");
          IntStream.rangeClosed(1, 4).forEach(row -> sheet.value(row, 1, 7 * row / 100.0));
          sheet.range(1, 1, 4, 1).style().format("0%").set();
          sheet.value(1, 0, "North");
          sheet.range(1, 0, 3, 0).merge();
        });
    assertThat(CsvTest.read(xlsx(bytes)))
        .containsExactly(
            entry("region", List.of("North", "North", "North", "")),
            entry("rate", List.of(7.0, 14.0, 21.0, 28.0)));
  }

  @Test
  void aWordThatOutnumbersTheNumbersIsStillNoLabel() throws IOException {
    String rows =
        IntStream.range(0, 60)
            .mapToObj(row -> (row % 3 == 0 ? row + ".5" : "unknown") + "," + row)
            .collect(joining("\n"));
    Dataset data = csv("a.csv", ("a,b\n" + rows).getBytes(UTF_8));
    assertThatThrownBy(() -> CsvTest.read(data))
        .hasMessageContaining("row 3")
        .hasMessageContaining("missing");
  }

  @Test
  void ofSeveralTablesOneMustBeChosen() throws IOException {
    byte[] bytes =
        workbook(book -> {
          houses(book.newWorksheet("North"));
          Worksheet south = book.newWorksheet("South");
          houses(south);
          south.value(2, 1, "area");
        });
    assertThatThrownBy(xlsx(bytes)::schema)
        .hasMessageContaining("'North', 'South'")
        .hasMessageContaining("data.sheet");
    assertThat(CsvTest.read(xlsx(bytes, "south"))).containsKey("area");
    assertThat(CsvTest.read(xlsx(bytes, "1"))).containsKey("size");
    assertThatThrownBy(xlsx(bytes, "West")::schema).hasMessageContaining("no sheet 'West'");
  }

  @Test
  void aWorkbookThatCannotGiveItsValuesSaysSo() throws IOException {
    byte[] bytes =
        workbook(book -> {
          Worksheet sheet = book.newWorksheet("A");
          houses(sheet);
          sheet.formula(4, 1, "1+1");
        });
    assertThatThrownBy(() -> CsvTest.read(xlsx(bytes)))
        .hasMessageContaining("B5 has no saved value");
    assertThatThrownBy(xlsx("a,b\n1,2\n".getBytes(UTF_8))::schema)
        .hasMessageContaining("not an .xlsx workbook");
  }
}
