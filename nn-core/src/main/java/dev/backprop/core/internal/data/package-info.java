/** Loads a dataset's rows, decides what each column is for, and splits the rows. */
@NullMarked
package dev.backprop.core.internal.data;

import org.jspecify.annotations.NullMarked;
