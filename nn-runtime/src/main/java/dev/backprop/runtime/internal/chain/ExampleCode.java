package dev.backprop.runtime.internal.chain;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.HotSpot;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.compiler.Activation;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.ColumnGroup;
import dev.backprop.runtime.internal.matrix.RowCode;
import dev.backprop.runtime.internal.stage.BufferRole;
import dev.backprop.runtime.internal.stage.FormulaStage;
import dev.backprop.runtime.internal.stage.PluginStage;
import dev.backprop.runtime.internal.stage.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/**
 * Emits the code that takes one example through a chain of dense layers: steps c to f of the
 * classic algorithm. Every position is a constant, so nothing is looked up between the steps.
 *
 * <p>Lanes run across a layer's units. The way back needs the weights in [to][from] order, so each
 * layer but the first has a transposed copy, which receives the same corrections.
 */
public final class ExampleCode {
  static final int WORK = 0;
  static final int WEIGHTS = 1;
  public static final int EXAMPLES = 2;
  public static final int ORDER = 3;
  public static final int TRANSPOSED = 4;
  public static final int VELOCITY = 5;
  public static final int TRANSPOSED_VELOCITY = 6;
  public static final int LOSSES = 7;
  public static final int LOSS = 8;

  private static final int SCRATCH = 9;

  /** The first of the slots, one for each layer, that hold opaque functions. */
  private static final int FUNCTIONS = SCRATCH + PluginStage.SCRATCH_ARRAYS;

  public static final int FROM = 0;
  public static final int TO = 1;

  /** Minus the learning rate. */
  public static final int STEP = 0;

  public static final int MOMENTUM = 1;

  /** The cost of a stage that can share a method, and so its registers, with the step before it. */
  private static final int SMALL_STAGE = 26;

  private final List<Shape> layers = new ArrayList<>();
  private final int top;
  private final boolean momentum;

  /** What the code needs of a layer. It holds no plugin, since the code is cached. */
  private record Shape(
      int inputs,
      int units,
      int at,
      int pitch,
      int learntAt,
      int learnt,
      int feedAt,
      int buffersAt,
      int bufferSize,
      int transposedAt,
      List<Stage> forward,
      List<Stage> backward) {}

  /** With a workspace for prediction, only {@link #emitForward} may be used. */
  public ExampleCode(Layout layout, Workspace space, boolean momentum) {
    this.momentum = momentum;
    top = layout.layers().size() - 1;
    for (int index = 0; index <= top; index++) {
      Layout.Layer layer = layout.layers().get(index);
      Activation activation = layer.activation();
      layers.add(
          new Shape(
              layer.inputs(),
              layer.units(),
              layer.at(),
              layer.pitch(),
              layer.learntAt(),
              activation.learnt().size(),
              space.feedAt(index),
              space.at(index, BufferRole.OUTPUT),
              space.bufferSize(index),
              transposedAt(layout, index),
              space.stages.get(index).forward(),
              space.stages.get(index).backward()));
    }
  }

  /** Where a layer's transposed weights start; for the number of layers, their total length. */
  public static int transposedAt(Layout layout, int layer) {
    int at = 0;
    for (int index = 1; index < layer; index++) {
      at += layout.layers().get(index).units() * layout.layers().get(index - 1).pitch();
    }
    return at;
  }

  /** Names everything that the code depends on. */
  public String key() {
    StringBuilder key = new StringBuilder("momentum ").append(momentum);
    for (Shape layer : layers) {
      key.append(' ').append(layer.inputs()).append('>').append(layer.units());
      layer.forward().forEach(stage -> key.append(' ').append(stage.key()));
      layer.backward().forEach(stage -> key.append(' ').append(stage.key()));
    }
    return key.toString();
  }

  /** Takes the inputs in the workspace to its outputs. */
  public void emitForward(Code code) {
    for (int index = 0; index <= top; index++) {
      forward(code, index, Index.of(layers.get(0).feedAt()));
    }
  }

  /** Trains on the examples from position {@link #FROM} up to {@link #TO} of the order. */
  public void emitTraining(Code code) {
    int width = 1 + layers.get(0).inputs() + layers.get(top).units();
    code.loop(
        code.integer(FROM),
        code.integer(TO),
        1,
        position -> {
          Index example = code.let(code.lookUp(ORDER, position).times(width));
          for (int index = 0; index <= top; index++) {
            forward(code, index, example);
          }
          for (int index = top; index >= 0; index--) {
            backward(code, index, example);
          }
        });
  }

