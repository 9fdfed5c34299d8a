package com.example;

import dev.backprop.api.Exporter;
import dev.backprop.core.Backprop;
import dev.backprop.core.Pipeline;
import dev.backprop.core.TrainingResult;
import java.io.IOException;
import java.nio.file.Path;

/** Trains a model of house prices, and exports it. */
public final class Houses {
  private Houses() {}

  public static void main(String[] args) throws IOException {
    try (Backprop backprop = Backprop.create()) {
      TrainingResult result = backprop.train(Pipeline.of(Path.of("../houses.csv")).target("price"));
      System.out.println("Test r2: " + result.test().orElseThrow().metric("r2"));
      result.model().export(backprop.plugin(Exporter.class, "onnx"), Path.of("target/houses.onnx"));
    }
  }
}
