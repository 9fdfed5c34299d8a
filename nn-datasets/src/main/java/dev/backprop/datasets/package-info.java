/** The datasets of the four classic experiments, generated on demand. */
@NullMarked
package dev.backprop.datasets;

import org.jspecify.annotations.NullMarked;
