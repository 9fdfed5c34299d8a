package dev.backprop.api;

/** What a network is asked to predict. */
public enum Task {
  /** Quantities. */
  REGRESSION,
  /** Labels. */
  CLASSIFICATION
}
