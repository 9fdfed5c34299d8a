package dev.backprop.core;

/** The floating-point format of a network's parameters and arithmetic. */
public enum Precision {
  FLOAT32,
  FLOAT64
}
