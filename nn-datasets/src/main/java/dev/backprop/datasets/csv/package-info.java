/** Reads delimited text as people save it, and refuses what could be read in two ways. */
@NullMarked
package dev.backprop.datasets.csv;

import org.jspecify.annotations.NullMarked;
