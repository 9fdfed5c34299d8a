package dev.backprop.core.internal.engine;

import dev.backprop.api.Formula;
import dev.backprop.api.TransferFunction;
import java.util.List;

/** What a layer does to its nets. */
public sealed interface Activation {
  /** The names of the constants that training adjusts. */
  default List<String> learnt() {
    return List.of();
  }

  /** A formula of {@code x} and the learnt constants. */
  record Symbolic(Formula formula, List<String> learnt) implements Activation {
    public Symbolic {
      learnt = List.copyOf(learnt);
    }
  }

  /** A plugin's own Java code. */
  record Opaque(TransferFunction function) implements Activation {}

  /** Softmax over each of several consecutive groups of units, of these sizes. */
  record Softmax(List<Integer> groups) implements Activation {
    public Softmax {
      groups = List.copyOf(groups);
    }
  }
}
