package dev.backprop.testkit;

import dev.backprop.api.Plugin;
import dev.backprop.core.Backprop;
import dev.backprop.core.PluginKind;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.DynamicTest;

/**
 * One test for each rule that {@code nn plugins check} applies.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> keepsTheContract() {
 *   return PluginContract.of(PluginKind.ACTIVATION, "mish");
 * }
 * }</pre>
 */
public final class PluginContract {
  private PluginContract() {}

  /** Tests the plugin of this name on the class path, and so also that it can be found there. */
  public static Stream<DynamicTest> of(PluginKind kind, String name) {
    return of(kind, name, Map.of());
  }

  /** As {@link #of(PluginKind, String)}, with options as a pipeline would give them. */
  public static Stream<DynamicTest> of(PluginKind kind, String name, Map<String, ?> options) {
    Map<String, Object> choice = new LinkedHashMap<>(options);
    choice.put("type", name);
    return tests(kind, name, choice);
  }

  /** Tests a plugin that the test has made, such as one that needs injected services. */
  public static Stream<DynamicTest> of(Plugin plugin) {
    PluginKind kind =
        PluginKind.of(plugin.getClass())
            .orElseThrow(() ->
                new IllegalArgumentException(
                    "give the plugin that the factory makes, or its kind and name"));
    return tests(kind, plugin.name(), plugin);
  }

  private static Stream<DynamicTest> tests(PluginKind kind, String name, Object choice) {
    try (Backprop backprop = Backprop.create()) {
      return backprop.check(kind, choice).stream()
          .map(result ->
              DynamicTest.dynamicTest(
                  name + " " + result.rule(),
                  () ->
                      result
                          .breach()
                          .ifPresent(breach ->
                              Assertions.fail(
                                  name
                                      + " breaks the rule that it "
                                      + result.rule()
                                      + ": "
                                      + breach))));
    }
  }
}
