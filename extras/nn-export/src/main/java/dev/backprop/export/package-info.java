/** The exporters {@code onnx}, {@code c} and {@code java}. */
@NullMarked
package dev.backprop.export;

import org.jspecify.annotations.NullMarked;
