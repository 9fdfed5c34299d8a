/** Compiles kernels on demand, and chooses between their plain and vector forms. */
@NullMarked
package dev.backprop.core.internal.kernel;

import org.jspecify.annotations.NullMarked;
