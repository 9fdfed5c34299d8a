package dev.backprop.core.internal.cluster;

import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Schema;
import dev.backprop.api.Table;
import dev.backprop.core.Cluster;
import java.util.List;
import java.util.stream.Stream;

/** A cluster's rows as a pipeline's dataset, of which only the columns can be known here. */
public record RemoteRows(Cluster cluster) implements Dataset {
  @Override
  public String name() {
    return "cluster";
  }

  @Override
  public String label() {
    return cluster.label();
  }

  @Override
  public Schema schema() {
    return cluster.schema();
  }

  @Override
  public Stream<Table> read(List<Column> columns) {
    throw new IllegalStateException("a cluster's rows stay where they are");
  }
}
