package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.within;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import dev.backprop.api.TableDataset;
import dev.backprop.api.TrainingListener;
import dev.backprop.api.TransferFunction;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WiringTest {
  interface Warehouse {
    Table rows();
  }

  static final class WarehouseDataset implements TableDataset {
    private final Warehouse warehouse;

    @Inject
    WarehouseDataset(Warehouse warehouse) {
      this.warehouse = warehouse;
    }

    @Override
    public String name() {
      return "warehouse";
    }

    @Override
    public Table table() {
      return warehouse.rows();
    }
  }

  @Test
  void aPluginGetsItsServicesInAHostThatRequiresExplicitBindings() {
    Warehouse warehouse = mock(Warehouse.class);
    when(warehouse.rows()).thenReturn(Fixtures.line(20, x -> 2 * x));
    Injector host =
        Guice.createInjector(
            new BackpropModule(),
            binder -> {
              binder.requireExplicitBindings();
              binder.bind(Warehouse.class).toInstance(warehouse);
              PluginBinder.add(binder).to(WarehouseDataset.class);
            });
    try (Backprop backprop = host.getInstance(Backprop.class)) {
      assertThat(
              backprop
                  .train(Pipeline.of("warehouse").target("y"))
                  .model()
                  .predict(Map.of("x", 10))
                  .value())
          .isCloseTo(20, within(0.5));
    }
  }

  @Test
  void aBoundListenerIsCalledByTheRunsThatNameIt() {
    TrainingListener listener = mock(TrainingListener.class);
    when(listener.name()).thenReturn("audit");
    try (Backprop backprop =
        Backprop.builder()
            .module(binder -> PluginBinder.add(binder).toInstance(listener))
            .build()) {
      backprop.train(Pipeline.of("xor").epochs(5));
      backprop.train(Pipeline.of("xor").epochs(3).with("listeners", "audit"));
    }
    verify(listener, times(3)).epochEnded(any());
  }

  @Test
  void aModuleReplacesABuiltInAndModelsLoadThroughIt() throws IOException {
    TransferFunction steep =
        new Fixtures.Opaque("tanh", x -> Math.tanh(2 * x), x -> 2 / Math.pow(Math.cosh(2 * x), 2));
    try (Backprop backprop =
        Backprop.builder()
            .module(binder -> PluginBinder.replace(binder).toInstance(steep))
            .build()) {
      Model model = backprop.train(Pipeline.of("xor").activation("tanh").epochs(5)).model();
      ByteArrayOutputStream saved = new ByteArrayOutputStream();
      model.save(saved);
      assertThat(
              backprop
                  .load(new ByteArrayInputStream(saved.toByteArray()))
                  .predict(new double[] {1, 0}))
          .isEqualTo(model.predict(new double[] {1, 0}));
      assertThatThrownBy(() -> Model.load(new ByteArrayInputStream(saved.toByteArray())))
          .hasMessageContaining("does not match");
    }
  }

  @Test
  void aMissingServiceIsToldInOneLine() {
    InputException fault =
        catchThrowableOfType(
            InputException.class,
            () ->
                Backprop.builder()
                    .module(binder -> PluginBinder.add(binder).to(WarehouseDataset.class))
                    .build());
    assertThat(fault).hasNoCause();
    assertThat(fault.getMessage()).contains("Warehouse").hasLineCount(1).doesNotContain("[Guice/");
  }

  @Test
  void everyBuiltInIsFoundWithoutAContextClassLoader() {
    CompletableFuture<List<PluginInfo>> found =
        CompletableFuture.supplyAsync(
            () -> Backprop.create().plugins(),
            task -> {
              Thread thread = new Thread(task);
              thread.setContextClassLoader(null);
              thread.start();
            });
    assertThat(found.join())
        .extracting(PluginInfo::name)
        .containsAll(Fixtures.ACTIVATIONS)
        .contains(
            "softmax",
            "rms",
            "mae",
            "max-error",
            "r2",
            "error_rate",
            "squared",
            "huber",
            "cross-entropy",
            "xor",
            "wave",
            "signals",
            "henon",
            "csv",
            "backprop",
            "adam",
            "rprop");
  }
}
