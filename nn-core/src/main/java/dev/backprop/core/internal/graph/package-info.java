/**
 * A trained model as a graph of a few operations, from raw columns to answers in the user's units.
 */
@NullMarked
package dev.backprop.core.internal.graph;

import org.jspecify.annotations.NullMarked;
