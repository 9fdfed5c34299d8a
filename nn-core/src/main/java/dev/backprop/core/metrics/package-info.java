/** The built-in metrics and losses. They use only what a stranger's plugin can. */
@NullMarked
package dev.backprop.core.metrics;

import org.jspecify.annotations.NullMarked;
