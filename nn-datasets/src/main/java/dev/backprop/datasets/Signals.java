package dev.backprop.datasets;

import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Table;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** One period of a waveform in each row, with a random amplitude, phase and noise. */
public final class Signals extends PluginFactory<Dataset, Signals.Options> {
  private static final long MAX_SAMPLES = 100_000_000;

  /** A signal starts up to this fraction of a period early or late. */
  private static final double PHASE_JITTER = 0.1;

  public record Options(
      @Option(
              help = "The number of signals",
              defaultValue = "1200",
              min = 4,
              max = Generated.MAX_ROWS)
          int rows,
      @Option(help = "The samples in each signal", defaultValue = "32", min = 4, max = 10_000)
          int length,
      @Option(
              help = "The standard deviation of the noise",
              defaultValue = "0.15",
              min = 0,
              max = 1e6)
          double noise,
      @Option(help = "The seed of the signals", defaultValue = "0") long seed) {}

  private enum Waveform {
    SINE,
    SQUARE,
    SAWTOOTH,
    PULSE;

    /** The value at a fraction of the period, from 0 up to 1. */
    double at(double phase) {
      return switch (this) {
        case SINE -> StrictMath.sin(2 * Math.PI * phase);
        case SQUARE -> phase < 0.5 ? 1 : -1;
        case SAWTOOTH -> 1 - 2 * phase;
        case PULSE -> phase < 0.25 ? 1 : -1;
      };
    }
  }

  public Signals() {
    super(
        "signals",
        "Noisy sine, square, sawtooth and pulse waveforms, one to a row",
        Dataset.class,
        Options.class);
  }

  @Override
  public Dataset create(Options options) {
    if ((long) options.rows() * options.length() > MAX_SAMPLES) {
      throw new InputException("rows times length must be at most " + MAX_SAMPLES);
    }
    return new Generated(
        name(), () -> generate(options), schema -> schema.withTargets(List.of("class")));
  }

  private static Table generate(Options options) {
    Random random = new Random(options.seed());
    Waveform[] waveforms = Waveform.values();
    double[][] samples = new double[options.length()][options.rows()];
    String[] labels = new String[options.rows()];
    for (int row = 0; row < labels.length; row++) {
      Waveform waveform = waveforms[row % waveforms.length];
      double amplitude = 0.8 + 0.4 * random.nextDouble();
      double start = PHASE_JITTER * (2 * random.nextDouble() - 1);
      for (int sample = 0; sample < samples.length; sample++) {
        double phase = (1 + start + (double) sample / samples.length) % 1;
        samples[sample][row] =
            amplitude * waveform.at(phase) + options.noise() * random.nextGaussian();
      }
      labels[row] = waveform.name().toLowerCase(Locale.ROOT).intern();
    }
    Table.Builder table = Table.builder();
    for (int sample = 0; sample < samples.length; sample++) {
      table.numbers("t" + (sample + 1), samples[sample]);
    }
    return table.text("class", labels).build();
  }
}
