package dev.backprop.core;

import dev.backprop.api.Column;
import dev.backprop.api.Schema;
import java.util.List;

/**
 * Rows that lie in partitions on other machines, for {@link Backprop#train(Pipeline, Cluster)}. An
 * implementation only carries messages: it gives each to a {@link ClusterWorker} beside every
 * partition, and combines the answers. Combining them in an order that depends on the partitions
 * alone makes runs repeat exactly.
 */
public interface Cluster {
  /** What to call the rows in messages. */
  String label();

  Schema schema();

  /**
   * Has {@link ClusterWorker#survey} read these columns of each partition, and combines the answers
   * by {@link ClusterWorker#merge}.
   */
  byte[] survey(List<Column> columns, String brief);

  /** Has {@link ClusterWorker#load} read these columns of each partition, and keeps the results. */
  Session load(List<Column> columns, String brief);

  /** What the workers loaded. One that is lost must be loaded again. */
  interface Session extends AutoCloseable {
    /** Gives a request to each, and combines the answers by {@link ClusterWorker#add}. */
    double[] ask(double[] request);

    @Override
    void close();
  }
}
