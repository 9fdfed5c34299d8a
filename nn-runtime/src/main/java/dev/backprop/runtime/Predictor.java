package dev.backprop.runtime;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import dev.backprop.api.Source;
import dev.backprop.api.Table;
import dev.backprop.runtime.internal.format.GivenPlugin;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.format.PluginSource;
import dev.backprop.runtime.internal.kernel.KernelPath;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.predict.LoadedModel;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.util.PluginUse;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A saved model, for a service that only predicts. It needs neither {@code nn-core} nor its
 * libraries, and gives the same answers as {@code Model} does there. Immutable and thread-safe.
 *
 * <pre>{@code
 * Predictor model = Predictor.load(Path.of("houses.model"));
 * double price = model.predict(Map.of("area", 100, "district", "centre")).number(0, 0);
 * }</pre>
 *
 * <p>Faults in a file, or in the values given to it, are {@link InputException}s.
 */
public final class Predictor {
  private final Trained trained;
  private final LoadedModel loaded;

  private Predictor(Trained trained) {
    this.trained = trained;
    loaded = new LoadedModel(trained, KernelPath.AUTO, Runtime.getRuntime().availableProcessors());
  }

  /**
   * Loads a model. Layers, heads and formulas are in the file, and need no plugin.
   *
   * @param plugins any activations and transforms that are Java code, with the options of training
   */
  public static Predictor load(Path file, Plugin... plugins) {
    return new Predictor(ModelFile.read(file, new Given(List.of(plugins))));
  }

  /** As {@link #load(Path, Plugin...)}. The stream is read to its end, and left open. */
  public static Predictor load(InputStream in, Plugin... plugins) {
    return new Predictor(
        ModelFile.read(Source.ofPipe("the stream", in), new Given(List.of(plugins))));
  }

  /** The columns that it was trained on, in the order that arrays give them. */
  public List<Column> inputs() {
    return trained.inputs().stream().map(InputColumn::column).toList();
  }

  /** The inputs that have an effect. Only these need be given by name. */
  public List<Column> neededInputs() {
    return trained.needed();
  }

  public List<String> targets() {
    return trained.targets();
  }

  /** For each target, its labels in the order of their probabilities; none for regression. */
  public List<List<String>> classes() {
    return trained.classes().stream().map(Labels::list).toList();
  }

  /**
   * Predicts from one number for each of the {@link #inputs}, with NaN for a missing one.
   *
   * @return each target's value and then any further outputs of its head, or the probabilities of
   *     each target's classes
   */
  public double[] predict(double[] inputs) {
    double[] answers = new double[trained.answers()];
    loaded.arrays().predict(inputs, answers);
    return answers;
  }

  /** As {@link #predict(double[])} for many rows, which is much faster than one at a time. */
  public double[][] predict(double[][] rows) {
    double[][] answers = new double[rows.length][trained.answers()];
    loaded.arrays().predict(rows, answers);
    return answers;
  }

  /** As {@link #predict(double[][])}, where the rows follow each other in the caller's arrays. */
  public void predict(float[] rows, float[] answers) {
    loaded.arrays().predict(rows, answers);
  }

  /**
   * As {@link #predict(Table)} for one row of raw values: numbers, text, dates, and null for a
   * missing one.
   */
  public Table predict(Map<String, ? extends @Nullable Object> values) {
    return loaded.predict(values);
  }

  /**
   * Predicts every row of a table, whose columns are matched by name, in the columns of {@code nn
   * predict}.
   */
  public Table predict(Table table) {
    return loaded.predict(table, List.of());
  }

  private record Given(List<Plugin> plugins) implements PluginSource {
    @Override
    public <P extends Plugin> PluginUse<P> find(Class<P> kind, Object saved) {
      String name = PluginUse.nameOf(saved);
      return plugins.stream()
          .filter(plugin -> kind.isInstance(plugin) && plugin.name().equals(name))
          .findFirst()
          .map(plugin -> new GivenPlugin<>(kind.cast(plugin)))
          .orElseThrow(() ->
              new InputException(
                  "the model calls the "
                      + kind.getSimpleName()
                      + " "
                      + Cells.quote(name)
                      + ", which is Java code; pass it to load, or open the model with"
                      + " nn-core"));
    }
  }
}
