package dev.backprop.api;

import java.util.List;
import java.util.stream.Stream;

/** A dataset whose rows fit in one table. */
public interface TableDataset extends Dataset {
  /** The rows; the same on every call. */
  Table table();

  /** The columns to predict when the pipeline names none. */
  default List<String> targets() {
    return List.of();
  }

  @Override
  default Schema schema() {
    return Schema.of(table().columns()).withTargets(targets());
  }

  @Override
  default Stream<Table> read(List<Column> columns) {
    return Stream.of(table().select(columns));
  }
}
