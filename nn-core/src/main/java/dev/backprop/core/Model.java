package dev.backprop.core;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.Exporter;
import dev.backprop.api.InputException;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Source;
import dev.backprop.api.Table;
import dev.backprop.api.Task;
import dev.backprop.core.internal.export.Exports;
import dev.backprop.core.internal.export.Layers;
import dev.backprop.core.internal.export.Lowering;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.pipeline.InstalledPlugins;
import dev.backprop.core.internal.plugin.Registry;
import dev.backprop.core.internal.training.Resources;
import dev.backprop.runtime.internal.format.ModelFile;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.model.InputColumn;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.predict.ArrayRunner;
import dev.backprop.runtime.internal.predict.LoadedModel;
import dev.backprop.runtime.internal.util.PluginUse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A trained model: raw values in, answers in the user's units out. Immutable and thread-safe.
 *
 * <p>Faults in the values given to it are {@link InputException}s.
 */
public final class Model {
  private static final Logger LOG = LoggerFactory.getLogger(Model.class);

  private final Trained trained;
  private final LoadedModel loaded;
  private final ArrayRunner arrays;
  private final Resources resources;
  private final List<Double> bounds;

  Model(Trained trained, Resources resources) {
    this(trained, resources, List.of());
  }

  private Model(Trained trained, Resources resources, List<Double> bounds) {
    this.resources = resources;
    this.bounds = bounds;
    this.trained = trained;
    loaded = new LoadedModel(trained, resources.kernels(), resources.threads());
    arrays = loaded.arrays();
  }

  /**
   * Loads a model, taking any plugin that it calls from the class path. {@link Backprop#load} also
   * finds plugins in jars and Guice modules.
   *
   * @throws InputException if the file cannot be read, is damaged, or needs a plugin that is absent
   */
  public static Model load(Path file) {
    return read(file, Backprop::classPathRegistry, Backprop.builder().resources());
  }

  /** As {@link #load(Path)}. The stream is read to its end, and left open. */
  public static Model load(InputStream in) {
    return read(in, Backprop::classPathRegistry, Backprop.builder().resources());
  }

  static Model read(Path file, Supplier<Registry> registry, Resources resources) {
    return new Model(ModelFile.read(file, new InstalledPlugins(registry)), resources);
  }

  static Model read(InputStream in, Supplier<Registry> registry, Resources resources) {
    return new Model(
        ModelFile.read(Source.ofPipe("the stream", in), new InstalledPlugins(registry)), resources);
  }

  /** Whether a file is a model, judged by its first bytes. */
  public static boolean isModelFile(Path file) {
    return ModelFile.startsWith(file, "");
  }

  /**
   * Checks that {@link #save} may write here, so that a program can find out before it trains.
   *
   * @throws InputException if the folder is absent, or the path holds anything but a model
   */
  public static void checkDestination(Path file) {
    WholeFile.checkDestination(file, "a model", Model::isModelFile);
  }

  /** Saves the model, whole or not at all. It replaces an earlier model, and no other file. */
  public void save(Path file) throws IOException {
    checkDestination(file);
    WholeFile.write(file, this::save);
  }

  /** Writes the model, and leaves the stream open. */
  public void save(OutputStream out) throws IOException {
    out.write(ModelFile.write(trained));
  }

  /** The model as plain arithmetic, which is all that an {@link Exporter} sees of it. */
  public ModelGraph graph() {
    return Lowering.of(trained);
  }

  /**
   * Writes the model in another format, whole or not at all. It replaces an earlier export in that
   * format, and no other file. {@link Backprop#plugin} makes the exporters.
   *
   * @throws InputException naming any part of the model that the format cannot express
   */
  public void export(Exporter format, Path file) throws IOException {
    Exports.write(graph(), Choice.given(format), file);
  }

