package dev.backprop.core.internal.training;

import dev.backprop.api.Column;
import dev.backprop.api.Split;
import dev.backprop.api.TrainingListener;
import dev.backprop.core.Backprop;
import dev.backprop.core.Kernels;
import dev.backprop.core.Precision;
import dev.backprop.core.internal.data.Problem;
import dev.backprop.core.internal.data.Rows;
import dev.backprop.core.internal.encoding.InputEncoding;
import dev.backprop.core.internal.encoding.RawInputs;
import dev.backprop.core.internal.encoding.TargetEncoding;
import dev.backprop.core.internal.engine.Examples;
import dev.backprop.core.internal.engine.Layout;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.engine.Workers;
import dev.backprop.core.internal.graph.Graph;
import dev.backprop.core.internal.graph.Op;
import dev.backprop.core.internal.graph.Runner;
import dev.backprop.core.internal.kernel.Processor;
import dev.backprop.core.internal.model.Trained;
import dev.backprop.core.internal.pipeline.Effective;
import dev.backprop.core.internal.pipeline.Plan;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.pipeline.Softmax;
import dev.backprop.core.internal.plugin.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** A run with its data loaded and encoded, and its network laid out. */
record Setup(
    Plan plan,
    Problem problem,
    Design design,
    InputEncoding inputs,
    TargetEncoding targets,
    Layout layout) {
  static Setup of(Plan plan, Runnable checkpoint, Consumer<String> notes) {
    Settings settings = plan.settings();
    Problem problem = Problem.load(plan, checkpoint, notes);
    Design design = Design.of(plan, problem.roles().task());
    TargetEncoding targets =
        new TargetEncoding(
            problem, design.output().range(), design.output() instanceof Softmax, settings.scale());
    // A worked example, which gives its weights or its numbers as they are, keeps the data's order.
    boolean byName = settings.scale() && settings.network().weights().isEmpty();
    InputEncoding inputs =
        InputEncoding.fit(
            problem.roles().inputs(), problem.training(), settings.scale(), byName, notes);
    List<Integer> shape = new ArrayList<>(settings.network().hidden());
    shape.add(0, inputs.width());
    shape.add(targets.units());
    return new Setup(
        plan,
        problem,
        design,
        inputs,
        targets,
        new Layout(shape, design.activations(targets.groups())));
  }

  NetworkObjective objective(Kernels kernels, Workers workers, Runnable checkpoint) {
    Settings settings = plan.settings();
    return new NetworkObjective(
        new Processor(settings.precision(), kernels),
        layout,
        InitialParameters.of(plan, design, layout),
        encode(problem.training()),
        design.loss().plugin(),
        new NetworkObjective.Schedule(
            settings.seed(), settings.training().shuffle(), workers, checkpoint));
  }

  /** Encodes by the very graph that the model will hold. */
  Examples encode(Rows rows) {
    int width = inputs.width();
    Examples examples =
        new Examples(plan.settings().precision(), rows.size(), width, targets.units());
    Runner runner = new Runner(inputs.graph(), Kernels.PLAIN);
    RawInputs raw = new RawInputs(inputs.columns());
    double[] encodedTargets = new double[targets.units()];
    int next = 0;
    for (Rows.Part part : rows.parts()) {
      for (int from = 0; from < part.size(); from += Runner.BLOCK) {
        int count = Math.min(Runner.BLOCK, part.size() - from);
        raw.fill(part, from, count, IntUnaryOperator.identity(), runner.input(count));
        runner.run(count);
        for (int row = 0; row < count; row++) {
          targets.encode(
              part.table(), inputs.columns().size(), part.row(from + row), encodedTargets);
          examples.set(
              next++, runner.values(inputs.graph().last()), row * width, encodedTargets, 0);
        }
      }
    }
    return examples;
  }

  Trained model(double[] parameters, StopRules rules, TrainingListener.Finish finish) {
    Precision precision = plan.settings().precision();
    Graph.Builder graph = inputs.graph().extend();
    int network =
        graph.add(
            new Op.Network(
                inputs.graph().last(),
                precision,
                layout,
                design.savedFunctions(),
                layout.store(precision, parameters)));
    int scores = targets.decode(graph, network);
    if (!problem.classes().isEmpty()) {
      graph.add(new Op.Normalise(scores, targets.groups()));
    }
    Map<String, Object> history = new LinkedHashMap<>();
    history.put("backprop", Backprop.version());
    history.put("rows", problem.training().size());
    history.put("epochs", finish.epochs());
    history.put("kept_epoch", finish.keptEpoch());
    history.put("stop", Suggestions.folded(finish.reason().name()));
    return new Trained(
        inputs.columns(),
        targetNames(),
        problem.classes(),
        graph.build(),
        scores,
        targets.baseline(),
        Effective.of(decided(rules)),
        history);
  }

  private List<String> targetNames() {
    return problem.roles().targets().stream().map(Column::name).toList();
  }

  /** The settings with every choice that the run made for itself stated. */
  private Settings decided(StopRules rules) {
    Settings given = plan.settings();
    Settings.Network network = given.network();
    Settings.Learning learning = given.training();
    Split split = problem.split();
    return new Settings(
        given.data(),
        given.test(),
        targetNames(),
        given.ignore(),
        given.categories(),
        Optional.of(problem.roles().task()),
        new Settings.Holdout(
            Optional.of(split.validation()),
            Optional.of(split.test()),
            Optional.of(split.ordered())),
        given.scale(),
        new Settings.Network(
            network.hidden(),
            network.activation(),
            Optional.of(design.functions().get(network.hidden().size())),
            network.weights(),
            network.thresholds()),
        new Settings.Learning(
            learning.trainer(),
            Optional.of(design.loss()),
            Optional.of(rules.stated()),
            learning.shuffle(),
            learning.keep()),
        design.metrics(),
        given.listeners(),
        given.plugins(),
        given.precision(),
        given.seed());
  }
}
