/** Fits, on training rows alone, the way from raw columns to a network's inputs and targets. */
@NullMarked
package dev.backprop.core.internal.encoding;

import org.jspecify.annotations.NullMarked;
