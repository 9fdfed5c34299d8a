package dev.backprop.core.internal.engine;

import dev.backprop.api.Cells;
import dev.backprop.api.Formula;
import dev.backprop.api.Objective;
import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.FormulaCode;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.compiler.Layout;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.matrix.RowCode;
import dev.backprop.runtime.internal.stage.FormulaStage;
import dev.backprop.runtime.internal.stage.FormulaStage.Assignment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A trainer's rule for each parameter, compiled into one pass over its vectors. */
final class UpdateKernel implements Objective.Update {
  private static final int AT = 0;
  private static final int COUNT = 1;

  private static final Pattern LINE = Pattern.compile("\\s*([\\p{L}_][\\p{L}\\d_]*)\\s*=(.*)");

  private final Layout layout;
  private final List<String> numbers;
  private final BitSet unset = new BitSet();
  private final Call[] calls;
  private final Team team;
  private final IntConsumer job = this::runPiece;
  private final Runnable beforeChange;
  private final int cost;

  // The current pass, in fields so that a step allocates nothing.
  private int at;
  private int count;
  private int pieces;

  /**
   * Compiles a rule.
   *
   * @param given the names that are vectors even if the rule does not assign them
   * @param beforeChange runs before each pass
   */
  UpdateKernel(
      Team team,
      Layout layout,
      String text,
      Set<String> given,
      Function<String, RealArray> stores,
      Runnable beforeChange) {
    this.team = team;
    this.layout = layout;
    this.beforeChange = beforeChange;
    List<Assignment> assignments =
        text.lines().filter(line -> !line.isBlank()).map(UpdateKernel::parse).toList();
    Set<String> assigned = new LinkedHashSet<>();
    Set<String> read = new LinkedHashSet<>();
    for (Assignment assignment : assignments) {
      assigned.add(assignment.variable());
      read.addAll(assignment.formula().variables());
    }
    List<String> vectors = new ArrayList<>(assigned);
    read.stream()
        .filter(name -> given.contains(name) && !assigned.contains(name))
        .forEach(vectors::add);
    List<String> scalars = read.stream().filter(name -> !vectors.contains(name)).toList();
    numbers = scalars;
    unset.set(0, scalars.size());
    cost = new FormulaStage(assignments, List.of()).cost();
    Object[] arrays = vectors.stream().map(name -> stores.apply(name).array()).toArray();
    calls =
        team.contexts().stream()
            .map(processor ->
                processor.call(
                    "rule " + assignments + vectors,
                    code -> emit(code, assignments, vectors, scalars),
                    2,
                    scalars.size(),
                    arrays.clone()))
            .toArray(Call[]::new);
    Stream.of(calls).forEach(call -> call.warmUpWithAtMost(COUNT, 256));
  }

  private static Assignment parse(String line) {
    Matcher parts = LINE.matcher(line);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "a line of a rule is 'name = formula', not " + Cells.quote(line));
    }
    return new Assignment(parts.group(1), Formula.parse(parts.group(2)));
  }

  /** Points one of the rule's vectors, by its place among them, at another store. */
  void redirect(int vector, RealArray store) {
    for (Call call : calls) {
      call.objects[vector] = store.array();
    }
  }

  @Override
  public void set(String name, double value) {
    int slot = numbers.indexOf(name);
    if (slot < 0) {
      throw new IllegalArgumentException("the rule has no number " + name + "; it has " + numbers);
    }
    for (Call call : calls) {
      call.numbers[slot] = value;
    }
    unset.clear(slot);
  }

  @Override
  public void apply() {
    run(null);
  }

  @Override
  public void apply(Objective.Role role) {
    run(role);
  }

  private void run(Objective.@Nullable Role only) {
    if (!unset.isEmpty()) {
      throw new IllegalStateException(
          "the rule's number " + numbers.get(unset.nextSetBit(0)) + " has not been set");
    }
    beforeChange.run();
    List<Layout.Span> spans = layout.spans();
    for (int index = 0; index < spans.size(); index++) {
      Layout.Span span = spans.get(index);
      if (only == null || span.role() == only) {
        at = span.at();
        count = (span.rows() - 1) * span.pitch() + span.width();
        pieces = team.partsFor((long) cost * count);
        team.run(pieces, job);
      }
    }
  }

  private void runPiece(int piece) {
    int first = Team.start(count, piece, pieces, KernelContext.PADDING);
    int length = Team.start(count, piece + 1, pieces, KernelContext.PADDING) - first;
    Call call = calls[piece];
    call.integers[AT] = at + first;
    call.integers[COUNT] = length;
    call.run((long) cost * length);
  }

  private static void emit(
      Code code, List<Assignment> assignments, List<String> vectors, List<String> scalars) {
    Index at = code.integer(AT);
    List<Buffer> buffers =
        IntStream.range(0, vectors.size()).mapToObj(slot -> code.buffer(slot).at(at)).toList();
    List<Real> values = IntStream.range(0, scalars.size()).mapToObj(code::number).toList();
    code.eachVector(
        code.integer(COUNT),
        i -> {
          Function<String, Buffer> place = name -> buffers.get(vectors.indexOf(name)).at(i);
          FormulaCode formulas =
              new FormulaCode(
                  code,
                  name ->
                      vectors.contains(name)
                          ? place.apply(name).load(code)
                          : values.get(scalars.indexOf(name)));
          FormulaStage.assign(formulas, assignments)
              .forEach((name, value) -> place.apply(name).store(RowCode.flushed(code, value)));
        });
  }
}
