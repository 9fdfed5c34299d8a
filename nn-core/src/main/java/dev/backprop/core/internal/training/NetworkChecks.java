package dev.backprop.core.internal.training;

import dev.backprop.api.Cells;
import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Range;
import dev.backprop.api.Task;
import dev.backprop.api.Trainer;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.data.ColumnStatistics;
import dev.backprop.core.internal.data.NumberSummary;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.export.Layers;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.plugin.Slopes;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.compiler.Nodes;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * What must hold between a network's layers, head, loss and trainer, and can be known only with the
 * data.
 */
record NetworkChecks(Plan plan, Settings.Member member) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\d._-]+");
  private static final String HEAD = "network.head";

  /** Builds some graph, and reports its faults under a key. */
  <T> T under(String key, Supplier<T> building) {
    try {
      return building.get();
    } catch (InputException e) {
      throw plan.fault(key, String.valueOf(e.getMessage()));
    }
  }

  private void require(boolean holds, String key, String fault) {
    if (!holds) {
      throw plan.fault(key, fault);
    }
  }

  void beforeBuilding(Head head, Task task) {
    String key = member.network().head().isPresent() ? HEAD : "network.output";
    String stated = Suggestions.folded(task.name());
    require(
        head.appliesTo(task),
        key,
        head.name()
            + " does not apply, as the task is "
            + stated
            + "; choose another, or set task");
    member
        .training()
        .monitor()
        .ifPresent(metric ->
            require(
                metric.plugin().appliesTo(task),
                "training.monitor",
                metric.name()
                    + " does not apply to "
                    + stated
                    + "; choose another metric, or set task"));
    Optional<Choice<Loss>> loss =
        member.training().loss().filter(choice -> choice.plugin().isLogLikelihood());
    if (loss.isPresent()) {
      Range range = head.range();
      require(
          range.low() >= 0 && range.high() <= 1,
          "training.loss",
          loss.get().name()
              + " needs outputs from 0 to 1, which "
              + head.name()
              + " does not give; set "
              + key
              + " to softmax or sigmoid");
    }
  }

  /** A head that does not let quantities be shifted must be able to give them as they are. */
  void targets(Head head, Roles roles, ColumnStatistics training) {
    if (roles.task() != Task.REGRESSION || head.scaling() == Head.Scaling.SHIFT_AND_DIVIDE) {
      return;
    }
    require(
        plan.settings().series().isEmpty(),
        HEAD,
        head.name()
            + " needs the targets as they are, and the networks of a series predict its changes;"
            + " remove it, and set series.warp to sqrt or log");
    Range range = head.range();
    for (int target = 0; target < roles.targets().size(); target++) {
      NumberSummary summary = training.numbers(roles.firstTarget() + target);
      require(
          summary.min() >= range.low() && summary.max() <= range.high(),
          HEAD,
          "the target "
              + Cells.quote(roles.targets().get(target).name())
              + " runs from "
              + Cells.spell(summary.min())
              + " to "
              + Cells.spell(summary.max())
              + ", but "
              + head.name()
              + " needs values "
              + (range.low() == Double.MIN_VALUE ? "above 0" : "from " + Cells.spell(range.low()))
              + (Double.isFinite(range.high()) ? " up to " + Cells.spell(range.high()) : "")
              + "; choose another head");
    }
  }

  List<Head.Output> outputs(Supplier<List<Head.Output>> building, Head.Targets wanted) {
    List<Head.Output> outputs = under(HEAD, building);
    require(outputs != null && !outputs.isEmpty(), HEAD, "it gives no output");
    int width = outputs.get(0).value().width();
    require(
        width == wanted.width() || width == wanted.everyClass(),
        HEAD,
        "its prediction has "
            + width
            + " units, and the targets need "
            + wanted.width()
            + "; end it in dense(targets.width())");
    require(
        outputs.size() == 1 || wanted.classes().isEmpty(),
        HEAD,
        "it has outputs besides its prediction, which only a quantity can have; set task to"
            + " regression");
    require(
        outputs.size() == 1 || plan.settings().series().isEmpty(),
        HEAD,
        "it has outputs besides its prediction, and a forecast feeds only one back; remove it, and"
            + " take the bounds that nn forecast gives");
    Set<String> names = new HashSet<>();
    for (Head.Output output : outputs.subList(1, outputs.size())) {
      String named = "its output " + Cells.quote(output.name());
      require(
          NAME.matcher(output.name()).matches() && names.add(output.name()),
          HEAD,
          named + " needs a name of its own, of letters, digits, -, _ and .");
      require(
          output.value().width() == width,
          HEAD,
          named
              + " has "
              + output.value().width()
              + " units, and the prediction has "
              + width
              + "; give each a unit for each target");
    }
    return outputs;
  }

  void afterBuilding(Criterion criterion) {
    Layout layout = criterion.layout();
    Settings.Learning learning = member.training();
    require(
        learning.loss().isEmpty() || layout.outputs() == criterion.targets().width(),
        "training.loss",
        "it would train only the prediction, and not the head's other outputs; remove it");
    if (member.network().layers().isPresent() || member.network().head().isPresent()) {
      checkGraph(criterion);
    }
    String trainer = learning.trainer().name();
    Set<Trainer.Need> needs = learning.trainer().plugin().needs();
    require(
        !needs.contains(Trainer.Need.STEADY_LOSS)
            || layout.nodes().all(Primitive.Dropout.class).findAny().isEmpty(),
        "training.trainer",
        trainer + " cannot train with dropout; remove it, or train with adam");
    require(
        !needs.contains(Trainer.Need.SQUARED_LOSS)
            || learning.loss().isPresent()
            || criterion.ofEachOutput().filter(loss -> loss.name().equals("squared")).isPresent(),
        "training.trainer",
        trainer
            + " minimises the squared error only, and the head has a loss of its own; train with"
            + " lbfgs or adam");
    List<Layout.Layer> layers = layout.layers();
    require(
        !needs.contains(Trainer.Need.LINEAR_OUTPUT)
            || (!layers.isEmpty()
                && Layers.function(layers.getLast()).equals("linear")
                && layers.getLast().activated().equals(layout.output())),
        "training.trainer",
        trainer
            + " needs a network that ends in a linear dense layer; remove the head, or train with"
            + " lbfgs");
  }

  private void checkGraph(Criterion criterion) {
    Layout layout = criterion.layout();
    Nodes network = layout.nodes();
    String key = member.network().layers().isPresent() ? "network.layers" : HEAD;
    require(
        layout.parameters() > 0,
        HEAD,
        "the network has nothing to learn; end the head in a dense layer");
    require(
        network.all(Primitive.Input.class).count() == 1,
        key,
        "a plugin used a value that it kept from an earlier call; build every value anew in each"
            + " call");
    require(
        network.all(Primitive.Measure.class).findAny().isEmpty(),
        key,
        "a loss is part of the network; build it in the head's method loss");
    network
        .all(Primitive.Activate.class)
        .map(Primitive.Activate::function)
        .distinct()
        .forEach(function ->
            Slopes.faultOf(function)
                .ifPresent(fault ->
                    require(
                        false,
                        key,
                        Choice.given(function).label() + " cannot be trained: " + fault)));
    Set<Value> known = new HashSet<>(network.inOrder());
    known.add(criterion.targets());
    List<Value> ofLoss = new Nodes(List.of(criterion.loss())).inOrder();
    require(
        ofLoss.contains(criterion.targets()) && ofLoss.contains(layout.output()),
        HEAD,
        "its loss must depend on the outputs and the targets that it is given");
    require(
        ofLoss.stream()
            .filter(value -> !known.contains(value))
            .map(Value::primitive)
            .noneMatch(primitive ->
                primitive instanceof Primitive.Parameter
                    || primitive instanceof Primitive.Dense
                    || primitive instanceof Primitive.Input),
        HEAD,
        "its loss has parameters of its own, or a value from an earlier call; make such a value an"
            + " output");
  }
}
