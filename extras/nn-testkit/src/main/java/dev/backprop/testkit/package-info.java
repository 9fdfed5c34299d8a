/** The plugin contracts, as JUnit 5 tests. */
@NullMarked
package dev.backprop.testkit;

import org.jspecify.annotations.NullMarked;
