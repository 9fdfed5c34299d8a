/** Reads a pipeline, and binds it to typed settings and plugins, collecting every fault. */
@NullMarked
package dev.backprop.core.internal.pipeline;

import org.jspecify.annotations.NullMarked;
