/** Assembles a run from its plan and data, and owns the loop of epochs. */
@NullMarked
package dev.backprop.core.internal.training;

import org.jspecify.annotations.NullMarked;
