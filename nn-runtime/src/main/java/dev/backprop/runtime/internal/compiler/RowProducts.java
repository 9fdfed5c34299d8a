package dev.backprop.runtime.internal.compiler;

import static dev.backprop.runtime.internal.kernel.KernelContext.PADDING;

import dev.backprop.runtime.internal.codegen.Buffer;
import dev.backprop.runtime.internal.codegen.Code;
import dev.backprop.runtime.internal.codegen.Index;
import dev.backprop.runtime.internal.codegen.Real;
import dev.backprop.runtime.internal.kernel.Call;
import dev.backprop.runtime.internal.kernel.KernelContext;
import dev.backprop.runtime.internal.kernel.RealArray;
import dev.backprop.runtime.internal.matrix.RowCode;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** A dense layer's products for a single row, in which lanes run across its units. */
record RowProducts(KernelContext processor, RealArray work, RealArray weights) {
  private static final int WORK = 0;
  private static final int WEIGHTS = 1;
  private static final int PARTS = 2;

  private static final int SOURCE_AT = 0;
  private static final int MATRIX_AT = 1;
  private static final int RESULT_AT = 2;
  private static final int INTEGERS = 3;

  IntConsumer nets(Instruction.Nets nets) {
    Layout.Layer layer = nets.layer();
    int inputs = layer.inputs();
    int units = layer.units();
    Call call = call("nets " + inputs + ">" + units, code -> emitNets(code, inputs, units));
    call.integers[MATRIX_AT] = layer.at();
    int steps = layer.stepsIn(nets.nets());
    return _ -> {
      for (int step = 0; step < steps; step++) {
        call.integers[SOURCE_AT] = nets.inputs().at - 1 + step * (inputs + 1);
        call.integers[RESULT_AT] = nets.nets().at + step * units;
        call.run((inputs + 1L) * units + 100);
      }
    };
  }

  IntConsumer passDown(Instruction.PassDown down) {
    Layout.Layer layer = down.layer();
    int inputs = layer.inputs();
    int units = layer.units();
    boolean adds = down.adds();
    Call call =
        call(
            "pass down " + inputs + ">" + units + " " + adds,
            code -> emitPassDown(code, inputs, units, adds));
    call.integers[MATRIX_AT] = layer.weightsAt();
    Panel deltas = down.deltas();
    int steps = layer.stepsIn(deltas);
    return _ -> {
      // The zeros that pad the weights would not cancel a NaN that a loop has left here.
      work.fill(deltas.at + deltas.width, PADDING, 0);
      for (int step = 0; step < steps; step++) {
        call.integers[SOURCE_AT] = deltas.at + step * units;
        call.integers[RESULT_AT] = down.slopes().at + step * (inputs + 1);
        call.run((long) inputs * (units + PADDING));
      }
    };
  }

  private Call call(String key, Consumer<Code> body) {
    return processor.call(
        key, body, INTEGERS, 0, work.array(), weights.array(), processor.store(PADDING).array());
  }

  private static Buffer at(Code code, int array, int place) {
    return code.buffer(array).at(code.integer(place));
  }

  private static void emitNets(Code code, int inputs, int units) {
    RowCode.groups(code, units, false)
        .forEach(group ->
            code.part(
                Index.of(0),
                (part, _) ->
                    RowCode.nets(
                        part,
                        at(part, WORK, SOURCE_AT),
                        at(part, WEIGHTS, MATRIX_AT),
                        at(part, WORK, RESULT_AT),
                        inputs,
                        units,
                        group)));
  }

  /** Each input's sum is taken in as many parts as the widest vector has lanes, at any width. */
  private static void emitPassDown(Code code, int inputs, int units, boolean adds) {
    Buffer deltas = at(code, WORK, SOURCE_AT);
    Buffer matrix = at(code, WEIGHTS, MATRIX_AT);
    Buffer slopes = at(code, WORK, RESULT_AT);
    Buffer parts = code.buffer(PARTS);
    code.loop(
        Index.of(0),
        Index.of(inputs),
        1,
        input -> {
          Buffer row = matrix.at(input.times(KernelContext.pitch(units))).fixed(code);
          code.eachVector(
              Index.of(PADDING),
              lane -> {
                Code.Variable sum = RowCode.zeros(code, 1).getFirst();
                RowCode.sweep(
                    code,
                    Math.ceilDiv(units, PADDING),
                    3,
                    term -> {
                      Index unit = term.times(PADDING).plus(lane);
                      sum.set(
                          row.at(unit).load(code).timesPlus(deltas.at(unit).load(code), sum.get()));
                    });
                parts.at(lane).store(sum.get());
              });
          Code scalar = code.scalar();
          Real total = sum(scalar, parts, PADDING);
          slopes.at(input).store(adds ? total.plus(slopes.at(input).load(scalar)) : total);
        });
  }

  /** By halves, so that few additions wait on each other. */
  private static Real sum(Code scalar, Buffer parts, int count) {
    return count == 1
        ? parts.load(scalar)
        : sum(scalar, parts, count / 2).plus(sum(scalar, parts.at(count / 2), count / 2));
  }
}
