/** Benchmarks, all through the public API. */
@NullMarked
package dev.backprop.bench;

import org.jspecify.annotations.NullMarked;
