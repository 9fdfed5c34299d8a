package dev.backprop.spark;

import org.apache.spark.ml.param.Param;

/** Parameters that hold text. */
final class TextParams {
  static final String PREDICTION = "prediction";
  static final String PROBABILITY = "probability";

  private TextParams() {}

  static Param<String> of(String stage, String name, String help) {
    return new Param<>(stage, name, help);
  }

  static Param<String> prediction(String stage) {
    return of(stage, "predictionCol", "the column for the first target's prediction");
  }

  static Param<String> probability(String stage) {
    return of(stage, "probabilityCol", "the column for the probabilities of its classes");
  }
}
