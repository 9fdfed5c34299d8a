package dev.backprop.datasets.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.Dataset;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

/** Workbooks as programs other than Excel write them, with only the parts that they must have. */
class WorkbookTest {
  private static final String HEADER =
      "<row><c t='inlineStr'><is><t>a</t></is></c><c"
          + " t='inlineStr'><is><r><t>b</t></r></is></c></row>";

  /** Each cell is its attributes, a bar, and what it holds. Styles count from 1. */
  private static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> "<c " + cell.replace("|", ">") + "</c>")
        .collect(joining("", "<row>", "</row>"));
  }

  private static Dataset workbook(String rows, String... formats) throws IOException {
    String link = "<Relationship Id='%s' Type='x/%1$s' Target='%s'/>";
    Map<String, String> parts =
        new HashMap<>(
            Map.of(
                "_rels/.rels",
                    "<Relationships>"
                        + link.formatted("officeDocument", "xl/workbook.xml")
                        + "</Relationships>",
                "xl/_rels/workbook.xml.rels",
                    "<Relationships>"
                        + link.formatted("worksheet", "/xl/one.xml")
                        + link.formatted("styles", "styles.xml")
                        + "</Relationships>",
                "xl/workbook.xml",
                    "<workbook xmlns:r='r'><sheets><sheet name='A'"
                        + " r:id='worksheet'/></sheets><calcPr fullCalcOnLoad='1'/></workbook>",
                "xl/one.xml",
                    "<worksheet><sheetData>" + HEADER + rows + "</sheetData></worksheet>"));
    if (formats.length > 0) {
      parts.put(
          "xl/styles.xml",
          IntStream.range(0, formats.length)
                  .mapToObj(index ->
                      "<numFmt numFmtId='%d' formatCode='%s'/>"
                          .formatted(164 + index, formats[index]))
                  .collect(joining("", "<styleSheet>", "<cellXfs><xf/>"))
              + IntStream.range(0, formats.length)
                  .mapToObj(index -> "<xf numFmtId='%d'/>".formatted(164 + index))
                  .collect(joining())
              + "</cellXfs></styleSheet>");
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return InMemory.xlsx(out.toByteArray());
  }

  @Test
  void positionsAndStylesAreOptionalAndDatesMayBeIso() throws IOException {
    assertThat(
            CsvTest.read(
                workbook(
                    row("t='d'|<v>1970-01-03T00:00:00</v>", "|<v>1.234</v>")
                        + row("t='d'|<v>1970-01-04T12:00:00</v>", "t='str'|<f>\"\"</f><v></v>"))))
        .containsExactly(entry("a", List.of(2.0, 3.5)), entry("b", List.of(1.234, Double.NaN)));
  }

  @Test
  void escapesAreNotLimited() throws IOException {
    assertThat(
            CsvTest.read(
                    workbook(
                        row(
                                "t='inlineStr'|<is><t>" + "&gt;".repeat(1000) + "</t></is>",
                                "|<v>1</v>")
                            .repeat(120)))
                .get("a"))
        .hasSize(120)
        .containsOnly(">".repeat(1000));
  }

  @Test
  void durationsKeepTheirMilliseconds() throws IOException {
    Map<String, List<Object>> cells =
        CsvTest.read(
            workbook(
                row("s='1'|<v>" + 90.006 / 86_400 + "</v>", "s='2'|<v>1.5625</v>"),
                "mm:ss.0",
                "[h]:mm"));
    assertThat((Double) cells.get("a").get(0)).isCloseTo(90.006 / 60, within(1e-12));
    assertThat(cells.get("b")).containsExactly(37.5);
    assertThat(
            (Double)
                CsvTest.read(
                        workbook(
                            row("s='1'|<v>" + (25_569 + 0.25 / 86_400) + "</v>", "|<v>1</v>"),
                            "yyyy-mm-dd hh:mm:ss.000"))
                    .get("a")
                    .get(0))
        .isCloseTo(0.25 / 86_400, within(1e-12));
  }

  @Test
  void aColumnThatIsPartlyPercentagesIsRefused() throws IOException {
    Dataset data =
        workbook(row("s='1'|<v>0.2</v>", "|<v>1</v>") + row("|<v>0.2</v>", "|<v>2</v>"), "0%");
    assertThatThrownBy(() -> CsvTest.read(data))
        .hasMessageContaining("row 3")
        .hasMessageContaining("per cent");
  }

  @Test
  void formulasThatNothingCalculatedAreRefusedUnlessTheyAreTotals() throws IOException {
    String zero = row("|<v>4</v>", "|<f>A2/2</f><v>0</v>");
    Dataset uncalculated = workbook(zero + zero);
    assertThatThrownBy(() -> CsvTest.read(uncalculated))
        .hasMessageContaining("B2")
        .hasMessageContaining("calculated");
    assertThat(CsvTest.read(workbook(zero + row("|<v>6</v>", "|<f>A3/2</f><v>3</v>"))).get("b"))
        .containsExactly(0.0, 3.0);
    Dataset summed =
        workbook(
            row("|<v>4</v>", "|<v>7</v>")
                + row("|<v>5</v>", "|<v>9</v>")
                + row("|<f>SUM(A2:A3)</f><v>0</v>", "|<f>SUM(B2:B3)</f>"));
    assertThat(CsvTest.read(summed).get("b")).containsExactly(7.0, 9.0);
    assertThat(summed.notes()).singleElement().asString().contains("row 4", "totals");
  }
}
