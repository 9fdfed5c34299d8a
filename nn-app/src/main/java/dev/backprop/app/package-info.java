/** The {@code nn} command: a thin layer over the Java API. */
@NullMarked
package dev.backprop.app;

import org.jspecify.annotations.NullMarked;
