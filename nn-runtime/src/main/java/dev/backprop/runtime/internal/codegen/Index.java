package dev.backprop.runtime.internal.codegen;

import java.lang.classfile.CodeBuilder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An int expression. It is kept as a computed part plus a constant, the form in which the JIT
 * merges the bounds checks of neighbouring accesses.
 */
public final class Index {
  private final @Nullable Consumer<CodeBuilder> computed;
  private final int constant;

  private Index(@Nullable Consumer<CodeBuilder> computed, int constant) {
    this.computed = computed;
    this.constant = constant;
  }

  public static Index of(int value) {
    return new Index(null, value);
  }

  static Index computed(Consumer<CodeBuilder> code) {
    return new Index(code, 0);
  }

  public Index plus(int value) {
    return new Index(computed, constant + value);
  }

  public Index plus(Index other) {
    if (computed == null || other.computed == null) {
      return new Index(computed == null ? other.computed : computed, constant + other.constant);
    }
    return computed(computed)
        .combine(CodeBuilder::iadd, computed(other.computed))
        .plus(constant + other.constant);
  }

  public Index times(int factor) {
    if (computed == null || factor == 0) {
      return of(constant * factor);
    }
    return factor == 1
        ? this
        : computed(computed).combine(CodeBuilder::imul, of(factor)).plus(constant * factor);
  }

  public Index times(Index other) {
    if (other.isConstant()) {
      return times(other.constant);
    }
    return isConstant() ? other.times(constant) : combine(CodeBuilder::imul, other);
  }

  /** The remainder of a number that is not negative, by a power of two. */
  public Index modulo(int divisor) {
    return isConstant() ? of(constant % divisor) : combine(CodeBuilder::iand, of(divisor - 1));
  }

  boolean isConstant() {
    return computed == null;
  }

  int constant() {
    return constant;
  }

  void emit(CodeBuilder out) {
    if (computed == null) {
      out.loadConstant(constant);
      return;
    }
    computed.accept(out);
    if (constant != 0) {
      out.loadConstant(constant);
      out.iadd();
    }
  }

  private Index combine(Consumer<CodeBuilder> operation, Index other) {
    return computed(out -> {
      emit(out);
      other.emit(out);
      operation.accept(out);
    });
  }
}
