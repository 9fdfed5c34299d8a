package dev.backprop.spark;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.InputException;
import dev.backprop.api.Task;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Primitive;
import dev.backprop.core.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an estimator is to predict, and from what, by its parameters and its pipeline. */
final class TrainingColumns {
  private static final Logger LOG = LoggerFactory.getLogger(BackpropEstimator.class);

  private final StructType schema;
  private final Pipeline stated;
  private final List<StructField> labels;
  private final List<String> ignored;
  private final List<String> categories;
  private final List<String> group;
  private final Optional<StructField> features;

  /** What to give to Backprop. */
  record Training(Pipeline pipeline, SparkCluster cluster) {}

  TrainingColumns(ColumnParams stage, Pipeline stated, StructType schema) {
    this.schema = schema;
    this.stated = stated;
    Map<String, Object> keys = stated.keys();
    ignored = names(keys.get("ignore"));
    categories = names(keys.get("categories"));
    group = names(keys.get("split") instanceof Map<?, ?> split ? split.get("group") : null);
    labels = labels(stage, names(keys.get("target")));
    features = features(stage);
  }

  /** As in a pipeline, "a,b" is a list unless a column has that name. */
  private List<String> names(@Nullable Object value) {
    return (value instanceof List<?> list ? list.stream() : Stream.ofNullable(value))
        .map(String::valueOf)
        .flatMap(name ->
            Field.find(schema, name).isPresent() ? Stream.of(name) : Stream.of(name.split(",", -1)))
        .toList();
  }

  private List<StructField> labels(ColumnParams stage, List<String> targets) {
    if (targets.isEmpty()) {
      return List.of(label(stage.getLabelCol()));
    }
    if (stage.isSet(stage.labelCol()) && !has(targets.subList(0, 1), stage.getLabelCol())) {
      throw new InputException(
          "labelCol is "
              + Cells.quote(stage.getLabelCol())
              + ", but the pipeline's target is "
              + Cells.quote(targets.get(0))
              + "; state only one of them");
    }
    return targets.stream().map(this::label).toList();
  }

  private StructField label(String name) {
    Optional<StructField> whole = Field.find(schema, name);
    if (whole.isEmpty() && holder(name).isPresent()) {
      return new StructField(name, DataTypes.DoubleType, true, Metadata.empty());
    }
    StructField field =
        whole.orElseThrow(() ->
            Field.absent(schema, name, "name the column to predict with labelCol, or with target"));
    if (!Field.isSingle(field.dataType())) {
      throw new InputException(
          "the label "
              + Cells.quote(name)
              + " is of type "
              + field.dataType().simpleString()
              + "; give a column of numbers, text or booleans");
    }
    return field;
  }

  /** The column of this name, or the vector of which it is an item. */
  private Optional<StructField> holder(String name) {
    return Field.find(schema, name)
        .or(() ->
            Field.Item.parse(name)
                .flatMap(item -> Field.find(schema, item.vector()))
                .filter(field -> Field.hasItems(field.dataType())));
  }

  private Optional<StructField> features(ColumnParams stage) {
    String name = stage.getFeaturesCol();
    if (name.isEmpty()) {
      return Optional.empty();
    }
    if (stage.isSet(stage.featuresCol())) {
      return Optional.of(Field.features(schema, name));
    }
    // A pipeline that picks among the other columns means them to be inputs.
    return Field.find(schema, name)
        .filter(field -> Field.hasItems(field.dataType()))
        .filter(field ->
            Stream.concat(ignored.stream(), categories.stream())
                .filter(other -> !has(labelNames(), other))
                .allMatch(other -> holder(other).equals(Optional.of(field))));
  }

  private static boolean has(List<String> names, String name) {
    return names.stream().map(Cells::nameKey).anyMatch(Cells.nameKey(name)::equals);
  }

  private List<String> labelNames() {
    return labels.stream().map(StructField::name).toList();
  }

  /** The targets' columns, with their metadata. */
  StructType labels() {
    return DataTypes.createStructType(labels);
  }

