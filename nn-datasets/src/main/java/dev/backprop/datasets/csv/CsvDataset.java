package dev.backprop.datasets.csv;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A file of delimited text. It is surveyed once, when first used. */
final class CsvDataset implements Dataset {
  private final Csv.Options options;
  private final Text text;
  private final Optional<Character> separator;
  private @Nullable Survey survey;

  CsvDataset(Csv.Options options, Text text, Optional<Character> separator) {
    this.options = options;
    this.text = text;
    this.separator = separator;
  }

  @Override
  public String name() {
    return "csv";
  }

  @Override
  public String label() {
    return text.name();
  }

  @Override
  public Schema schema() {
    return Schema.of(survey().columns());
  }

  @Override
  public Stream<Table> read(List<Column> columns) {
    BatchReader reader = new BatchReader(survey(), options, columns);
    return StreamSupport.stream(reader, false).onClose(reader::close);
  }

  private synchronized Survey survey() {
    if (survey == null) {
      survey = new Survey(text, separator, options.header());
    }
    return survey;
  }
}
