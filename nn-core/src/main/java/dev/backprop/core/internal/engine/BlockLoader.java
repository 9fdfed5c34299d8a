package dev.backprop.core.internal.engine;

import dev.backprop.api.graph.Value;
import dev.backprop.runtime.internal.codegen.Precision;
import dev.backprop.runtime.internal.compiler.CompiledGraph;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.Transposer;

/** Brings a block of examples into the panels of a pass. */
final class BlockLoader {
  private final RealArray panels;
  private final int inputCount;
  private final int inputsAt;
  private final int targetsAt;
  private final Transposer inputs;
  private final Transposer targets;
  private final boolean caches;

  BlockLoader(
      KernelContext processor,
      CompiledGraph graph,
      Value input,
      Value target,
      Precision ofExamples) {
    panels = graph.store;
    inputCount = input.width();
    inputsAt = graph.at(input);
    targetsAt = graph.at(target);
    inputs = graph.transposer(Transposer.Way.PICKED_TO_PANEL, ofExamples, inputsAt, inputCount);
    targets =
        graph.transposer(Transposer.Way.PICKED_TO_PANEL, ofExamples, targetsAt, target.width());
    caches = ofExamples == processor.precision();
  }

  void load(Examples examples, int[] order, int first, int rows) {
    PanelCache cache = caches ? examples.cacheFor(order, first, rows) : null;
    if (cache != null && cache.recall(first, panels, inputsAt, targetsAt)) {
      return;
    }
    inputs.run(examples.array(), 1, examples.width(), order, first, rows);
    loadTargets(examples, order, first, rows);
    if (cache != null) {
      cache.keep(first, panels, inputsAt, targetsAt);
    }
  }

  void loadTargets(Examples examples, int[] order, int first, int rows) {
    targets.run(examples.array(), 1 + inputCount, examples.width(), order, first, rows);
  }
}
