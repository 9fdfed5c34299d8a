package dev.backprop.core.internal.engine;

import dev.backprop.core.Precision;
import dev.backprop.core.internal.codegen.Buffer;
import dev.backprop.core.internal.codegen.Code;
import dev.backprop.core.internal.codegen.Index;
import dev.backprop.core.internal.kernel.Call;
import dev.backprop.core.internal.kernel.Processor;

/** Moves values between rows, [row][unit], and a panel, [unit][row]. */
final class Transposer {
  private static final int ROWS = 0;
  private static final int PANEL = 1;
  private static final int ORDER = 2;

  private static final int ROWS_AT = 0;
  private static final int PITCH = 1;
  private static final int PANEL_AT = 2;
  private static final int UNITS = 3;
  private static final int FIRST = 4;
  private static final int COUNT = 5;
  private static final int INTEGERS = 6;

  private static final int[] NO_ORDER = {};

  private final Call call;

  /** Which way the values go. */
  enum Way {
    TO_PANEL,
    /** To the panel, from the rows that an array of row numbers picks. */
    PICKED_TO_PANEL,
    FROM_PANEL
  }

  /** Prepares to move the first {@code units} units of the panel at {@code panelAt}. */
  Transposer(
      Processor processor, Way way, Precision ofRows, Workspace panels, int panelAt, int units) {
    int stride = panels.stride;
    Object array = panels.store.array();
    call =
        processor.scalarCall(
            "transpose " + way + " " + ofRows + " " + stride,
            code -> emit(code, way, ofRows, stride),
            INTEGERS,
            array,
            array,
            NO_ORDER);
    call.integers[PANEL_AT] = panelAt;
    call.integers[UNITS] = units;
  }

  /** Moves {@code count} rows, the first at {@code at} and each {@code pitch} after the last. */
  void run(Object rows, int at, int pitch, int count) {
    run(rows, at, pitch, NO_ORDER, 0, count);
  }

  /** Moves the rows numbered in {@code order}, from its position {@code first} on. */
  void run(Object rows, int at, int pitch, int[] order, int first, int count) {
    call.objects[ROWS] = rows;
    call.objects[ORDER] = order;
    call.integers[ROWS_AT] = at;
    call.integers[PITCH] = pitch;
    call.integers[FIRST] = first;
    call.integers[COUNT] = count;
    call.run(0);
  }

  private static void emit(Code code, Way way, Precision ofRows, int stride) {
    Buffer rows = code.buffer(ROWS, ofRows).at(code.integer(ROWS_AT));
    Buffer panel = code.buffer(PANEL).at(code.integer(PANEL_AT));
    Index pitch = code.integer(PITCH);
    Index units = code.integer(UNITS);
    code.loop(
        Index.of(0),
        code.integer(COUNT),
        1,
        position -> {
          Index number =
              way == Way.PICKED_TO_PANEL
                  ? code.lookUp(ORDER, code.integer(FIRST).plus(position))
                  : position;
          Buffer row = rows.at(number.times(pitch)).fixed(code);
          Buffer column = panel.at(position).fixed(code);
          code.loop(
              Index.of(0),
              units,
              1,
              unit -> {
                Buffer inRow = row.at(unit);
                Buffer inPanel = column.at(unit.times(stride));
                if (way == Way.FROM_PANEL) {
                  inRow.store(inPanel.load(code));
                } else {
                  inPanel.store(inRow.load(code));
                }
              });
        });
  }
}