  private void forward(Code code, int index, Index example) {
    Shape layer = layers.get(index);
    Step nets = (part, row, group) -> nets(part, index, row, group);
    parts(code, index, example, nets, layer.inputs() + 1 <= HotSpot.UNROLLED / 3, layer.forward());
  }

  private void backward(Code code, int index, Index example) {
    Shape layer = layers.get(index);
    if (index > 0) {
      parts(
          code,
          index - 1,
          example,
          (part, row, group) -> passDown(part, index, group),
          true,
          layers.get(index - 1).backward());
    }
    parts(
        code,
        index,
        example,
        (part, row, group) -> correct(part, index, row, group),
        false,
        List.of());
    if (index == top || layer.learnt() > 0) {
      code.part(example, (part, row) -> tally(part, index));
    }
  }

  /** Work on one group of a layer's units, for the example that starts at {@code row}. */
  private interface Step {
    void emit(Code code, Index row, ColumnGroup group);
  }

  /**
   * Emits a step over a layer's units and then its stages, each as a part. A short step on a single
   * vector shares one part, and so its registers, with a small stage.
   */
  private void parts(
      Code code, int index, Index example, Step step, boolean isShort, List<Stage> stages) {
    int units = layers.get(index).units();
    List<BiConsumer<Code, Index>> parts = new ArrayList<>();
    for (ColumnGroup group : RowCode.groups(code, units, momentum)) {
      parts.add((part, row) -> step.emit(part, row, group));
    }
    stages.forEach(stage -> parts.add((part, row) -> stage(part, index, stage, row)));
    if (isShort
        && units <= code.lanes()
        && !code.target().isDouble()
        && code.target().fused()
        && stages.size() == 1
        && stages.get(0) instanceof FormulaStage stage
        && stage.cost() <= SMALL_STAGE) {
      code.part(example, (part, row) -> parts.forEach(each -> each.accept(part, row)));
    } else {
      parts.forEach(each -> code.part(example, each));
    }
  }

  private void stage(Code code, int index, Stage stage, Index row) {
    Shape layer = layers.get(index);
    Buffer work = code.buffer(WORK);
    Buffer targets = code.buffer(EXAMPLES).at(row.plus(1 + layers.get(0).inputs()));
    IntFunction<Buffer> buffers =
        buffer ->
            buffer == BufferRole.TARGET.buffer()
                ? targets
                : work.at(layer.buffersAt() + buffer * layer.bufferSize());
    stage.emit(
        code,
        new Stage.Site(
            buffers,
            Index.of(layer.units()),
            code.buffer(WEIGHTS).at(layer.learntAt()),
            FUNCTIONS + index,
            LOSS,
            SCRATCH));
  }

  private void nets(Code code, int index, Index row, ColumnGroup group) {
    Shape layer = layers.get(index);
    RowCode.nets(
        code,
        feed(code, index, row),
        code.buffer(WEIGHTS).at(layer.at()),
        signal(code, layer, BufferRole.NET),
        layer.inputs(),
        layer.units(),
        group);
  }

  /** Step d: Σ W·G for the layer below, from each weight as it was before its correction. */
  private void passDown(Code code, int index, ColumnGroup group) {
    Shape layer = layers.get(index);
    Shape below = layers.get(index - 1);
    Buffer deltas = signal(code, layer, BufferRole.DELTA);
    Buffer outputs = signal(code, below, BufferRole.OUTPUT);
    Corrector corrector = new Corrector(code, TRANSPOSED, TRANSPOSED_VELOCITY);
    Real step = code.number(STEP);
    group.each(
        code,
        columns -> {
          List<Code.Variable> sums = RowCode.zeros(code, columns.size());
          RowCode.sweep(
              code,
              layer.units(),
              2 + (2 + corrector.operations()) * columns.size(),
              to -> {
                Real delta = code.let(deltas.at(to).broadcast(code));
                Real scaled = code.let(delta.times(step));
                for (int v = 0; v < columns.size(); v++) {
                  Index at =
                      to.times(below.pitch()).plus(columns.get(v)).plus(layer.transposedAt());
                  Real before =
                      corrector.correct(at, outputs.at(columns.get(v)).load(code), scaled);
                  sums.get(v).set(delta.timesPlus(before, sums.get(v).get()));
                }
              });
          RowCode.store(signal(code, below, BufferRole.DELTA), columns, sums);
        });
  }

