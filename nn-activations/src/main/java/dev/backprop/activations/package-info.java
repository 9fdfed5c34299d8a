/** The built-in transfer functions, each stated once as a formula. */
@NullMarked
package dev.backprop.activations;

import org.jspecify.annotations.NullMarked;
