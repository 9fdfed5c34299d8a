/** The plugin contracts, as JUnit tests. */
@NullMarked
package dev.backprop.testkit;

import org.jspecify.annotations.NullMarked;
