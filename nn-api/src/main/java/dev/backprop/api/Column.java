package dev.backprop.api;

/** The name and type of a column. */
public record Column(String name, Type type) {
  /** What a column's cells hold. */
  public enum Type {
    /** Finite numbers, with NaN for a missing one. */
    NUMBER,
    /** Points in time, as numbers of days since the start of 1970. */
    DATE,
    /** Text, taken as categories. See {@link Cells#isMissing}. */
    TEXT
  }

  public boolean isText() {
    return type == Type.TEXT;
  }
}
