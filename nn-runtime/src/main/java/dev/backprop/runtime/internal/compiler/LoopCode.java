package dev.backprop.runtime.internal.compiler;

import dev.backprop.api.Formula;
import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.FormulaCode;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.stage.BufferRole;
import dev.backprop.runtime.internal.stage.FormulaStage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The kernel of an {@link Instruction.Loop}. It names no place and no size, so it is its own key,
 * and loops that differ only in those share it.
 *
 * @param places what it reads, and then what it writes; a formula's variables are positions here
 * @param rows those of a block, if each unit's places are looked up; 0 if all are single runs
 */
record LoopCode(
    List<Place> places, List<Instruction.Mode> modes, List<Formula> formulas, int rows) {
  private static final int WORK = 0;
  private static final int WEIGHTS = 1;
  private static final int ADDRESSES = 2;
  private static final int COUNT = 0;
  private static final int FIRST_PLACE = 1;

  /** With {@code single}, one number serves every lane. */
  record Place(Panel.Kind kind, boolean single) {}

  /** Prepares a loop to run, on as many of a team as it is worth. */
  static Runnable bind(
      Instruction.Loop loop, Panels panels, Team team, RealArray work, RealArray weights) {
    int worth = Math.min(loop.width(), team.partsFor(operations(loop, panels)));
    List<Instruction.Loop> loops = Loops.split(loop, worth, panels);
    Runnable[] parts = new Runnable[loops.size()];
    Arrays.setAll(
        parts, part -> bindPart(loops.get(part), panels, team.contexts().get(part), work, weights));
    IntConsumer job = part -> parts[part].run();
    return parts.length == 1 ? parts[0] : () -> team.run(parts.length, job);
  }

  private static long operations(Instruction.Loop loop, Panels panels) {
    List<Formula> formulas = loop.writes().stream().map(Instruction.Write::formula).toList();
    long reads = formulas.stream().flatMap(each -> each.variables().stream()).distinct().count();
    return 2
        * (reads + formulas.size() + FormulaStage.cost(formulas))
        * loop.width()
        * panels.stride;
  }

  private static Runnable bindPart(
      Instruction.Loop loop,
      Panels panels,
      KernelContext processor,
      RealArray work,
      RealArray weights) {
    List<Panel.Units> units = new ArrayList<>();
    Function<String, Formula> position =
        name -> {
          Panel.Units read = panels.unitsOf(name);
          if (!units.contains(read)) {
            units.add(read);
          }
          return new Formula.Variable(BufferRole.variable(units.indexOf(read)));
        };
    List<Formula> formulas =
        loop.writes().stream().map(write -> Formulas.rename(write.formula(), position)).toList();
    int stride = panels.stride;
    Predicate<Panel.Units> single =
        each -> each.areAllOne() && (stride == 1 || each.panel().kind.isSameForEveryRow());
    Predicate<Panel.Units> run =
        each -> each.areConsecutive() && (stride == 1 || each.panel().kind == Panel.Kind.ROWS);
    boolean flat =
        units.stream().allMatch(single.or(run))
            && loop.writes().stream()
                .map(Instruction.Write::to)
                .allMatch(stride == 1 ? Panel.Units::endPanel : run);
    List<Place> places = new ArrayList<>();
    units.forEach(each ->
        places.add(
            new Place(
                each.panel().kind,
                flat ? single.test(each) : each.panel().kind.isSameForEveryRow())));
    for (Instruction.Write write : loop.writes()) {
      units.add(write.to());
      places.add(new Place(write.to().panel().kind, false));
    }
    LoopCode code =
        new LoopCode(
            places,
            loop.writes().stream().map(Instruction.Write::mode).toList(),
            formulas,
            flat ? 0 : stride);
    int[] addresses = new int[(flat ? 1 : loop.width()) * units.size()];
    Arrays.setAll(
        addresses, index -> units.get(index % units.size()).address(index / units.size()));
    Object[] objects = {work.array(), weights.array(), addresses};
    int integers = FIRST_PLACE + units.size();
    Call call =
        code.rows == 1
            ? processor.scalarCall(code.toString(), code::emit, integers, 0, objects)
            : processor.call(code.toString(), code::emit, integers, 0, objects);
    call.integers[COUNT] = loop.width() * (flat ? stride : 1);
    call.warmUpWithAtMost(COUNT, flat ? 256 : 4);
    System.arraycopy(addresses, 0, call.integers, FIRST_PLACE, units.size());
    long operations = operations(loop, panels);
    return () -> call.run(operations);
  }

  private void emit(Code code) {
    Buffer work = code.buffer(WORK);
    Buffer weights = code.buffer(WEIGHTS);
    Function<IntFunction<Index>, List<Buffer>> buffers =
        address ->
            IntStream.range(0, places.size())
                .mapToObj(place ->
                    (places.get(place).kind() == Panel.Kind.WEIGHTS ? weights : work)
                        .at(address.apply(place)))
                .toList();
    if (rows == 0) {
      emitRun(code, buffers.apply(place -> code.integer(FIRST_PLACE + place)), code.integer(COUNT));
    } else {
      code.loop(
          Index.of(0),
          code.integer(COUNT),
          1,
          unit ->
              emitRun(
                  code,
                  buffers.apply(
                      place -> code.lookUp(ADDRESSES, unit.times(places.size()).plus(place))),
                  Index.of(rows)));
    }
  }

  private void emitRun(Code code, List<Buffer> buffers, Index count) {
    FormulaCode before =
        new FormulaCode(code, name -> buffers.get(BufferRole.buffer(name)).broadcast(code));
    Predicate<Formula> fixed =
        part ->
            part.variables().stream()
                .allMatch(name -> places.get(BufferRole.buffer(name)).single());
    formulas.forEach(formula ->
        Formulas.replace(
            formula,
            fixed,
            part -> {
              before.value(part);
              return part;
            }));
    code.eachVector(
        count,
        i -> {
          FormulaCode inside =
              before.with(name -> buffers.get(BufferRole.buffer(name)).at(i).load(code));
          List<Real> values = formulas.stream().map(inside::value).toList();
          for (int write = 0; write < values.size(); write++) {
            int place = places.size() - values.size() + write;
            Buffer to =
                buffers
                    .get(place)
                    .at(
                        places.get(place).kind() == Panel.Kind.SUMS
                            ? i.modulo(KernelContext.PADDING)
                            : i);
            Real value = values.get(write);
            to.store(
                switch (modes.get(write)) {
                  case SET -> value;
                  case ADD -> value.plus(to.load(code));
                  case MAX -> value.max(to.load(code));
                });
          }
        });
  }
}
