package dev.backprop.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.core.Backprop;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar to submit holds nothing that could clash with Spark, and its libraries work renamed. */
class JarIT {
  private static final Path JAR =
      Path.of("target/nn-spark-" + Backprop.version() + "-all.jar").toAbsolutePath();

  @TempDir Path folder;

  @Test
  void everyClassResourceAndServiceIsUnderOurName() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
      assertThat(files)
          .filteredOn(name -> !name.startsWith("META-INF/") || name.endsWith(".class"))
          .isNotEmpty()
          .allMatch(name -> name.matches("(assets/)?dev/backprop/.*"));
      assertThat(files)
          .filteredOn(name -> name.startsWith("META-INF/services/"))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("META-INF/services/dev.backprop."));
    }
  }

  @Test
  void everyRenamedPackageThatIsCalledIsThere() throws IOException {
    Pattern renamed = Pattern.compile("dev/backprop/shaded/[a-z0-9_/]+/(?=[A-Z])");
    Set<String> called = new TreeSet<>();
    Set<String> present = new TreeSet<>();
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.endsWith(".class")) {
          present.add(name.substring(0, name.lastIndexOf('/') + 1));
          String code = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
          renamed.matcher(code).results().forEach(found -> called.add(found.group()));
        }
      }
    }
    assertThat(called).isNotEmpty().isSubsetOf(present);
  }

  /** Of Spark's jars it gets only the two that the manual names, so no other can stand in. */
  @Test
  void theRenamedLibrariesReadAndTransformData() throws Exception {
    List<List<String>> rows =
        Stream.concat(
                Stream.of(List.of("a", "b", "c", "y")),
                IntStream.range(0, 40)
                    .mapToObj(row ->
                        IntStream.rangeClosed(1, 4)
                            .mapToObj(column -> Double.toString(Math.sin(row * column)))
                            .toList()))
            .toList();
    Files.write(
        folder.resolve("rows.csv"), rows.stream().map(row -> String.join(",", row)).toList());
    writeWorkbook(rows);
    Files.writeString(
        folder.resolve("Use.java"),
        """
        import dev.backprop.core.*;
        import java.nio.file.Path;
        public class Use {
          public static void main(String[] files) {
            for (String file : files) {
              Pipeline pipeline = Pipeline.of(Path.of(file)).target("y").hidden(2).epochs(2)
                  .split(0, 0).set("signals={transform: spectrum}");
              System.out.println(file + ": " + Backprop.create().train(pipeline).train().rows());
            }
          }
        }
        """);
    String classPath;
    try (Stream<Path> jars = Files.list(Path.of("target/spark-home/jars").toAbsolutePath())) {
      classPath =
          Stream.concat(
                  Stream.of(JAR),
                  jars.filter(
                      jar -> jar.getFileName().toString().matches("(slf4j|jakarta.inject)-api-.*")))
              .map(Path::toString)
              .collect(Collectors.joining(File.pathSeparator));
    }
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(java, "-cp", classPath, "Use.java", "rows.csv", "rows.xlsx")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("rows.csv: 40", "rows.xlsx: 40");
    assertThat(process.waitFor()).isZero();
  }

  private void writeWorkbook(List<List<String>> rows) throws IOException {
    StringBuilder cells = new StringBuilder();
    for (int row = 1; row <= rows.size(); row++) {
      cells.append("<row r='").append(row).append("'>");
      char column = 'A';
      for (String cell : rows.get(row - 1)) {
        String form =
            row == 1
                ? "<c r='%s%s' t='inlineStr'><is><t>%s</t></is></c>"
                : "<c r='%s%s'><v>%s</v></c>";
        cells.append(form.formatted(column++, row, cell));
      }
      cells.append("</row>");
    }
    String site = "http://schemas.openxmlformats.org/";
    String relations = site + "officeDocument/2006/relationships";
    String sheets = site + "spreadsheetml/2006/main";
    String link =
        "<Relationships xmlns='"
            + site
            + "package/2006/relationships'><Relationship Id='r1' Type='"
            + relations
            + "/%s' Target='%s'/></Relationships>";
    String type =
        "<Override PartName='/xl/%s.xml'"
            + " ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml'/>";
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types xmlns='%spackage/2006/content-types'>%s%s</Types>"
                .formatted(
                    site,
                    type.formatted("workbook", "sheet.main"),
                    type.formatted("styles", "styles")),
            "xl/styles.xml",
            "<styleSheet xmlns='" + sheets + "'/>",
            "_rels/.rels",
            link.formatted("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels",
            link.formatted("worksheet", "worksheets/sheet1.xml"),
            "xl/workbook.xml",
            ("<workbook xmlns='%s' xmlns:r='%s'><sheets><sheet name='Rows' sheetId='1'"
                    + " r:id='r1'/></sheets></workbook>")
                .formatted(sheets, relations),
            "xl/worksheets/sheet1.xml",
            "<worksheet xmlns='%s'><sheetData>%s</sheetData></worksheet>".formatted(sheets, cells));
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("rows.xlsx")))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
  }
}
