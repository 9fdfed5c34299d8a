package dev.backprop.core;

import static dev.backprop.core.Fixtures.BACKPROP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.backprop.api.InputException;
import dev.backprop.api.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FurtherTrainingTest {
  @TempDir Path folder;

  /** The second table has other columns, and another mean, so a new scaling would show. */
  private static Table table(int seed, double from, double shift) {
    double[] x = new Random(seed).doubles(300, from, from + 2).toArray();
    String[] town =
        new Random(seed).ints(300, 0, 2).mapToObj(i -> "town" + i).toArray(String[]::new);
    return Table.builder()
        .numbers(seed == 1 ? "constant" : "extra", seed == 1 ? new double[300] : x)
        .text("town", town)
        .numbers("x", x)
        .numbers(
            "y",
            IntStream.range(0, 300)
                .mapToDouble(
                    i -> 100 + shift + 9 * Math.sin(x[i]) + (town[i].endsWith("0") ? 5 : 0))
                .toArray())
        .build();
  }

  private Path saved(Pipeline pipeline) throws IOException {
    Path file = Files.createTempFile(folder, "", ".model");
    Fixtures.train(pipeline).save(file);
    return file;
  }

  private static double rms(Model model, Table rows) {
    return BACKPROP.evaluate(model, rows).metric("rms");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "network={hidden: 8}",
        "network={hidden: 8, embedding: {}, scaling: robust}",
        "training={trainer: levenberg-marquardt, stop: {epochs: 30}}",
        "blend=[{network: {hidden: 4}}, {weight: 2, network: {hidden: 6}, training: {trainer:"
            + " lbfgs, stop: {epochs: 50}}}]"
      })
  @Tag("slow")
  void itStartsWhereTheModelWasAndLearnsTheNewRows(String keys) throws IOException {
    Path first = saved(Pipeline.of(table(1, 0, 0)).target("y").set(keys).with("split.folds", 2));
    Model old = Model.load(first);
    Table later = table(2, 1, 4);
    Pipeline further = Pipeline.of(later).with("from", first);
    assertThat(rms(Fixtures.train(further.epochs(0)), later)).isEqualTo(rms(old, later));

    assertThatThrownBy(() -> BACKPROP.train(further.with("ignore", "x")))
        .hasMessageContaining("reads 'x', which cannot be ignored");
    TrainingResult result = BACKPROP.train(further);
    assertThat(result.notes()).anyMatch(note -> note.startsWith("left out 'extra'"));
    assertThat(result.model().networks()).isEqualTo(old.networks());
    assertThat(rms(result.model(), table(3, 1, 4))).isLessThan(rms(old, table(3, 1, 4)) / 10);
    Map<String, Object> printed = new HashMap<>(result.pipeline());
    printed.put("data", "xor");
    assertThat(Fixtures.parameters(Pipeline.parse(Pipeline.toYaml(printed)).with("data", later)))
        .isEqualTo(Fixtures.parameters(result.model()));
    assertThat(Fixtures.train(Pipeline.of(later).with("from", saved(further)).epochs(1)).networks())
        .isEqualTo(old.networks());
  }

  @Test
  void trainingThatOnlyHarmsLeavesTheModelAsItWas() throws IOException {
    Path first = saved(Pipeline.of(table(1, 0, 0)).target("y").hidden(8));
    TrainingResult result =
        BACKPROP.train(
            Pipeline.of(table(2, 0, 0))
                .with("from", first)
                .trainer("adam", Map.of("learning-rate", 3))
                .epochs(1));
    assertThat(result.keptEpoch()).isZero();
    assertThat(result.model().layers()).isEqualTo(Model.load(first).layers());
  }

  @Test
  void aSeriesGoesOnFromItsNewEnd() throws IOException {
    IntFunction<Table> wave =
        period ->
            Table.builder()
                .numbers(
                    "load",
                    IntStream.range(0, 400)
                        .mapToDouble(t -> 5 + Math.sin(2 * Math.PI * t / period))
                        .toArray())
                .build();
    Path first =
        saved(
            Pipeline.of(wave.apply(25))
                .set("series={window: 3, warp: log}")
                .trainer("levenberg-marquardt", Map.of())
                .hidden(4)
                .epochs(40));
    Table forecast =
        Fixtures.train(Pipeline.of(wave.apply(16)).with("from", first)).forecast().steps(5);
    assertThat(forecast.number(0, 4)).isCloseTo(6, within(0.02));
  }

  @Test
  void signalsKeepTheirTransforms() throws IOException {
    Pipeline signals = Pipeline.of("signals");
    Path first = saved(signals.set("signals.transform=[spectrum]").hidden(8).epochs(1));
    TrainingResult result = BACKPROP.train(signals.with("from", first).epochs(60));
    assertThat(result.model().pipeline().get("signals"))
        .isEqualTo(Model.load(first).pipeline().get("signals"));
    assertThat(result.train().metric("cross-entropy"))
        .isLessThan(
            BACKPROP.evaluate(Model.load(first), BACKPROP.dataset(signals)).metric("cross-entropy")
                / 2);
  }

  @Test
  void whatIsBuiltIntoTheModelCannotChange() throws IOException {
    Pipeline first = Pipeline.of(table(1, 0, 0)).target("town").hidden(4).epochs(2);
    Path file = saved(first);
    assertThat(BACKPROP.train(first.with("from", file)).epochs()).isEqualTo(2);
    Map.of(
            "network.hidden: the model under from has [4]", first.hidden(5),
            "target: the model under from has [town]", first.target("y"),
            "has no column 'x'",
                Pipeline.of(Table.builder().numbers("y", 1, 2).text("town", "a", "b").build()),
            "row 2: the model has no output for the class 'Ely'",
                Pipeline.of(
                    Table.builder()
                        .numbers("x", 1, 2)
                        .numbers("y", 1, 2)
                        .text("town", "town0", "Ely")
                        .build()))
        .forEach((message, pipeline) ->
            assertThatThrownBy(() -> BACKPROP.train(pipeline.with("from", file)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message));
  }
}
