/**
 * The Java API. {@link dev.backprop.core.Backprop} trains a {@link dev.backprop.core.Pipeline} into
 * a {@link dev.backprop.core.Model}. Nothing under {@code internal} is part of it.
 */
@NullMarked
package dev.backprop.core;

import org.jspecify.annotations.NullMarked;
