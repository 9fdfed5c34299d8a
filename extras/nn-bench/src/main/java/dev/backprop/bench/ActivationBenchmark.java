package dev.backprop.bench;

import dev.backprop.api.TransferFunction;
import dev.backprop.core.Backprop;
import dev.backprop.core.Kernels;
import dev.backprop.core.PluginBinder;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Rows a second in training, with custom and built-in activations, in a JVM that has used others.
 */
@State(Scope.Thread)
@Fork(value = 1, jvmArgsPrepend = "--add-modules=jdk.incubator.vector")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(ActivationBenchmark.ROWS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ActivationBenchmark {
  static final int ROWS = 2048;

  private static final int EPOCHS_OF_OTHERS = 30;

  @Param({"swish", "formula", "sigmoid", "softsign"})
  public String activation;

  @Param({"21-32-3", "64-128-128-10"})
  public String shape;

  @Param({"sgd", "adam"})
  public String trainer;

  private Epochs epochs;

  /** Plain Java, with no formula. */
  private static final class Softsign implements TransferFunction {
    @Override
    public String name() {
      return "softsign";
    }

    @Override
    public double apply(double x) {
      return x / (1 + Math.abs(x));
    }

    @Override
    public double derivative(double x) {
      double d = 1 + Math.abs(x);
      return 1 / (d * d);
    }
  }

  /** More plain Java, so that the JIT has seen other classes behind the interface. */
  private record Other(String name, DoubleUnaryOperator function, DoubleUnaryOperator slope)
      implements TransferFunction {
    @Override
    public double apply(double x) {
      return function.applyAsDouble(x);
    }

    @Override
    public double derivative(double x) {
      return slope.applyAsDouble(x);
    }
  }

  @Setup
  public void prepare() {
    Backprop.Builder settings =
        Backprop.builder()
            .kernels(Kernels.VECTOR)
            .module(binder -> {
              PluginBinder.add(binder).toInstance(new Softsign());
              PluginBinder.add(binder)
                  .toInstance(new Other("atan", Math::atan, x -> 1 / (1 + x * x)));
              PluginBinder.add(binder)
                  .toInstance(new Other("cosine", Math::cos, x -> -Math.sin(x)));
            });
    Function<String, Epochs> using =
        function ->
            new Epochs(
                settings, Workload.chain(shape, function, "sigmoid", "squared", trainer, ROWS));
    for (String other : List.of("tanh", "relu", "gelu", "atan", "cosine")) {
      Epochs others = using.apply(other);
      IntStream.range(0, EPOCHS_OF_OTHERS).forEach(epoch -> others.next());
    }
    epochs =
        using.apply(
            activation.equals("formula")
                ? "{type: formula, expression: x / (1 + exp(-x))}"
                : activation);
  }

  @Benchmark
  public double train() {
    return epochs.next();
  }
}
