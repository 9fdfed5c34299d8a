/** Backprop on Apache Spark: stages for Spark ML, experiments as tasks, and a job to submit. */
@NullMarked
package dev.backprop.spark;

import org.jspecify.annotations.NullMarked;
