package dev.backprop.bench;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import dev.backprop.core.Backprop;
import dev.backprop.core.Kernels;
import dev.backprop.core.Model;
import dev.backprop.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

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
      Pipeline pipeline = workload.pipeline(backprop);
      Model model = backprop.train(pipeline.epochs(row.integer("check_epochs"))).model();
      double rate =
          workload.trainer().equals("none")
              ? (workload.batch() == 1
                  ? predictingSingly(model, workload)
                  : predictingInBulk(model, workload))
              : Stopwatch.training(backprop, pipeline, workload.rows());
      System.out.println(rate + "\t" + workload.error(model));
    }
  }

  private static double predictingSingly(Model model, Workload workload) {
    double[][] inputs = workload.inputs();
    double[][] answers = model.predict(inputs);
    return Stopwatch.repeating(inputs.length, () -> predictEach(model, inputs, answers));
  }

  /** From flat arrays of floats, as the peers are given. */
  private static double predictingInBulk(Model model, Workload workload) {
    List<float[]> batches =
        Lists.partition(List.of(workload.inputs()), workload.batch()).stream()
            .map(rows ->
                Floats.toArray(Doubles.asList(Doubles.concat(rows.toArray(double[][]::new)))))
            .toList();
    List<float[]> answers =
        batches.stream()
            .map(rows -> new float[rows.length / workload.shape().get(0) * workload.outputs()])
            .toList();
    return Stopwatch.repeating(
        workload.rows(),
        () -> {
          for (int batch = 0; batch < batches.size(); batch++) {
            model.predict(batches.get(batch), answers.get(batch));
          }
        });
  }

  private static void predictEach(Model model, double[][] inputs, double[][] answers) {
    for (int row = 0; row < inputs.length; row++) {
      model.predict(inputs[row], answers[row]);
    }
  }
}
