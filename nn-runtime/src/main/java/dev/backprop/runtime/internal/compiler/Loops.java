package dev.backprop.runtime.internal.compiler;

import dev.backprop.api.Formula;
import dev.backprop.runtime.internal.kernel.Team;
import dev.backprop.runtime.internal.stage.LargeFormulas;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Rewrites loops as those that a kernel can run well. */
final class Loops {
  private Loops() {}

  static List<Instruction> simplified(List<Instruction> instructions, Panels panels) {
    return instructions.stream()
        .flatMap(instruction ->
            instruction instanceof Instruction.Loop loop
                ? (panels.stride == 1 ? acrossUnits(loop, panels) : List.of(loop))
                    .stream().flatMap(each -> small(each, panels))
                : Stream.of(instruction))
        .toList();
  }

  /**
   * With a single row, lanes run across units, which must then be neighbours. So any others are
   * moved by loops of their own, before and after the formula.
   */
  private static List<Instruction.Loop> acrossUnits(Instruction.Loop loop, Panels panels) {
    if (loop.writes().stream().noneMatch(write -> write.formula() instanceof Formula.Operation)) {
      return List.of(loop);
    }
    List<Instruction.Loop> before = new ArrayList<>();
    List<Instruction.Loop> after = new ArrayList<>();
    Map<String, Formula> moved = new HashMap<>();
    Function<String, Formula> move =
        name -> {
          Panel.Units units = panels.unitsOf(name);
          if (units.areConsecutive() || units.areAllOne()) {
            return panels.variable(units);
          }
          Panel.Units place = panels.rows(loop.width()).all();
          before.add(new Instruction.Loop(place, Instruction.Mode.SET, panels.variable(units)));
          return panels.variable(place);
        };
    List<Instruction.Write> writes = new ArrayList<>();
    for (Instruction.Write write : loop.writes()) {
      Formula formula = Formulas.rename(write.formula(), name -> moved.computeIfAbsent(name, move));
      if (write.to().endPanel()) {
        writes.add(new Instruction.Write(write.to(), write.mode(), formula));
      } else {
        Panel.Units place = panels.rows(loop.width()).all();
        writes.add(new Instruction.Write(place, Instruction.Mode.SET, formula));
        after.add(new Instruction.Loop(write.to(), write.mode(), panels.variable(place)));
      }
    }
    return Stream.of(before, List.of(new Instruction.Loop(writes)), after)
        .flatMap(List::stream)
        .toList();
  }

  /**
   * A loop as some that can run at once, or as it is if two of them would write one unit. No loop
   * reads what it writes, other than by its mode.
   */
  static List<Instruction.Loop> split(Instruction.Loop loop, int count, Panels panels) {
    if (count == 1) {
      return List.of(loop);
    }
    IntUnaryOperator start = part -> Team.start(loop.width(), part, count, 1);
    Map<Panel, BitSet> taken = new HashMap<>();
    List<Instruction.Loop> parts = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      Instruction.Loop part =
          loop.part(start.applyAsInt(index), start.applyAsInt(index + 1), panels);
      List<Panel.Units> written = part.writes().stream().map(Instruction.Write::to).toList();
      Function<Panel.Units, BitSet> before =
          to -> taken.computeIfAbsent(to.panel(), _ -> new BitSet());
      if (written.stream().anyMatch(to -> to.positions().anyMatch(before.apply(to)::get))) {
        return List.of(loop);
      }
      written.forEach(to -> to.positions().forEach(before.apply(to)::set));
      parts.add(part);
    }
    return List.copyOf(parts);
  }

  /** See {@link LargeFormulas}. */
  private static Stream<Instruction> small(Instruction.Loop loop, Panels panels) {
    List<Instruction> loops = new ArrayList<>();
    List<Formula> results =
        LargeFormulas.cut(
            loop.writes().stream().map(Instruction.Write::formula).toList(),
            () -> panels.variable(panels.rows(loop.width()).all()),
            part ->
                loops.add(
                    new Instruction.Loop(
                        part.stream()
                            .map(each ->
                                new Instruction.Write(
                                    panels.unitsOf(each.variable()),
                                    Instruction.Mode.SET,
                                    each.formula()))
                            .toList())),
            false);
    Iterator<Formula> next = results.iterator();
    loops.add(
        new Instruction.Loop(
            loop.writes().stream()
                .map(write -> new Instruction.Write(write.to(), write.mode(), next.next()))
                .toList()));
    return loops.stream();
  }
}
