package dev.backprop.core.internal.training;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Loss;
import dev.backprop.api.Task;
import dev.backprop.api.Trainer;
import dev.backprop.api.TransferFunction;
import dev.backprop.api.graph.Head;
import dev.backprop.api.graph.Primitive;
import dev.backprop.api.graph.Value;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.options.Choice;
import dev.backprop.core.internal.options.OptionsWriter;
import dev.backprop.core.internal.pipeline.NetworkBuilder;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.Criterion;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.graph.Graph;
import dev.backprop.runtime.internal.graph.Op;
import dev.backprop.runtime.internal.table.Labels;
import dev.backprop.runtime.internal.util.PluginUse;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One network of a run, with what its settings left unsaid decided.
 *
 * @param member its settings, with the stopping rules stated and, unless it has a head, the output
 *     function and the loss
 * @param extras the names of its outputs after the prediction
 * @param index its place among the networks that are trained together
 */
public record NetworkSpec(
    Settings.Member member,
    List<String> extras,
    TargetEncoding targets,
    Layout layout,
    Criterion criterion,
    StopRules rules,
    int index) {
  public static NetworkSpec of(PreparedData prepared, Settings.Member given, int index) {
    Plan plan = prepared.plan();
    Task task = prepared.problem().roles().task();
    StopRules rules =
        StopRules.of(plan, given.training(), prepared.rowsOfAFold(), prepared.validates());
    Settings.Member member = completed(plan, given, task == Task.CLASSIFICATION, rules);
    Settings.Network network = member.network();
    Head head = NetworkBuilder.head(network);
    NetworkChecks checks = new NetworkChecks(plan, member);
    checks.beforeBuilding(head, task);
    checks.targets(head, prepared.problem().roles(), prepared.statistics());
    Layout layout;
    TargetEncoding targets;
    List<String> extras;
    if (prepared.warmStart().isPresent()) {
      WarmStart old = prepared.warmStart().get();
      layout = old.network(index).layout();
      targets = TargetEncoding.of(old.model, old.network(index));
      extras = old.model.extras();
    } else {
      Value x = prepared.inputs().value();
      Value input = x.hasTime() ? x.operands().getFirst() : x;
      Head.Targets wanted =
          new Head.Targets(
              prepared.problem().roles().targets().size(),
              prepared.problem().classes().stream().map(Labels::size).toList());
      Value body =
          checks.under("network.layers", () -> NetworkBuilder.body(network, x, plan.registry()));
      List<Head.Output> outputs = checks.outputs(() -> head.outputs(body, wanted), wanted);
      List<Head.Output> further = outputs.subList(1, outputs.size());
      Value output = Value.concatenate(outputs.stream().map(Head.Output::value).toList());
      layout =
          x.hasTime()
              ? checks.under("network.layers", () -> new Layout(input, output))
              : new Layout(input, output);
      targets =
          new TargetEncoding(
              prepared.problem(),
              prepared.statistics(),
              head,
              outputs.get(0).value().width(),
              further.stream().map(Head.Output::unit).toList(),
              plan.settings());
      extras = further.stream().map(Head.Output::name).toList();
    }
    Criterion criterion =
        checks.under(
            "network.head",
            () ->
                Criterion.of(
                    layout,
                    targets.units(),
                    NetworkBuilder.loss(member.training().loss(), () -> head),
                    network.dropout(),
                    prepared.problem().weights().isPresent()));
    checks.afterBuilding(criterion);
    return new NetworkSpec(member, extras, targets, layout, criterion, rules, index);
  }

  private static Settings.Member completed(
      Plan plan, Settings.Member given, boolean classifies, StopRules rules) {
    Settings.Network network = given.network();
    Set<Trainer.Need> needs = given.training().trainer().plugin().needs();
    Optional<Choice<Loss>> loss = given.training().loss();
    if (network.head().isEmpty()) {
      boolean linear = !classifies || needs.contains(Trainer.Need.LINEAR_OUTPUT);
      Choice<TransferFunction> output =
          network
              .output()
              .orElseGet(
                  () -> plan.byDefault(TransferFunction.class, linear ? "linear" : "softmax"));
      network = network.withOutput(output);
      boolean likelihood =
          classifies
              && output.plugin() instanceof Head
              && !needs.contains(Trainer.Need.SQUARED_LOSS);
      loss =
          loss.or(() ->
              Optional.of(plan.byDefault(Loss.class, likelihood ? "cross-entropy" : "squared")));
    } else if (classifies && needs.contains(Trainer.Need.SQUARED_LOSS)) {
      // Probabilities that are best by squared error are still probabilities.
      loss = loss.or(() -> Optional.of(plan.byDefault(Loss.class, "squared")));
    }
    return new Settings.Member(
        given.weight(), given.seed(), network, given.training().with(loss, rules.stated()));
  }

  /**
   * The activations that are Java code, as the pipeline chose them or else as a layer made them.
   */
  private List<PluginUse<?>> plugins() {
    List<Choice<?>> chosen = member.network().choices();
    return layout
        .nodes()
        .all(Primitive.Activate.class)
        .filter(activate -> activate.formula().isEmpty())
        .<PluginUse<?>>map(activate -> Choice.among(chosen, activate.function()))
        .toList();
  }

  /** By this a checkpoint knows it again, so its spelling is part of the format. */
  String identity() {
    return OptionsWriter.of(member).toString() + layout.shape();
  }

  /** What is equal for designs that encode their targets alike. */
  Object ending() {
    Settings.Network network = member.network();
    return OptionsWriter.of(
        network.head().isPresent() ? network.head().get() : network.output().orElseThrow());
  }

  /** A few words that tell it from the other networks of a run. */
  public String describe() {
    Settings.Network network = member.network();
    return network
            .layers()
            .map(layers -> layers.stream().map(Choice::name).collect(joining("-")))
            .orElseGet(() ->
                network.hidden().isEmpty()
                    ? "no hidden layer"
                    : network.hidden().stream().map(String::valueOf).collect(joining("-"))
                        + " "
                        + network.activationOf(0).name())
        + network
            .embedding()
            .filter(waves -> waves.waves() > 0)
            .map(waves -> ", waves at " + Cells.spell(waves.frequency()))
            .orElse("")
        + (network.dropout() > 0 ? ", dropout " + Cells.spell(network.dropout()) : "")
        + ", "
        + member.training().trainer().name();
  }

  /**
   * Adds a trained network to a graph, after the operation that encodes its inputs, and returns the
   * operation that gives its scores.
   */
  int addTo(Graph.Builder graph, int encoded, double[] parameters, Precision precision) {
    return targets.decode(
        graph,
        graph.add(
            new Op.Network(
                encoded, precision, layout, plugins(), layout.store(precision, parameters))));
  }
}
