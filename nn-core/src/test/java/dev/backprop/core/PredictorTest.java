package dev.backprop.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.backprop.api.InputException;
import dev.backprop.api.Plugin;
import dev.backprop.runtime.Predictor;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

/** The runtime by itself, beside the core that trained its models. */
class PredictorTest {
  private static final double[][] X = Fixtures.random(1, 40, 3);
  private static final Pipeline JOB = Pipeline.of(X, Fixtures.random(2, 40, 1)).epochs(2);

  @TempDir Path folder;

  private Path saved(Model model) throws IOException {
    model.save(folder.resolve("model"));
    return folder.resolve("model");
  }

  @Test
  void itAnswersAsTheModelDoesWithoutTheCoreOnItsClassPath() throws Exception {
    Model model =
        Fixtures.train(JOB.set("network={layers: [periodic, gated, layer-norm], head: quantiles}"));
    URL[] jars =
        Stream.of(
                Predictor.class,
                Plugin.class,
                JSON.class,
                tools.jackson.core.TokenStreamFactory.class,
                com.google.common.hash.BloomFilter.class,
                org.slf4j.Logger.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader alone = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      Class<?> type = alone.loadClass(Predictor.class.getName());
      Object none = java.lang.reflect.Array.newInstance(alone.loadClass(Plugin.class.getName()), 0);
      Object predictor =
          type.getMethod("load", Path.class, none.getClass()).invoke(null, saved(model), none);
      assertThat(
              (double[][])
                  type.getMethod("predict", double[][].class).invoke(predictor, (Object) X))
          .isDeepEqualTo(model.predict(X));
    }
  }

  @Test
  void anActivationThatIsJavaCodeIsPassedToIt() throws IOException {
    Model model = Fixtures.train(JOB.with("network.activation", Fixtures.Opaque.SOFTSIGN));
    Path file = saved(model);
    Map<String, Double> row = Map.of("x1", 0.1, "x2", 0.2, "x3", 0.3);
    assertThat(Predictor.load(file, Fixtures.Opaque.SOFTSIGN).predict(row).number(0, 0))
        .isEqualTo(model.predict(row).value());
    assertThatThrownBy(() -> Predictor.load(file))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("'softsign'");
    assertThatThrownBy(() -> Predictor.load(file, new Fixtures.Opaque("softsign", x -> x, x -> 1)))
        .hasMessageContaining("does not match");
  }
}
