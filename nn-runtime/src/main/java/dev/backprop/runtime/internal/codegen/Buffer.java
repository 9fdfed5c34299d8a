package dev.backprop.runtime.internal.codegen;

import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;

/** A position in an array argument. Vector code reads and writes a whole vector from there. */
public final class Buffer {
  private final int slot;
  private final int local;
  private final ClassDesc element;
  private final Index offset;

  Buffer(int slot, int local, ClassDesc element, Index offset) {
    this.slot = slot;
    this.local = local;
    this.element = element;
    this.offset = offset;
  }

  /** The position this many elements further on. */
  public Buffer at(Index distance) {
    return new Buffer(slot, local, element, offset.plus(distance));
  }

  public Buffer at(int distance) {
    return at(Index.of(distance));
  }

  /** The same position, with its arithmetic done now, once. */
  public Buffer fixed(Code code) {
    return new Buffer(slot, local, element, code.let(offset));
  }

  /** The elements from here on, one in each lane. */
  public Real load(Code code) {
    Target target = code.target;
    if (!target.isVector()) {
      return broadcast(code);
    }
    return new Real(
        code,
        () -> {
          code.pushSpecies();
          pushPosition(code);
          code.invokeStatic(
              target.real(), "fromArray", target.real(), Target.SPECIES, array(), CD_int);
        });
  }

  /** The element here, in every lane. */
  public Real broadcast(Code code) {
    return code.spread(() -> {
      pushPosition(code);
      code.out.arrayLoad(TypeKind.from(element));
      code.convert(element, code.target.element());
    });
  }

  public void store(Real value) {
    Code code = value.code;
    code.program.markWritten(slot);
    Real result = code.let(value);
    if (code.target.isVector()) {
      result.emit();
      pushPosition(code);
      code.invoke(code.target.real(), "intoArray", CD_void, array(), CD_int);
    } else {
      pushPosition(code);
      result.emit();
      code.convert(code.target.element(), element);
      code.out.arrayStore(TypeKind.from(element));
    }
  }

  /**
   * Copies elements from an array of either precision, and may overwrite up to two vectors' worth
   * beyond them. Floats move half a vector at a time: a second species of float vector would spoil
   * the JIT's type profiles, and make other kernels box.
   */
  public void copyFrom(Code code, Buffer source, Index count) {
    if (!code.target.isVector()) {
      Code wide = code.scalar(Precision.FLOAT64);
      wide.eachVector(count, i -> at(i).store(source.at(i).load(wide)));
      return;
    }
    Code from = source.viewOf(code);
    Code to = viewOf(code);
    code.loop(
        Index.of(0),
        count,
        Math.min(from.lanes(), to.lanes()),
        i -> at(i).store(source.at(i).load(from).convertedTo(to)));
  }

  /** Stores a float64 value in this array's precision. As {@link #copyFrom}, it may overrun. */
  public void storeNarrowed(Real value) {
    store(value.code.target.isVector() ? value.convertedTo(viewOf(value.code)) : value);
  }

  /** A view of the same method that computes in this array's precision. */
  public Code viewOf(Code code) {
    Precision precision = element.equals(CD_double) ? Precision.FLOAT64 : Precision.FLOAT32;
    return new Code(
        code.program,
        code.out,
        new Target(precision, code.target.vectorBits(), code.target.fused()));
  }

  private void pushPosition(Code code) {
    code.out.aload(local);
    offset.emit(code.out);
  }

  private ClassDesc array() {
    return element.arrayType();
  }
}
