package dev.backprop.spark;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/**
 * Finds the columns that give a label away. A label's metadata does not say what it was indexed
 * from. The DataFrame's plan does, until the rows are saved or CrossValidator splits them, and so
 * the rows are examined too.
 */
final class LabelSources {
  /** So few rows clear nearly every column, and only the rest are read whole. */
  private static final int FIRST_ROWS = 1000;

  /** No model has more. */
  private static final int MOST_CLASSES = 1000;

  /** The class in which a StringIndexer gathers all the values that it was not fitted on. */
  private static final String UNSEEN = "__unknown";

  private final Dataset<?> rows;
  private final StructField label;
  private final boolean classifies;

  /** The label may turn out to hold classes even where that is not known yet. */
  LabelSources(Dataset<?> rows, StructField label, boolean classifies) {
    this.rows = rows;
    this.label = label;
    this.classifies = classifies;
  }

  List<StructField> among(List<StructField> inputs) {
    Set<String> planned = inPlan();
    List<Row> first = labelled(inputs).takeAsList(FIRST_ROWS);
    return IntStream.range(0, inputs.size())
        .filter(index ->
            planned.contains(inputs.get(index).name())
                || repeatsNumbers(inputs.get(index), first, index + 1)
                || renamesClasses(inputs.get(index), first, index + 1))
        .mapToObj(inputs::get)
        .toList();
  }

  /**
   * What Spark indexed or bucketed the label from, and any text that it was computed from alone. A
   * number that is a formula of another may be just what is to be learnt.
   */
  private Set<String> inPlan() {
    LogicalPlan plan = rows.queryExecution().analyzed();
    Map<ExprId, Alias> definitions = new HashMap<>();
    plan.foreach(step -> {
      for (Expression expression : asJava(step.expressions())) {
        if (expression instanceof Alias alias) {
          definitions.put(alias.exprId(), alias);
        }
      }
      return scala.runtime.BoxedUnit.UNIT;
    });
    List<Attribute> columns = asJava(plan.output());
    Set<String> sources = new HashSet<>();
    boolean indexed = Target.isIndexed(label);
    Alias step = definitions.remove(columns.get(rows.schema().fieldIndex(label.name())).exprId());
    while (step != null && step.references().size() == 1) {
      Attribute source = (Attribute) step.references().head();
      if (indexed || Field.isText(source.dataType())) {
        columns.stream()
            .filter(column -> column.exprId().equals(source.exprId()))
            .forEach(column -> sources.add(column.name()));
      }
      indexed &= step.child() instanceof Attribute;
      step = definitions.remove(source.exprId());
    }
    return sources;
  }

  /** The label and some inputs, named by position, in the rows where the label tells one value. */
  private Dataset<Row> labelled(List<StructField> inputs) {
    List<StructField> fields = Stream.concat(Stream.of(label), inputs.stream()).toList();
    Dataset<Row> known =
        rows.select(
                IntStream.range(0, fields.size())
                    .mapToObj(index -> Field.named(fields.get(index).name()).as("c" + index))
                    .toArray(Column[]::new))
            .na()
            .drop(new String[] {"c0"});
    int unseen = Target.expected(label, classifies).names().indexOf(UNSEEN);
    return unseen < 0 ? known : known.where(functions.col("c0").notEqual(unseen));
  }

  private boolean repeatsNumbers(StructField input, List<Row> first, int position) {
    return label.dataType() instanceof NumericType
        && input.dataType() instanceof NumericType
        && !first.isEmpty()
        && first.stream()
            .allMatch(row ->
                row.get(position) instanceof Number number
                    && number.doubleValue() == ((Number) row.get(0)).doubleValue())
        && labelled(List.of(input)).where("not (double(c0) <=> double(c1))").isEmpty();
  }

  /** Whether the input has one value for each class, and another for each other class. */
  private boolean renamesClasses(StructField input, List<Row> first, int position) {
    if (!pairsOff(input, first, position)) {
      return false;
    }
    List<Row> pairs = labelled(List.of(input)).distinct().takeAsList(MOST_CLASSES + 1);
    return pairs.size() >= 2 && pairs.size() <= MOST_CLASSES && pairsOff(input, pairs, 1);
  }

  private boolean pairsOff(StructField input, List<Row> some, int position) {
    long labels = some.stream().map(row -> row.get(0)).distinct().count();
    boolean areClasses =
        classifies
            || labels <= 2
            || (Field.isText(input.dataType()) && some.stream().allMatch(LabelSources::hasIndex));
    return areClasses
        && some.stream().map(row -> row.get(position)).distinct().count() == labels
        && some.stream().map(row -> Arrays.asList(row.get(0), row.get(position))).distinct().count()
            == labels;
  }

  private static boolean hasIndex(Row row) {
    return row.get(0) instanceof Number label && Target.isIndex(label.doubleValue(), MOST_CLASSES);
  }
}
