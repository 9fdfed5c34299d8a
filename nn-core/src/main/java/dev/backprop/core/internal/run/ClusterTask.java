package dev.backprop.core.internal.run;

import dev.backprop.api.Cells;
import dev.backprop.api.Column;
import dev.backprop.api.Dataset;
import dev.backprop.api.InputException;
import dev.backprop.api.Split;
import dev.backprop.core.Cluster;
import dev.backprop.core.internal.cluster.ClusterObjective;
import dev.backprop.core.internal.cluster.PartitionObjective;
import dev.backprop.core.internal.cluster.PartitionStatistics;
import dev.backprop.core.internal.cluster.WorkerTask;
import dev.backprop.core.internal.data.ColumnFacts;
import dev.backprop.core.internal.data.DeclaredMarkers;
import dev.backprop.core.internal.data.Partition;
import dev.backprop.core.internal.data.Roles;
import dev.backprop.core.internal.data.SplitData;
import dev.backprop.core.internal.engine.NetworkObjective;
import dev.backprop.core.internal.inference.Copies;
import dev.backprop.core.internal.inference.HiddenMarkers;
import dev.backprop.core.internal.inference.Identifiers;
import dev.backprop.core.internal.options.Faults;
import dev.backprop.core.internal.options.Node;
import dev.backprop.core.internal.pipeline.Settings;
import dev.backprop.core.internal.training.Blend;
import dev.backprop.core.internal.training.FittedNetwork;
import dev.backprop.core.internal.training.NetworkSpec;
import dev.backprop.core.internal.training.NetworkTraining;
import dev.backprop.core.internal.training.Outcome;
import dev.backprop.core.internal.training.PreparedData;
import dev.backprop.core.internal.training.RunContext;
import dev.backprop.runtime.internal.kernel.Workers;
import dev.backprop.runtime.internal.model.Trained;
import dev.backprop.runtime.internal.table.Columns;
import dev.backprop.runtime.internal.table.RowHistory;
import dev.backprop.runtime.internal.table.Rows;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows that lie elsewhere. Only their statistics and gradients come here. */
final class ClusterTask implements LearningTask {
  private static final List<String> UNSUPPORTED =
      List.of(
          "test",
          "from",
          "series",
          "signals",
          "weights",
          "blend",
          "effort",
          "split.folds",
          "split.ordered",
          "training.monitor");

  private static final double HELD_OUT = 0.15;

  private final RunContext context;
  private final Cluster cluster;
  private final Settings settings;

  ClusterTask(RunContext context, Cluster cluster) {
    this.context = context;
    this.cluster = cluster;
    settings = context.plan.settings();
    Faults faults = new Faults();
    for (String key : UNSUPPORTED) {
      context
          .plan
          .written()
          .find(key)
          .filter(node ->
              !(node instanceof Node.Scalar scalar && scalar.text().matches("false|0(\\.0*)?")))
          .ifPresent(
              node -> faults.add(node.place(), key + " is not available on a cluster; remove it"));
    }
    faults.throwIfAny();
  }

  @Override
  public Optional<Choices<?>> choices() {
    return Optional.empty();
  }

