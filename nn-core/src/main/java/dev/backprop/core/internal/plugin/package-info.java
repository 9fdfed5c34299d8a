/** Finds plugins, and keeps the registry that pipelines and models look them up in. */
@NullMarked
package dev.backprop.core.internal.plugin;

import org.jspecify.annotations.NullMarked;
