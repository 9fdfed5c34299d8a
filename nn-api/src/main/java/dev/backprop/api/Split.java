package dev.backprop.api;

/**
 * The fractions of the rows that are held out of training.
 *
 * @param ordered true to hold out the last rows, as a sequence needs; false to draw them at random
 */
public record Split(double validation, double test, boolean ordered) {
  /** Trains on every row. */
  public static final Split NONE = new Split(0, 0, false);

  public Split {
    if (!(validation >= 0 && test >= 0 && validation + test < 1)) {
      throw new InputException(
          "a split of %s for validation and %s for test leaves no rows to train on; the two must add up to less than 1"
              .formatted(validation, test));
    }
  }
}
