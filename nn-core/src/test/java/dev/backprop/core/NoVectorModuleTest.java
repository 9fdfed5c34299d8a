package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.InputException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs in a JVM started without the vector module. */
@Tag("no-vector-module")
class NoVectorModuleTest {
  @Test
  void plainLoopsDoAllTheWork() {
    assertThat(Backprop.hasVectorModule()).isFalse();
    TrainingResult result = Fixtures.BACKPROP.train(Pipeline.of("signals").epochs(40));
    assertThat(result.vectorShare()).isZero();
    assertThat(result.test().orElseThrow().metric("error_rate")).isLessThan(0.05);
  }

  @Test
  @Tag("slow")
  void aLongJobSaysOnceWhichOptionWouldHelp() {
    double[][] x = Fixtures.random(1, 2000, 200);
    Pipeline job =
        Pipeline.of(x, Fixtures.labels(x, 3))
            .split(0, 0)
            .set("network.hidden=[200]")
            .set("training.trainer=adam");
    try (Warnings warnings = new Warnings()) {
      Fixtures.train(job.epochs(1));
      assertThat(warnings.messages()).isEmpty();
      Fixtures.train(job.epochs(45));
      assertThat(warnings.messages())
          .singleElement()
          .asString()
          .endsWith("--add-modules jdk.incubator.vector");
    }
  }

  @Test
  void insistingOnVectorKernelsNamesTheOption() {
    try (Backprop backprop = Backprop.builder().kernels(Kernels.VECTOR).build()) {
      assertThatThrownBy(() -> backprop.train(Pipeline.of("xor")))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("--add-modules jdk.incubator.vector");
    }
  }
}
