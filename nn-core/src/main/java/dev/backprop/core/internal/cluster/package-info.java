/**
 * Training on rows that lie on other machines: what each holds, and what they say to each other.
 */
@NullMarked
package dev.backprop.core.internal.cluster;

import org.jspecify.annotations.NullMarked;