  /** Steps e and f: W += L·G·X. */
  private void correct(Code code, int index, Index row, ColumnGroup group) {
    Shape layer = layers.get(index);
    Buffer feed = feed(code, index, row);
    Buffer deltas = signal(code, layer, BufferRole.DELTA);
    Corrector corrector = new Corrector(code, WEIGHTS, VELOCITY);
    Real step = code.number(STEP);
    group.each(
        code,
        columns -> {
          List<Real> scaled =
              columns.stream()
                  .map(column -> code.let(deltas.at(column).load(code).times(step)))
                  .toList();
          RowCode.sweep(
              code,
              layer.inputs() + 1,
              1 + corrector.operations() * columns.size(),
              from -> {
                Real input = code.let(feed.at(from).broadcast(code));
                for (int v = 0; v < columns.size(); v++) {
                  corrector.correct(
                      from.times(layer.pitch()).plus(columns.get(v)).plus(layer.at()),
                      input,
                      scaled.get(v));
                }
              });
        });
  }

  /** Corrects the layer's learnt constants, and adds up the output layer's losses. */
  private void tally(Code code, int index) {
    Shape layer = layers.get(index);
    correctLearnt(code.scalar(), layer);
    if (index == top) {
      Buffer losses = signal(code, layer, BufferRole.LOSS);
      Buffer totals = code.buffer(LOSSES);
      code.eachVector(
          Index.of(layer.units()),
          i -> totals.at(i).store(totals.at(i).load(code).plus(losses.at(i).load(code))));
    }
  }

  private void correctLearnt(Code code, Shape layer) {
    for (int constant = 0; constant < layer.learnt(); constant++) {
      Buffer slopes = signal(code, layer, BufferRole.LEARNT).at(constant * layer.bufferSize());
      Code.Variable sum = code.variable(code.constant(0));
      code.eachVector(
          Index.of(layer.units()), unit -> sum.set(sum.get().plus(slopes.at(unit).load(code))));
      new Corrector(code, WEIGHTS, VELOCITY)
          .correct(Index.of(layer.learntAt() + constant), sum.get(), code.number(STEP));
    }
  }

  /** Corrects the weights in one array, with momentum if there is any. */
  private final class Corrector {
    private final Code code;
    private final Buffer weights;
    private final Buffer velocities;
    private final Real decay;

    Corrector(Code code, int weightSlot, int velocitySlot) {
      this.code = code;
      weights = code.buffer(weightSlot);
      velocities = momentum ? code.buffer(velocitySlot) : weights;
      decay = momentum ? code.number(MOMENTUM) : code.constant(0);
    }

    /** The vector operations that a correction takes. */
    int operations() {
      return momentum ? 11 : 3;
    }

    /** Adds a · b to the weights at a position, and returns what they were. */
    Real correct(Index at, Real a, Real b) {
      Real before = code.let(weights.at(at).load(code));
      if (momentum) {
        Real velocity =
            RowCode.flushed(code, a.timesPlus(b, velocities.at(at).load(code).times(decay)));
        velocities.at(at).store(velocity);
        weights.at(at).store(before.plus(velocity));
      } else {
        weights.at(at).store(a.timesPlus(b, before));
      }
      return before;
    }
  }

  private Buffer feed(Code code, int index, Index row) {
    return index == 0
        ? code.buffer(EXAMPLES).at(row)
        : code.buffer(WORK).at(layers.get(index).feedAt());
  }

  private static Buffer signal(Code code, Shape layer, BufferRole signal) {
    return code.buffer(WORK).at(layer.buffersAt() + signal.buffer() * layer.bufferSize());
  }

  /** The object arguments, with the workspace standing in wherever a slot is not used. */
  public static Object[] arguments(Layout layout, Workspace space, RealArray weights) {
    Object[] objects = new Object[FUNCTIONS + layout.layers().size()];
    Arrays.fill(objects, space.store.array());
    objects[WEIGHTS] = weights.array();
    int widest = layout.layers().stream().mapToInt(Layout.Layer::units).max().orElseThrow();
    System.arraycopy(PluginStage.scratch(widest), 0, objects, SCRATCH, PluginStage.SCRATCH_ARRAYS);
    for (int index = 0; index < layout.layers().size(); index++) {
      if (layout.layers().get(index).activation() instanceof Activation.Opaque opaque) {
        objects[FUNCTIONS + index] = opaque.function();
      }
    }
    return objects;
  }
}
