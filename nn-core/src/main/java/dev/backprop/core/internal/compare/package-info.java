/** Trains several pipelines on paired seeds, and tests their differences. */
@NullMarked
package dev.backprop.core.internal.compare;

import org.jspecify.annotations.NullMarked;
