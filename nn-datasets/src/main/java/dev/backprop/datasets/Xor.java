package dev.backprop.datasets;

import dev.backprop.api.Schema;
import dev.backprop.api.Split;
import dev.backprop.api.Table;
import dev.backprop.api.TableDataset;
import java.util.List;

/** The truth table of exclusive or. All four rows are trained on. */
public final class Xor implements TableDataset {
  @Override
  public String name() {
    return "xor";
  }

  @Override
  public String description() {
    return "The four rows of exclusive or";
  }

  @Override
  public Table table() {
    return Table.builder()
        .numbers("a", 0, 0, 1, 1)
        .numbers("b", 0, 1, 0, 1)
        .numbers("xor", 0, 1, 1, 0)
        .build();
  }

  @Override
  public Schema schema() {
    return Schema.of(table().columns()).withTargets(List.of("xor")).withSplit(Split.NONE);
  }
}
