package dev.backprop.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a file of tab-separated values that has a header. */
final class Tsv {
  private Tsv() {}

  /** One line, by column name. */
  record Row(Map<String, String> cells) {
    String text(String column) {
      return requireNonNull(cells.get(column), () -> "the file has no column " + column);
    }

    int integer(String column) {
      return Integer.parseInt(text(column));
    }

    double number(String column) {
      return Double.parseDouble(text(column));
    }
  }

  static List<Row> read(Path file) throws IOException {
    List<String[]> lines =
        Files.readAllLines(file).stream()
            .filter(line -> !line.isBlank())
            .map(line -> line.split("\t", -1))
            .toList();
    String[] header = lines.get(0);
    return lines.stream()
        .skip(1)
        .map(cells ->
            new Row(
                IntStream.range(0, header.length)
                    .boxed()
                    .collect(Collectors.toMap(index -> header[index], index -> cells[index]))))
        .toList();
  }
}
