package dev.backprop.runtime.internal.compiler;

import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.matrix.Product;
import dev.backprop.runtime.internal.matrix.Product.Matrix;
import dev.backprop.runtime.internal.matrix.Transposer;
import dev.backprop.runtime.internal.stage.BufferRole;
import dev.backprop.runtime.internal.stage.PluginStage;
import dev.backprop.runtime.internal.stage.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A graph's kernels with a workspace of their own, for a block of rows or for one. Used by one
 * thread at a time.
 */
public final class CompiledGraph {
  /** The most rows in a block: four of the widest vectors, so a panel's row is one tile wide. */
  public static final int MAX_ROWS = 64;

  private static final int WORK = 0;

  private static final int PLUGIN = 1;
  private static final int SCRATCH = 2;

  public final RealArray store;

  /** The distance from one unit's values to the next unit's. */
  public final int stride;

  private final Team team;
  private final KernelContext processor;
  private final RealArray weights;
  private final ForwardCompiler graph;
  private final boolean training;
  private final List<Instruction> ahead;
  private final IntConsumer[] forward;
  private final List<Instruction> backward;

  /** For prediction. */
  public CompiledGraph(KernelContext processor, Layout layout, RealArray weights, int stride) {
    this(
        Team.alone(processor),
        weights,
        new ForwardCompiler(layout, List.of(layout.input(), layout.output()), stride, false),
        null);
  }

  /** For training, if there is a way back. */
  public CompiledGraph(
      Team team, RealArray weights, ForwardCompiler graph, @Nullable BackwardCompiler slopes) {
    this.team = team;
    processor = team.own();
    this.weights = weights;
    this.graph = graph;
    training = slopes != null;
    stride = graph.panels.stride;
    ahead = Loops.simplified(slopes == null ? graph.instructions : slopes.forward, graph.panels);
    backward = slopes == null ? List.of() : Loops.simplified(slopes.backward, graph.panels);
    store = graph.panels.store(processor);
    forward = ahead.stream().map(this::bind).toArray(IntConsumer[]::new);
  }

  /** Where the panel of a root or of a dense layer starts. */
  public int at(Value value) {
    return graph.panelOf(value).at;
  }

  /** Computes every value, for the first {@code rows} rows of the input panels. */
  public void run(int rows) {
    runFrom(0, rows);
  }

  /** Whether the first thing that it computes is a layer's nets, as in any chain. */
  public boolean beginsWith(Layout.Layer layer) {
    return ahead.getFirst() instanceof Instruction.Nets nets && nets.layer().equals(layer);
  }

  /** As {@link #run}, where the nets that it {@link #beginsWith} are already in their panel. */
  public void runFromFirstNets(int rows) {
    runFrom(1, rows);
  }

  private void runFrom(int first, int rows) {
    for (int index = first; index < forward.length; index++) {
      forward[index].accept(rows);
    }
  }

  List<Instruction> backward() {
    return backward;
  }

  /** The sum of a panel, over some units and rows. */
  public double sum(int at, int units, int rows) {
    double sum = 0;
    for (int unit = 0; unit < units; unit++) {
      sum += store.sum(at + unit * stride, rows);
    }
    return sum;
  }

  /** Prepares to move a panel to or from rows. */
  public Transposer transposer(Transposer.Way way, Precision ofRows, int at, int units) {
    return new Transposer(team, way, ofRows, store, stride, at, units);
  }

  /** Prepares an instruction to run on a number of rows. */
  IntConsumer bind(Instruction instruction) {
    return switch (instruction) {
      case Instruction.Loop loop -> {
        Runnable kernel = LoopCode.bind(loop, graph.panels, team, store, weights);
        yield rows -> kernel.run();
      }
      case Instruction.Nets nets when stride == 1 ->
          new RowProducts(processor, store, weights).nets(nets);
      case Instruction.PassDown down when stride == 1 ->
          new RowProducts(processor, store, weights).passDown(down);
      case Instruction.Nets nets -> nets(nets);
      case Instruction.PassDown down -> {
        Layout.Layer layer = down.layer();
        Product product =
            new Product(
                team,
                new Matrix(weights.array(), layer.weightsAt(), layer.pitch(), 1),
                matrix(down.deltas().at),
                matrix(down.slopes().at),
                layer.inputs(),
                stride,
                layer.units());
        int depth = layer.units();
        int steps = layer.stepsIn(down.deltas());
        int feed = (layer.inputs() + 1) * stride;
        yield rows -> {
          for (int step = 0; step < steps; step++) {
            product.shift(0, step * depth * stride, step * feed);
            product.run(rows, depth, down.adds());
          }
        };
      }
      default -> call((Instruction.PluginCall) instruction);
    };
  }

  /** The panel that starts at a place, with a row for each unit. */
  public Matrix matrix(int at) {
    return new Matrix(store.array(), at, stride, 1);
  }

  private IntConsumer nets(Instruction.Nets nets) {
    Layout.Layer layer = nets.layer();
    int depth = layer.inputs() + 1;
    Product product =
        new Product(
            team,
            new Matrix(weights.array(), layer.at(), 1, layer.pitch()),
            matrix(nets.inputs().at - stride),
            matrix(nets.nets().at),
            layer.units(),
            stride,
            depth);
    int piece = Product.piece(depth, Product.isTall(layer.units()), !training);
    int steps = layer.stepsIn(nets.nets());
    int results = layer.units() * stride;
    return rows -> {
      for (int step = 0; step < steps; step++) {
        product.shift(0, step * depth * stride, step * results);
        product.run(rows, depth, piece, false);
      }
    };
  }

  private IntConsumer call(Instruction.PluginCall instruction) {
    PluginStage stage = instruction.stage();
    int count = instruction.result().width * stride;
    List<Integer> signals =
        Stream.concat(
                stage.arguments().stream(),
                stage.results().stream().map(PluginStage.Result::signal))
            .map(BufferRole::buffer)
            .toList();
    Call call =
        processor.call(
            stage.key(),
            code -> {
              Buffer work = code.buffer(WORK);
              List<Buffer> buffers =
                  IntStream.range(0, signals.size())
                      .mapToObj(slot -> work.at(code.integer(slot)))
                      .toList();
              stage.emit(
                  code,
                  new Stage.Site(
                      signal -> buffers.get(signals.indexOf(signal)),
                      code.integer(signals.size()),
                      work,
                      PLUGIN,
                      PLUGIN,
                      SCRATCH));
            },
            signals.size() + 1,
            0,
            Stream.concat(
                    Stream.of(store.array(), instruction.plugin()),
                    Stream.of(PluginStage.scratch(count)))
                .toArray());
    Arrays.setAll(
        call.integers, slot -> slot < signals.size() ? instruction.panels().get(slot).at : count);
    long work = 2L * stage.cost() * count;
    return rows -> call.run(work);
  }
}
