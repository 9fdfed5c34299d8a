package dev.backprop.core.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.runtime.internal.table.Rows;
import dev.backprop.runtime.internal.util.Seeds;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A summary of one column, of bounded size, that can take in others. */
final class Sketch {
  private static final int SAMPLE = 2000;

  /** A column with more labels than this is an identifier, which its commonest ones also show. */
  private static final int MAX_LABELS = 100_000;

  NumberSummary summary = NumberSummary.EMPTY;

  /** The values of the rows with the lowest lots, by lot. */
  final TreeMap<Long, Double> sample = new TreeMap<>();

  /** Up to three of its different values. */
  final Set<Double> few = new HashSet<>();

  final Map<String, Long> labels = new HashMap<>();

  void addNumbers(Rows.Part part, int column, long firstRow) {
    summary = summary.and(NumberSummary.of(part, column));
    double[] values = part.numbers(column);
    long bar = bar();
    for (int position = 0; position < values.length; position++) {
      long lot = Seeds.ORDER.key(column, firstRow + part.row(position));
      if (lot <= bar && !Double.isNaN(values[position])) {
        offer(lot, values[position]);
        bar = bar();
      }
    }
    DoubleStream.of(values)
        .takeWhile(_ -> few.size() < 3)
        .filter(value -> !Double.isNaN(value))
        .forEach(value -> few.add(value + 0.0));
  }

  private long bar() {
    return sample.size() < SAMPLE ? Long.MAX_VALUE : sample.lastKey();
  }

  private void offer(long lot, double value) {
    sample.put(lot, value);
    if (sample.size() > SAMPLE) {
      sample.pollLastEntry();
    }
  }

  /** With a count of 0 the labels are known, though no training row may have them. */
  void addLabels(Rows.Part part, int column, long count) {
    new Rows(List.of(part)).texts(column).forEach(label -> labels.merge(label, count, Long::sum));
    trim();
  }

  private void trim() {
    if (labels.size() > 2 * MAX_LABELS) {
      labels.entrySet().stream()
          .sorted(
              Map.Entry.<String, Long>comparingByValue()
                  .reversed()
                  .thenComparing(Map.Entry.comparingByKey()))
          .skip(MAX_LABELS)
          .map(Map.Entry::getKey)
          .toList()
          .forEach(labels::remove);
    }
  }

  void add(Sketch other) {
    summary = summary.and(other.summary);
    other.sample.forEach(this::offer);
    other.few.stream().takeWhile(_ -> few.size() < 3).forEach(few::add);
    other.labels.forEach((label, count) -> labels.merge(label, count, Long::sum));
    trim();
  }

  void write(com.google.common.io.ByteArrayDataOutput out) {
    out.writeLong(summary.count());
    out.writeLong(summary.missing());
    DoubleStream.of(summary.mean(), summary.deviation(), summary.min(), summary.max())
        .forEach(out::writeDouble);
    IntStream.of(sample.size(), few.size(), labels.size()).forEach(out::writeInt);
    sample.forEach((lot, value) -> {
      out.writeLong(lot);
      out.writeDouble(value);
    });
    few.forEach(out::writeDouble);
    labels.forEach((label, count) -> {
      byte[] bytes = label.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
      out.writeLong(count);
    });
  }

  static Sketch read(ByteBuffer in) {
    Sketch sketch = new Sketch();
    sketch.summary =
        new NumberSummary(
            in.getLong(),
            in.getLong(),
            in.getDouble(),
            in.getDouble(),
            in.getDouble(),
            in.getDouble());
    int[] sizes = {in.getInt(), in.getInt(), in.getInt()};
    IntStream.range(0, sizes[0]).forEach(_ -> sketch.sample.put(in.getLong(), in.getDouble()));
    IntStream.range(0, sizes[1]).forEach(_ -> sketch.few.add(in.getDouble()));
    while (sketch.labels.size() < sizes[2]) {
      byte[] bytes = new byte[in.getInt()];
      in.get(bytes);
      sketch.labels.put(new String(bytes, UTF_8), in.getLong());
    }
    return sketch;
  }
}
