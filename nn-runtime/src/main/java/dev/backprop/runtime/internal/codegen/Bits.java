package dev.backprop.runtime.internal.codegen;

import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;

/** The bits of a {@link Real}, as an integer of the same width in each lane. */
public final class Bits {
  private final Code code;
  private final Runnable emitter;

  Bits(Code code, Runnable emitter) {
    this.code = code;
    this.emitter = emitter;
  }

  public Bits plus(Bits other) {
    return operation(
        "ADD", "Associative", ofWidth(Opcode.IADD, Opcode.LADD), other.emitter, Target.VECTOR);
  }

  public Bits minus(Bits other) {
    return operation(
        "SUB", "Binary", ofWidth(Opcode.ISUB, Opcode.LSUB), other.emitter, Target.VECTOR);
  }

  public Bits xor(Bits other) {
    return operation(
        "XOR", "Associative", ofWidth(Opcode.IXOR, Opcode.LXOR), other.emitter, Target.VECTOR);
  }

  public Bits shiftedLeft(int places) {
    return shift("LSHL", ofWidth(Opcode.ISHL, Opcode.LSHL), places);
  }

  /** Shifts zeros in. */
  public Bits shiftedRight(int places) {
    return shift("LSHR", ofWidth(Opcode.IUSHR, Opcode.LUSHR), places);
  }

  /** The number that has these bits. */
  public Real real() {
    Target target = code.target;
    return new Real(
        code,
        () -> {
          emitter.run();
          if (target.isVector()) {
            code.invoke(
                target.integral(),
                target.isDouble() ? "reinterpretAsDoubles" : "reinterpretAsFloats",
                target.real());
          } else {
            String name = target.isDouble() ? "longBitsToDouble" : "intBitsToFloat";
            code.invokeStatic(target.box(), name, target.element(), target.integral());
          }
        });
  }

  private Opcode ofWidth(Opcode ofInts, Opcode ofLongs) {
    return code.target.isDouble() ? ofLongs : ofInts;
  }

  private Bits shift(String operator, Opcode instruction, int places) {
    Target target = code.target;
    Runnable count =
        () -> {
          code.out.loadConstant(places);
          code.convert(CD_int, target.isVector() ? target.integralElement() : CD_int);
        };
    return operation(operator, "Binary", instruction, count, target.integralElement());
  }

  private Bits operation(
      String operator, String kind, Opcode instruction, Runnable operand, ClassDesc operandType) {
    ClassDesc type = code.target.integral();
    return new Bits(
        code,
        () -> {
          emitter.run();
          if (code.target.isVector()) {
            code.pushOperator(operator, kind);
            operand.run();
            code.invoke(
                type, "lanewise", type, Target.vectorApi("VectorOperators$Binary"), operandType);
          } else {
            operand.run();
            code.out.with(OperatorInstruction.of(instruction));
          }
        });
  }
}
