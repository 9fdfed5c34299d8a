package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backprop.api.ErrorMetric;
import dev.backprop.api.FormulaFunction;
import dev.backprop.api.FormulaLoss;
import dev.backprop.api.Option;
import dev.backprop.api.Plugin;
import dev.backprop.api.PluginFactory;
import dev.backprop.api.Table;
import dev.backprop.api.TableDataset;
import dev.backprop.api.TrainingListener;
import dev.backprop.api.TransferFunction;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Each rule catches the fault that it is there for, and lets sound plugins through. */
class ContractTest {
  private static List<String> breached(Plugin plugin) {
    return Fixtures.BACKPROP.check(PluginKind.of(plugin.getClass()).orElseThrow(), plugin).stream()
        .filter(result -> result.breach().isPresent())
        .map(ContractResult::rule)
        .toList();
  }

  private static TransferFunction function(
      DoubleUnaryOperator apply, DoubleUnaryOperator derivative) {
    return new Fixtures.Opaque("f", apply, derivative);
  }

  private static final class Step implements TransferFunction {
    @Override
    public String name() {
      return "step";
    }

    @Override
    public double apply(double x) {
      return x > 0 ? 1 : 0;
    }

    @Override
    public double derivative(double x) {
      return Math.max(0, 1 - Math.abs(x));
    }

    @Override
    public boolean hasSurrogateDerivative() {
      return true;
    }
  }

  @Test
  void kinksFastWavesAndDeclaredSurrogatesPass() {
    assertThat(breached(Fixtures.Opaque.SOFTSIGN)).isEmpty();
    assertThat(breached(function(x -> Math.max(-1, Math.min(1, x)), x -> Math.abs(x) < 1 ? 1 : 0)))
        .isEmpty();
    assertThat(breached(function(x -> Math.sin(30 * x), x -> 30 * Math.cos(30 * x)))).isEmpty();
    assertThat(breached(function(x -> (float) Math.tanh(x), x -> 1 - Math.pow(Math.tanh(x), 2))))
        .isEmpty();
    assertThat(breached(new Step())).isEmpty();
  }

  @Test
  void aSurrogateSlopeIsWhatTrains() {
    assertThat(
            Fixtures.BACKPROP
                .train(Pipeline.of("xor").hidden(8).with("network.activation", new Step()))
                .train()
                .metric("error_rate"))
        .isZero();
  }

  @Test
  void faultyActivationsBreakTheirOwnRule() {
    assertThat(breached(function(new Step()::apply, new Step()::derivative)))
        .containsExactly("has the right derivative");
    assertThat(breached(function(x -> Math.min(x, 12), x -> 1)))
        .containsExactly("has the right derivative");
    assertThat(breached(function(x -> Math.log(1 + Math.exp(x)), x -> 1 / (1 + Math.exp(-x)))))
        .containsExactly("is finite at extremes");
    assertThat(breached(function(x -> x + 1e-13 * Math.random(), x -> 1)))
        .contains("is repeatable");
    Thread owner = Thread.currentThread();
    assertThat(breached(function(x -> Thread.currentThread() == owner ? x : 0, x -> 1)))
        .containsExactly("is thread-safe");
  }

  private record Metric(Supplier<ErrorMetric.Tally> tallies) implements ErrorMetric {
    @Override
    public String name() {
      return "m";
    }

    @Override
    public Tally tally() {
      return tallies.get();
    }
  }

  @Test
  void faultyMetricsBreakTheirOwnRule() {
    assertThat(
            breached(
                new Metric(
                    () -> ErrorMetric.mean((output, target) -> 10 - Math.abs(output - target)))))
        .containsExactly("ranks right answers above wrong ones");
    ErrorMetric.Tally shared = ErrorMetric.mean((output, target) -> Math.abs(output - target));
    assertThat(breached(new Metric(() -> shared))).contains("is repeatable");
    assertThat(
            breached(
                new Metric(() -> ErrorMetric.meanOfExamples((outputs, targets) -> outputs[0]++))))
        .isNotEmpty();
    assertThat(breached(new FormulaLoss("steep", "exp(output - target) - output")))
        .containsExactly("is finite at extremes");
  }

  private record Generator(Supplier<Table> tables, List<String> targets) implements TableDataset {
    @Override
    public String name() {
      return "d";
    }

    @Override
    public Table table() {
      return tables.get();
    }
  }

  @Test
  void faultyDatasetsBreakTheirOwnRule() {
    assertThat(breached(new Generator(() -> Fixtures.line(5, x -> x), List.of("y")))).isEmpty();
    assertThat(breached(new Generator(() -> Fixtures.line(5, x -> x), List.of("z"))))
        .containsExactly("has a sound schema");
    assertThat(breached(new Generator(() -> Fixtures.line(5, x -> Math.random()), List.of("y"))))
        .contains("is repeatable");
  }

  @Test
  void faultyTrainersAndListenersBreakTheirOwnRule() {
    assertThat(breached(Fixtures.trainer(objective -> epoch -> objective.loss())))
        .containsExactly("lowers the loss");
    assertThat(
            breached(
                Fixtures.trainer(objective ->
                    epoch -> objective.descend(0, objective.rows(), 0.02 * Math.random(), 0))))
        .contains("is repeatable");
    assertThat(
            breached((TrainingListener) epoch -> assertThat(epoch.validationError()).isPresent()))
        .contains("follows a run with or without validation rows");
  }

  public record Doubling(@Option(help = "A factor", defaultValue = "1") double k) {
    public Doubling {
      k *= 2;
    }
  }

  @Test
  void optionsThatChangeOnEachSaveAreCaught() {
    Plugin factory =
        new PluginFactory<>("doubling", "", TransferFunction.class, Doubling.class) {
          @Override
          public TransferFunction create(Doubling options) {
            return new FormulaFunction(name(), "k * x", Map.of("k", options.k()));
          }
        };
    try (Backprop backprop =
        Backprop.builder().module(binder -> PluginBinder.add(binder).toInstance(factory)).build()) {
      assertThat(backprop.check(PluginKind.ACTIVATION, "doubling"))
          .filteredOn(result -> result.breach().isPresent())
          .extracting(ContractResult::rule)
          .containsExactly("has options that survive saving");
    }
  }
}
