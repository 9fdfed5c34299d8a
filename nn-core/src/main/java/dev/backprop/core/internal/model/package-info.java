/** What a trained model holds, how it is scored, and its file format. */
@NullMarked
package dev.backprop.core.internal.model;

import org.jspecify.annotations.NullMarked;
