/**
 * The interfaces that plugins implement, and the values they exchange with the framework.
 *
 * <p>A plugin without options implements one of {@link dev.backprop.api.TransferFunction}, {@link
 * dev.backprop.api.ErrorMetric}, {@link dev.backprop.api.Dataset}, {@link dev.backprop.api.Trainer}
 * or {@link dev.backprop.api.TrainingListener}, and is listed in {@code META-INF/services} under
 * that interface. One with options comes from a {@link dev.backprop.api.PluginFactory}.
 */
@NullMarked
package dev.backprop.api;

import org.jspecify.annotations.NullMarked;
