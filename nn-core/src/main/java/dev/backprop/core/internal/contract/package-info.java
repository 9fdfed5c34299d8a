/** The contract of each kind of plugin, as checks that can be run on any plugin. */
@NullMarked
package dev.backprop.core.internal.contract;

import org.jspecify.annotations.NullMarked;