  @Override
  public Outcome stated() {
    Dataset data = settings.data().plugin();
    Roles roles = Roles.of(context.plan, data.schema(), Columns.of(data), this::haveTwoValues);
    Split split =
        new Split(
            settings.split().validation().orElse(HELD_OUT),
            settings.split().test().orElse(HELD_OUT),
            false);
    WorkerTask guess =
        brief(roles.all(), roles.targets().size(), roles.group().isPresent(), split)
            .drawnBy(
                roles.group().isPresent()
                    ? List.of()
                    : IntStream.range(0, roles.all().size()).boxed().toList());
    PartitionStatistics first = survey(guess);
    WorkerTask brief = guess.drawnBy(telling(roles, first));
    PartitionStatistics survey = brief.equals(guess) ? first : survey(brief);
    PreparedData prepared =
        PreparedData.ofCluster(
            context,
            problem(roles, survey, split),
            survey,
            Math.toIntExact(survey.validationRows()));
    NetworkSpec spec = NetworkSpec.of(prepared, settings.members().get(0), 0);
    Trained start =
        prepared.standalone(FittedNetwork.soFar(spec, 0, prepared.initialParameters(spec, 0)));
    FittedNetwork fit;
    try (Cluster.Session shares = cluster.load(brief.columns(), brief.with(start, false).write());
        Workers workers = new Workers(1)) {

      ClusterObjective objective =
          new ClusterObjective(
              start.networks().get(0),
              context.kernels,
              spec.criterion(),
              new NetworkObjective.Schedule(
                  settings.seed(), false, spec.rules().epochs(), workers, () -> {}),
              shares,
              survey);
      fit =
          context.fitAlone(
              new NetworkTraining(
                  prepared,
                  spec,
                  objective,
                  new NetworkTraining.Validation(
                      prepared.rowsHeldOut(), objective::validationError),
                  context::isCancelled));
    }
    Blend blend = Blend.of(prepared, List.of(List.of(fit)));
    Trained model = prepared.standalone(fit);
    double[] sums;
    try (Cluster.Session shares = cluster.load(brief.columns(), brief.with(model, true).write())) {
      sums = shares.ask(new double[0]);
    }
    if (!settings.metrics().isEmpty()) {
      context.note("on a cluster only rms or error_rate is measured");
    }
    return new Outcome(
        blend,
        model,
        blend.settings(prepared.problem(), Optional.empty()),
        List.of(),
        PartitionObjective.evaluation(model, sums, 0).orElseThrow(),
        PartitionObjective.evaluation(model, sums, 1),
        PartitionObjective.evaluation(model, sums, 2),
        Optional.empty());
  }

  private WorkerTask brief(List<Column> columns, int targets, boolean grouped, Split split) {
    long seed = settings.split().seed().orElse(settings.seed());
    return new WorkerTask(
        columns,
        targets,
        grouped,
        settings.missing().orElse(List.of()),
        settings.notMissing(),
        List.of(),
        split,
        seed,
        "",
        false);
  }

  private PartitionStatistics survey(WorkerTask brief) {
    return PartitionStatistics.read(cluster.survey(brief.columns(), brief.write()))
        .declaring(
            settings.notMissing().stream().filter(Cells::isMissing).collect(Collectors.toSet()));
  }

  /** The columns by which copies of a row can be known; none if rows repeat for want of values. */
  private static List<Integer> telling(Roles roles, PartitionStatistics survey) {
    List<Column> all = roles.all();
    List<Integer> inputs =
        IntStream.range(0, roles.inputs().size())
            .filter(input -> !Identifiers.is(all.get(input), input, survey))
            .boxed()
            .toList();
    return roles.group().isPresent() || !Copies.areTelling(all, inputs, survey)
        ? List.of()
        : Stream.concat(inputs.stream(), IntStream.range(roles.firstTarget(), all.size()).boxed())
            .toList();
  }

  private boolean haveTwoValues(List<Column> targets) {
    return survey(brief(targets, targets.size(), false, Split.NONE)).hasTwoValuesInEachColumn();
  }

  /** One without rows. */
  private SplitData problem(Roles roles, PartitionStatistics survey, Split split) {
    Dataset data = settings.data().plugin();
    SplitData.reportUnlabelled(data, survey.readRows(), survey.labelledRows(), context::note);
    if (survey.rows() == 0 || survey.rows() > Integer.MAX_VALUE) {
      throw new InputException(
          data.label()
              + ": "
              + survey.rows()
              + " rows are left to train on; give from 1 to "
              + Integer.MAX_VALUE);
    }
    for (int index = 0; index < roles.all().size(); index++) {
      int column = index;
      if (roles.all().get(column).type() == Column.Type.NUMBER) {
        HiddenMarkers.refuse(
            settings,
            "a sample of "
                + data.label()
                + ", column "
                + Cells.quote(roles.all().get(column).name()),
            () -> survey.sample(column));
      }
    }
    Rows none = new Rows(List.of());
    Settings.Holdout stated = settings.split();
    return new SplitData(
        roles,
        SplitData.classes(data, roles, survey::labels, context::note),
        DeclaredMarkers.of(settings),
        ColumnFacts.of(settings, data),
        Partition.inOrder(
            none,
            0,
            new Settings.Holdout(
                Optional.of(split.validation()),
                Optional.of(split.test()),
                Optional.of(false),
                Optional.empty(),
                stated.group(),
                stated.seed())),
        none,
        none,
        Optional.empty(),
        needed -> RowHistory.UNKNOWN);
  }
}
