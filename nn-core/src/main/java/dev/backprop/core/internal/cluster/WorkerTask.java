package dev.backprop.core.internal.cluster;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.LabelMatcher;
import dev.backprop.api.Source;
import dev.backprop.api.Split;
import dev.backprop.api.Table;
import dev.backprop.core.internal.pipeline.InstalledPlugins;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.GivenTable;
import dev.backprop.runtime.internal.table.Markers;
import dev.backprop.runtime.internal.table.RowDigests;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Json;
import dev.backprop.runtime.internal.util.Seeds;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a worker is to do with its rows.
 *
 * @param columns the inputs, any group, and then the targets
 * @param drawnBy the columns whose values decide a row's part, so that copies stay together; none
 *     to go by its place
 * @param model in Base64, the one whose network is to be trained or measured; empty in a survey
 */
public record WorkerTask(
    List<Column> columns,
    int targets,
    boolean grouped,
    List<String> missing,
    List<String> notMissing,
    List<Integer> drawnBy,
    Split split,
    long seed,
    String model,
    boolean measures) {

  /** The rows of one batch, by what they are for. */
  record Parts(Rows.Part training, Rows.Part validation, Rows.Part test, long firstRow) {
    List<Rows.Part> all() {
      return List.of(training, validation, test);
    }
  }

  public WorkerTask with(Trained trained, boolean toMeasure) {
    String bytes = Base64.getEncoder().encodeToString(ModelFile.write(trained));
    return new WorkerTask(
        columns, targets, grouped, missing, notMissing, drawnBy, split, seed, bytes, toMeasure);
  }

  public WorkerTask drawnBy(List<Integer> other) {
    return new WorkerTask(
        columns, targets, grouped, missing, notMissing, other, split, seed, model, measures);
  }

  Trained trained(Registry registry) {
    return ModelFile.read(
        Source.ofPipe("the model", new ByteArrayInputStream(Base64.getDecoder().decode(model))),
        new InstalledPlugins(() -> registry));
  }

  public String write() {
    return Json.write(this);
  }

  public static WorkerTask read(String text) {
    return Json.read(text, WorkerTask.class);
  }

  /** Splits each batch. A row's lot is drawn from its group, its values or its place. */
  void read(int partition, Iterator<Table> batches, Consumer<Parts> action) {
    Markers markers = new Markers(missing);
    int firstTarget = columns.size() - targets;
    for (long next = (long) partition << 40; batches.hasNext(); ) {
      Table table;
      try (Stream<Table> one =
          Columns.of(markers.removedFrom(new GivenTable(batches.next(), List.of())))
              .read(columns)) {
        table = one.findFirst().orElseThrow();
      }
      long first = next;
      RowDigests digests =
          drawnBy.isEmpty()
              ? null
              : new RowDigests(
                  List.of(new Rows(List.of(Rows.Part.of(table)))),
                  List.of(table.columns()),
                  drawnBy.stream().map(table.columns()::get).toList());
      double[] lots = new double[table.rows()];
      Arrays.setAll(
          lots,
          row -> {
            long unit =
                grouped
                    ? LabelMatcher.key(table.text(firstTarget - 1, row)).hashCode()
                    : digests == null ? first + row : digests.valueOf(row);
            return (double) (Seeds.SPLIT.key(seed, unit) >>> 11) * 0x1p-53;
          });
      Rows.Part labelled =
          Rows.Part.of(table)
              .complete(
                  firstTarget,
                  target ->
                      cell -> Cells.isMissing(cell) && !notMissing.contains(Cells.strip(cell)));
      double held = split.test() + split.validation();
      action.accept(
          new Parts(
              labelled.where(row -> lots[row] >= held),
              labelled.where(row -> lots[row] >= split.test() && lots[row] < held),
              labelled.where(row -> lots[row] < split.test()),
              first));
      next += table.rows();
    }
  }
}