  /** False also where only the rows can tell, since plain numbers of two values are classes. */
  private boolean classifies() {
    Object task = stated.keys().get("task");
    return task != null
        ? task.toString().equalsIgnoreCase("classification")
        : Target.isIndexed(labels.get(0))
            || labels.stream()
                .anyMatch(label -> Field.isText(label.dataType()) || has(categories, label.name()));
  }

  List<Target> targets() {
    return labels.stream().map(label -> Target.expected(label, classifies())).toList();
  }

  /** The names of the outputs that the pipeline's head will give after the prediction. */
  List<String> extras() {
    Optional<Head> head =
        stated
            .get("network.head")
            .filter(_ -> !classifies())
            .map(choice -> Framework.get().plugin(Head.class, choice))
            .filter(own -> own.appliesTo(Task.REGRESSION));
    Head.Targets quantities = new Head.Targets(labels.size(), List.of());
    return head.stream()
        .flatMap(own -> own.outputs(Primitive.Input.of(1), quantities).stream().skip(1))
        .map(Head.Output::name)
        .toList();
  }

  Training of(Dataset<?> rows) {
    List<String> notInputs = Stream.concat(labelNames().stream(), group.stream()).toList();
    List<String> leftOut = new ArrayList<>(ignored);
    List<Field> fields;
    if (features.isPresent()) {
      fields = Field.allOf(rows, namedOr(features.get(), notInputs)::contains);
      columnsOf(fields.stream().filter(field -> !field.field().equals(features.get())))
          .filter(name -> !has(notInputs, name) && !has(ignored, name))
          .forEach(leftOut::add);
      LOG.info("Learning from {} alone", Cells.quote(features.get().name()));
    } else {
      fields = Field.allOf(rows);
      List<StructField> sources = sources(rows, fields, notInputs);
      columnsOf(fields.stream().filter(field -> sources.contains(field.field())))
          .forEach(leftOut::add);
    }
    Pipeline pipeline = stated.with("target", labelNames());
    if (!leftOut.isEmpty()) {
      pipeline = pipeline.with("ignore", leftOut);
    }
    if (stated.get("task").isEmpty() && Target.isIndexed(labels.get(0))) {
      pipeline = pipeline.with("task", "classification");
    }
    // Spark's users hold out their own test rows.
    if (stated.get("split.test").isEmpty()) {
      pipeline = pipeline.with("split.test", 0);
    }
    return new Training(pipeline, new SparkCluster(rows, fields));
  }

  /** Backprop must be shown every column that the pipeline names, or it would refuse the name. */
  private List<StructField> namedOr(StructField vector, List<String> notInputs) {
    return Stream.concat(
            Stream.of(vector),
            Stream.of(notInputs, ignored, categories)
                .flatMap(List::stream)
                .flatMap(name -> holder(name).stream()))
        .toList();
  }

  private static Stream<String> columnsOf(Stream<Field> fields) {
    return fields.flatMap(field -> field.columns().stream()).map(Column::name);
  }

  /** The inputs that would give a label away. */
  private List<StructField> sources(Dataset<?> rows, List<Field> fields, List<String> notInputs) {
    List<StructField> inputs =
        fields.stream()
            .map(Field::field)
            .filter(field -> !has(notInputs, field.name()) && !has(ignored, field.name()))
            .toList();
    List<StructField> sources =
        labels.stream()
            .filter(label -> Field.find(schema, label.name()).isPresent())
            .flatMap(label -> new LabelSources(rows, label, classifies()).among(inputs).stream())
            .distinct()
            .toList();
    if (!sources.isEmpty()) {
      String note =
          "left out "
              + sources.stream().map(field -> Cells.quote(field.name())).collect(joining(", "))
              + ", of which the label is a copy or an index; to choose the inputs yourself,"
              + " assemble them into featuresCol";
      if (sources.size() == inputs.size()) {
        throw new InputException("the DataFrame has no column left to learn from: " + note);
      }
      LOG.warn(note);
    }
    return sources;
  }
}
