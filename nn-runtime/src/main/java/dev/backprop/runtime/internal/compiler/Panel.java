package dev.backprop.runtime.internal.compiler;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The memory of one value in a compiled graph. A panel is equal only to itself. */
public final class Panel {
  /** What it holds for each unit, and in which array. */
  enum Kind {
    /** In the workspace, a number for each row. A row of −1 lies before the first unit. */
    ROWS,
    /**
     * In the workspace, a sum over the rows, in {@link Processor#PADDING} parts at any vector
     * width.
     */
    SUMS,
    /** In the workspace, one number. */
    CONSTANTS,
    /** Among the weights, one number. */
    WEIGHTS;

    boolean isSameForEveryRow() {
      return this == CONSTANTS || this == WEIGHTS;
    }
  }

  /**
   * Some units of a panel, in the order in which a loop meets them. They may repeat. Along time
   * there may be a million, so they are not boxed.
   */
  static final class Units {
    private final Panel panel;
    private final int[] positions;
    private final int hash;

    Units(Panel panel, IntStream positions) {
      this(panel, positions.toArray());
    }

    private Units(Panel panel, int[] positions) {
      this.panel = panel;
      this.positions = positions;
      hash = 31 * panel.at + Arrays.hashCode(positions);
    }

    Panel panel() {
      return panel;
    }

    int size() {
      return positions.length;
    }

    IntStream positions() {
      return IntStream.of(positions);
    }

    /** The same units of another panel. */
    Units in(Panel other) {
      return new Units(other, positions);
    }

    Units at(int[] picks) {
      return new Units(panel, IntStream.of(picks).map(pick -> positions[pick]));
    }

    int address(int step) {
      return panel.at + positions[step] * panel.pitch;
    }

    boolean areConsecutive() {
      return IntStream.range(0, size()).allMatch(step -> positions[step] == positions[0] + step);
    }

    /** Whether a vector that overruns the last of them would write only padding. */
    boolean endPanel() {
      return areConsecutive() && positions[size() - 1] == panel.width - 1;
    }

    boolean areAllOne() {
      return positions().allMatch(position -> position == positions[0]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Units units
          && panel.equals(units.panel)
          && Arrays.equals(positions, units.positions);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  final Kind kind;
  public final int at;
  public final int width;

  /** The distance from one unit to the next. */
  public final int pitch;

  Panel(Kind kind, int at, int width, int pitch) {
    this.kind = kind;
    this.at = at;
    this.width = width;
    this.pitch = pitch;
  }

  Units all() {
    return range(0, width);
  }

  Units range(int first, int count) {
    return new Units(this, IntStream.range(first, first + count));
  }
}
