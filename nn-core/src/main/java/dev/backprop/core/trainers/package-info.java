/** The built-in trainers. They use only what a stranger's plugin can. */
@NullMarked
package dev.backprop.core.trainers;

import org.jspecify.annotations.NullMarked;
