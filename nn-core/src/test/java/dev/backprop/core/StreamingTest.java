package dev.backprop.core;

import static dev.backprop.core.Fixtures.BACKPROP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Schema;
import dev.backprop.api.Source;
import dev.backprop.api.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamingTest {
  /** A table in batches of one size. */
  private record Batched(Table whole, int size) implements Dataset {
    @Override
    public String name() {
      return "batched";
    }

    @Override
    public Schema schema() {
      return Schema.of(whole.columns());
    }

    @Override
    public Stream<Table> read(List<Column> columns) {
      Table all = whole.select(columns);
      return IntStream.iterate(0, first -> first < all.rows(), first -> first + size)
          .mapToObj(first -> {
            Table.Builder batch = Table.builder();
            for (int index = 0; index < columns.size(); index++) {
              int column = index;
              IntStream rows = IntStream.range(first, Math.min(all.rows(), first + size));
              if (columns.get(column).isText()) {
                batch.text(
                    columns.get(column).name(),
                    rows.mapToObj(row -> all.text(column, row)).toArray(String[]::new));
              } else {
                batch.numbers(
                    columns.get(column).name(),
                    rows.mapToDouble(row -> all.number(column, row)).toArray());
              }
            }
            return batch.build();
          });
    }
  }

  private static List<String> lines(Model model, Dataset data, List<String> keep) {
    List<String> lines = new ArrayList<>();
    model.predict(data, keep, table -> lines.addAll(lines(table)));
    return lines;
  }

  private static List<String> lines(Table table) {
    Table text =
        table.select(
            table.columns().stream()
                .map(column -> new Column(column.name(), Column.Type.TEXT))
                .toList());
    return IntStream.range(0, text.rows())
        .mapToObj(row ->
            IntStream.range(0, text.columns().size())
                .mapToObj(column -> text.text(column, row))
                .collect(joining(",")))
        .toList();
  }

  /** Some times are skipped, and some values missing, the first among them. */
  private static Table recording(int from) {
    double[] times =
        IntStream.range(from, from + 300).filter(t -> t % 23 != 5).asDoubleStream().toArray();
    return Table.builder()
        .numbers("time", times)
        .numbers(
            "x",
            DoubleStream.of(times).map(t -> t % 50 < 2 ? Double.NaN : Math.sin(t / 3)).toArray())
        .text(
            "kind",
            DoubleStream.of(times).mapToObj(t -> t % 60 < 30 ? "a" : "b").toArray(String[]::new))
        .build();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x|series={window: 3, delay: 2}|0",
        "x|series={window: 3, delay: 2}|302",
        "kind|signals={window: 8, hop: 3}|0"
      })
  void windowsDoNotDependOnTheBatches(String target, String keys, int from) {
    Model model =
        Fixtures.train(Pipeline.of(recording(0)).target(target).set(keys).hidden(4).epochs(3));
    Dataset whole = new Batched(recording(from), 1000);
    for (int size : new int[] {1, 2, 7, 64}) {
      Dataset batched = new Batched(recording(from), size);
      assertThat(lines(model, batched, List.of("time")))
          .hasSizeGreaterThan(50)
          .isEqualTo(lines(model, whole, List.of("time")));
      assertThat(BACKPROP.evaluate(model, batched)).isEqualTo(BACKPROP.evaluate(model, whole));
    }
  }

  private static final Model LINE =
      Fixtures.train(Pipeline.of(Fixtures.line(30, x -> 2 * x)).target("y").hidden(3).epochs(5));

  private static Dataset piped(InputStream in) {
    return BACKPROP.dataset(Pipeline.of(Source.ofPipe("the pipe", in)), LINE);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @org.junit.jupiter.api.Timeout(60)
  void eachRowOfAPipeIsAnsweredBeforeTheNextIsSent(int threads) throws IOException {
    Iterator<String> rows = List.of("2,5;\"two\nlines\"\r\n", "3;c\n\n", ";d\n").iterator();
    java.nio.channels.Pipe pipe = java.nio.channels.Pipe.open();
    pipe.sink().write(UTF_8.encode("x;note\n1;a\n"));
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    LINE.save(saved);
    List<Double> answers = new ArrayList<>();
    try (Backprop backprop = Backprop.builder().threads(threads).build()) {
      backprop
          .load(new ByteArrayInputStream(saved.toByteArray()))
          .predict(
              piped(Channels.newInputStream(pipe.source())),
              List.of(),
              table -> {
                answers.add(table.number(0, table.rows() - 1));
                try {
                  if (rows.hasNext()) {
                    pipe.sink().write(UTF_8.encode(rows.next()));
                  } else {
                    pipe.sink().close();
                  }
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
    }
    assertThat(answers)
        .isEqualTo(
            DoubleStream.of(1, 2.5, 3, Double.NaN)
                .mapToObj(x -> LINE.predict(new double[] {x})[0])
                .toList());
  }

  @Test
  void aPipeMayBeLongerThanWhatIsKeptOfIt() {
    byte[] text =
        ("x,y,padding\n" + ("3,6," + "z".repeat(200) + "\n").repeat(100_000)).getBytes(UTF_8);
    Dataset data = piped(new ByteArrayInputStream(text));
    assertThat(BACKPROP.evaluate(LINE, data).rows()).isEqualTo(100_000);
    assertThatThrownBy(() -> BACKPROP.evaluate(LINE, data)).hasMessageContaining("reads it twice");
  }

  @Test
  void aFaultLateInAFileNamesItsRow() {
    byte[] text = ("x\n" + "1.5\n".repeat(20_000) + "oops\n").getBytes(UTF_8);
    assertThatThrownBy(() -> lines(LINE, piped(new ByteArrayInputStream(text)), List.of()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the pipe, row 20002");
  }
}
