/**
 * The arithmetic of a network: forward and backward, for one example or a block of them.
 *
 * <p>A block is held in panels, [unit][row], so vector lanes run across rows and a narrow layer
 * wastes none. For a single example they run across units. Either way each sum is taken in one
 * fixed order, so results do not depend on vector width, block size or thread count.
 *
 * <p>A threshold is stored as the weight of an extra first input that is always −1. A "delta" is
 * the slope of the loss with respect to a net: minus the gap of the classic algorithm.
 */
@NullMarked
package dev.backprop.core.internal.engine;

import org.jspecify.annotations.NullMarked;