  public Task task() {
    return trained.task();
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

  /** The labels of a target, in the order of its probabilities; none for regression. */
  public List<String> classes(String target) {
    int index = targetIndex(trained, target);
    return trained.classes().isEmpty() ? List.of() : trained.classes().get(index).list();
  }

  /**
   * The columns that a head gives besides the prediction, such as {@code price_q0.9}. They follow
   * the targets in every kind of prediction.
   */
  public List<String> extraOutputs() {
    return trained.answerNames().subList(targets().size(), trained.answerNames().size());
  }

  /** Each of the networks that it averages, with all of its parameters. */
  public List<NetworkInfo> members() {
    List<Double> shares = trained.shares();
    return IntStream.range(0, networks())
        .mapToObj(index -> Layers.describe(trained.networks().get(index), shares.get(index)))
        .toList();
  }

  /** How many networks it averages. Of several, the methods that follow describe the first. */
  public int networks() {
    return trained.networks().size();
  }

  /** The number of inputs of its network's first dense layer, and then the units of each. */
  public List<Integer> shape() {
    return trained.networks().get(0).layout().shape();
  }

  /** The name of each dense layer's transfer function. */
  public List<String> functions() {
    return trained.networks().get(0).layout().layers().stream().map(Layers::function).toList();
  }

  /** The dense layers of its network, with their parameters. */
  public List<Layer> layers() {
    Op.Network network = trained.networks().get(0);
    return Layers.of(network.layout(), network.layout().read(network.weights()));
  }

  /** The pipeline that made it, with every default filled in, as maps, lists and scalars. */
  public Map<String, Object> pipeline() {
    return OptionsWriter.frozen(trained.pipeline());
  }

  /** How its training went: the version of Backprop, the epochs, and why it stopped. */
  public Map<String, Object> history() {
    return OptionsWriter.frozen(trained.history());
  }

  /**
   * By input, from the most important down: how much {@code rms}, or for classes {@code
   * error_rate}, rose on validation rows when that input was shuffled. Empty if training had no
   * such rows, or was too short to afford it; {@link Backprop#importance} measures it on any data.
   */
  public Map<String, Double> importance() {
    return ranked(trained.importance());
  }

  Map<String, Double> ranked(List<Double> figures) {
    Map<String, Double> ranked = new LinkedHashMap<>();
    IntStream.range(0, figures.size())
        .filter(input -> trained.inputs().get(input).used())
        .boxed()
        .sorted(Comparator.comparing(figures::get, Comparator.reverseOrder()))
        .forEach(
            input -> ranked.put(trained.inputs().get(input).column().name(), figures.get(input)));
    return Collections.unmodifiableMap(ranked);
  }

  /**
   * This model, with tables of predictions that also hold a conformal interval: for a quantity the
   * columns {@code price_lower} and {@code price_upper}, and for a class {@code pet_set}, with the
   * likely labels joined by bars. The truth lies within it for about this share of new rows that
   * are like those of training.
   *
   * @param level above 0 and below 1, such as 0.9
   * @throws InputException if training had too few validation rows for that level
   */
  public Model withInterval(double level) {
    return new Model(trained, resources, trained.bounds(level));
  }

  /** Whether it was trained on a series, and so can {@link #forecast}. */
  public boolean isSeries() {
    return trained.series().isPresent();
  }

  /**
   * Starts a forecast, as in {@code forecast().steps(100)}.
   *
   * @throws InputException if the model is not of a series
   */
  public Forecasting forecast() {
    return new Forecasting(trained, resources.kernels());
  }

  /**
   * Predicts from one number for each of the {@link #inputs}, with NaN for a missing one.
   *
   * @return each target's value, and then any {@link #extraOutputs}; for classification, the
   *     probabilities of each target's classes
   */
  public double[] predict(double[] inputs) {
    double[] answers = new double[trained.answers()];
    arrays.predict(inputs, answers);
    return answers;
  }

  /** As {@link #predict(double[])}, into the caller's array. This allocates nothing. */
  public void predict(double[] inputs, double[] answers) {
    arrays.predict(inputs, answers);
  }

  /** As {@link #predict(double[])} for many rows, which is much faster than one at a time. */
  public double[][] predict(double[][] rows) {
    double[][] answers = new double[rows.length][trained.answers()];
    arrays.predict(rows, answers);
    return answers;
  }

  /**
   * As {@link #predict(double[][])}, into the caller's arrays. Only sharing a large job among
   * threads allocates.
   */
  public void predict(double[][] rows, double[][] answers) {
    arrays.predict(rows, answers);
  }

  /** As {@link #predict(double[][], double[][])}, where the rows follow each other in one array. */
  public void predict(float[] rows, float[] answers) {
    arrays.predict(rows, answers);
  }

  /**
   * Predicts from raw values by column name: numbers, text, dates and times, and null for a missing
   * one. Text is read as the training file was. Other names are ignored.
   */
  public Prediction predict(Map<String, ? extends @Nullable Object> values) {
    return new Prediction(trained, loaded.predict(values));
  }

  /**
   * Predicts every row of a table, whose columns are matched by name.
   *
   * @return a column for each target, and for classification one more for each class's probability,
   *     named like {@code p(cat)}, or {@code p(pet=cat)} among several targets
   */
  public Table predict(Table table) {
    return loaded.predict(table, bounds);
  }

  /**
   * Predicts a dataset batch by batch, as {@link #predict(Table)} does, in constant memory. There
   * is at least one batch, even if it has no rows.
   *
   * @param keep columns to copy, as text, after the predictions
   */
  public void predict(Dataset data, List<String> keep, Consumer<Table> batches) {
    PluginUse.blaming(List.of(Choice.given(data)), () -> loaded.stream(data, keep, bounds, batches))
        .values()
        .forEach(LOG::warn);
  }

  Trained trained() {
    return trained;
  }

  static int targetIndex(Trained model, String target) {
    int index =
        model.targets().contains(target)
            ? model.targets().indexOf(target)
            : model.targets().stream().map(Cells::nameKey).toList().indexOf(Cells.nameKey(target));
    if (index < 0) {
      throw new IllegalArgumentException(
          "there is no target " + target + "; the targets are " + model.targets());
    }
    return index;
  }
}
