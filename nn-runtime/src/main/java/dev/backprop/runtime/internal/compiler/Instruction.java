package dev.backprop.runtime.internal.compiler;

import dev.backprop.api.Formula;
import dev.backprop.api.Plugin;
import dev.backprop.runtime.internal.stage.PluginStage;
import java.util.List;
import java.util.stream.IntStream;

/** One kernel's worth of a compiled graph, over a block of rows. */
sealed interface Instruction {
  /** How a result joins what its place holds. */
  enum Mode {
    SET,
    ADD,
    MAX
  }

  /** A formula of {@link Panels#variable units}, and where its results go. */
  record Write(Panel.Units to, Mode mode, Formula formula) {}

  /**
   * One loop over units, which makes some writes at each. Since it reads and writes the units that
   * it is told to, it also gathers, broadcasts and reduces, and its derivative is another such
   * loop.
   */
  record Loop(List<Write> writes) implements Instruction {
    Loop(Panel.Units to, Mode mode, Formula formula) {
      this(List.of(new Write(to, mode, formula)));
    }

    /** Its writes at the steps from one up to another. */
    Loop part(int from, int to, Panels panels) {
      int[] steps = IntStream.range(from, to).toArray();
      return new Loop(
          writes.stream()
              .map(write ->
                  new Write(
                      write.to().at(steps),
                      write.mode(),
                      Formulas.rename(
                          write.formula(),
                          name -> panels.variable(panels.unitsOf(name).at(steps)))))
              .toList());
    }

    int width() {
      return writes.get(0).to().size();
    }
  }

  /**
   * A dense layer's nets, at each step in turn if it has several. A product overruns the end of a
   * step, so the order matters.
   */
  record Nets(Layout.Layer layer, Panel inputs, Panel nets) implements Instruction {}

  /** The point from which a dense layer's deltas are known, and its gradient can be found. */
  record Deltas(Layout.Layer layer, Panel inputs, Panel deltas) implements Instruction {}

  /** The slopes of the loss with respect to a dense layer's inputs. */
  record PassDown(Layout.Layer layer, Panel deltas, Panel slopes, boolean adds)
      implements Instruction {}

  /**
   * A call of a plugin's own code.
   *
   * @param panels those of the stage's arguments, and then of its value and of any slope
   */
  record PluginCall(PluginStage stage, Plugin plugin, List<Panel> panels) implements Instruction {
    Panel result() {
      return panels.get(stage.arguments().size());
    }

    Panel slope() {
      return panels.get(stage.arguments().size() + 1);
    }
  }
}
