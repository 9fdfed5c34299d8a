package dev.backprop.api;

/** The bounds of a function's outputs. Either may be infinite. */
public record Range(double low, double high) {
  public Range {
    if (!(low <= high)) {
      throw new IllegalArgumentException("a range cannot run from " + low + " to " + high);
    }
  }

  public boolean isBounded() {
    return Double.isFinite(low) && Double.isFinite(high);
  }
}
