package dev.backprop.bench;

import dev.backprop.core.Backprop;
import dev.backprop.core.Kernels;
import dev.backprop.core.Model;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Rows a second on one thread, on vector kernels and on plain loops. */
@State(Scope.Thread)
@Fork(value = 1, jvmArgsPrepend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(KernelBenchmark.ROWS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class KernelBenchmark {
  static final int ROWS = 2048;

  @Param({"VECTOR", "PLAIN"})
  public Kernels kernels;

  @Param("64-128-128-10")
  public String shape;

  private Epochs adam;
  private Epochs backprop;
  private Model model;
  private double[][] inputs;
  private double[][] answers;

  @Setup
  public void prepare() {
    Function<String, Workload> by =
        trainer -> Workload.chain(shape, "relu", "softmax", "cross-entropy", trainer, ROWS);
    Backprop.Builder settings = Backprop.builder().kernels(kernels).threads(1);
    adam = new Epochs(settings, by.apply("adam"));
    backprop = new Epochs(settings, by.apply("sgd"));
    Workload predict = by.apply("none");
    try (Backprop framework = settings.build()) {
      model = framework.train(predict.pipeline().epochs(0)).model();
    }
    inputs = predict.inputs();
    answers = model.predict(inputs);
  }

  @Benchmark
  public double adam() {
    return adam.next();
  }

  @Benchmark
  public double backprop() {
    return backprop.next();
  }

  @Benchmark
  public double[][] predictAll() {
    model.predict(inputs, answers);
    return answers;
  }

  @Benchmark
  public double[][] predictEach() {
    for (int row = 0; row < ROWS; row++) {
      model.predict(inputs[row], answers[row]);
    }
    return answers;
  }
}
