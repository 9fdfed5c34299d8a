package dev.backprop.bench;

import dev.backprop.core.Backprop;
import dev.backprop.core.Kernels;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Measures one workload in a JVM of its own, and prints its rows, or its fits, a second and its
 * error.
 */
public final class Lap {
  private Lap() {}

  /** Takes the workloads file, the workload's name, the threads and the kernels. */
  public static void main(String[] args) throws IOException {
    Tsv.Row row =
        Tsv.read(Path.of(args[0])).stream()
            .filter(each -> each.text("workload").equals(args[1]))
            .findFirst()
            .orElseThrow();
    Workload workload = Workload.of(row);
    try (Backprop backprop =
        Backprop.builder()
            .threads(Integer.parseInt(args[2]))
            .kernels(Kernels.valueOf(args[3]))
            .build()) {
      if (row.text("unit").equals("s")) {
        System.out.println(
            TimeToFit.measure(
                backprop, workload, Double.parseDouble(row.text("expected_error").substring(1))));
        return;
      }
      Pipeline pipeline = workload.pipeline();
      Model model = backprop.train(pipeline.epochs(row.integer("check_epochs"))).model();
      double rate =
          workload.trainer().equals("none")
              ? predicting(model, workload)
              : Stopwatch.training(backprop, pipeline, workload.rows());
      System.out.println(rate + "\t" + workload.error(model));
    }
  }

  private static double predicting(Model model, Workload workload) {
    double[][] inputs = workload.inputs();
    double[][] answers = model.predict(inputs);
    Function<double[][], double[][][]> batched =
        rows ->
            IntStream.iterate(0, from -> from < rows.length, from -> from + workload.batch())
                .mapToObj(from ->
                    Arrays.copyOfRange(rows, from, Math.min(rows.length, from + workload.batch())))
                .toArray(double[][][]::new);
    double[][][] inputBatches = batched.apply(inputs);
    double[][][] answerBatches = batched.apply(answers);
    Stopwatch stopwatch = new Stopwatch();
    do {
      if (workload.batch() == 1) {
        predictEach(model, inputs, answers);
      } else {
        for (int batch = 0; batch < inputBatches.length; batch++) {
          model.predict(inputBatches[batch], answerBatches[batch]);
        }
      }
    } while (!stopwatch.passed(inputs.length));
    return stopwatch.rowsPerSecond();
  }

  private static void predictEach(Model model, double[][] inputs, double[][] answers) {
    for (int row = 0; row < inputs.length; row++) {
      model.predict(inputs[row], answers[row]);
    }
  }
}
