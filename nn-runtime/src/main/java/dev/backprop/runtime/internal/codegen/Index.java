package dev.backprop.runtime.internal.codegen;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/**
 * An int expression. It is kept as a computed part plus a constant, the form in which the JIT
 * merges the bounds checks of neighbouring accesses.
 */
public final class Index {
  private final @Nullable Consumer<GeneratorAdapter> computed;
  private final int constant;

  private Index(@Nullable Consumer<GeneratorAdapter> computed, int constant) {
    this.computed = computed;
    this.constant = constant;
  }

  public static Index of(int value) {
    return new Index(null, value);
  }

  static Index computed(Consumer<GeneratorAdapter> code) {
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
        .combine(GeneratorAdapter.ADD, computed(other.computed))
        .plus(constant + other.constant);
  }

  public Index times(int factor) {
    if (computed == null || factor == 0) {
      return of(constant * factor);
    }
    return factor == 1
        ? this
        : computed(computed).combine(GeneratorAdapter.MUL, of(factor)).plus(constant * factor);
  }

  public Index times(Index other) {
    if (other.isConstant()) {
      return times(other.constant);
    }
    return isConstant() ? other.times(constant) : combine(GeneratorAdapter.MUL, other);
  }

  /** The remainder of a number that is not negative, by a power of two. */
  public Index modulo(int divisor) {
    return isConstant() ? of(constant % divisor) : combine(GeneratorAdapter.AND, of(divisor - 1));
  }

  boolean isConstant() {
    return computed == null;
  }

  int constant() {
    return constant;
  }

  void emit(GeneratorAdapter out) {
    if (computed == null) {
      out.push(constant);
      return;
    }
    computed.accept(out);
    if (constant != 0) {
      out.push(constant);
      out.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
  }

  private Index combine(int operation, Index other) {
    return computed(out -> {
      emit(out);
      other.emit(out);
      out.math(operation, Type.INT_TYPE);
    });
  }
}
