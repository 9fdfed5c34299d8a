/**
 * A small language for numeric loops, which compiles to bytecode. A kernel written in it once runs
 * in both precisions, as plain loops or on the Vector API at any width. No operation works across
 * lanes, so all those forms round identically.
 */
@NullMarked
package dev.backprop.core.internal.codegen;

import org.jspecify.annotations.NullMarked;
