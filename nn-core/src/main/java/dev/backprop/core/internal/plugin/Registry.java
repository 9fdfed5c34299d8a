package dev.backprop.core.internal.plugin;

import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.core.PluginKind;
import dev.backprop.runtime.internal.util.Suggestions;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Plugins by kind and name. Immutable. */
public final class Registry {
  /** A name from each of the services files that a fat jar can lose. */
  private static final List<String> EXPECTED =
      List.of(
          "activation sigmoid",
          "activation elu",
          "dataset xor",
          "dataset csv",
          "trainer adam",
          "metric rms");

  /**
   * The built-ins whose names no other plugin may take. All others came after the first release,
   * and give way to a user's plugin of the same name, which may well be the older one.
   */
  private static final Map<PluginKind, String> RESERVED =
      Map.of(
          PluginKind.ACTIVATION,
              "elu formula gaussian gelu leaky-relu linear relu sigmoid sine softmax softplus swish"
                  + " tanh",
          PluginKind.METRIC, "cross-entropy error-rate formula huber mae max-error r2 rms squared",
          PluginKind.DATASET,
              "arff csv fann henon ikeda logistic lorenz mackey-glass rossler signals ucr wave xlsx"
                  + " xor",
          PluginKind.TRANSFORM, "convolutions normalise spectrum",
          PluginKind.TRAINER, "adam backprop lbfgs least-squares levenberg-marquardt rprop");

  private final Map<String, Registration> byKey = new TreeMap<>();

  /** The built-ins that give way, whether or not they had to. */
  private final Map<String, Registration> yielding = new HashMap<>();

  private final List<String> problems;

  Registry(Found found, List<Registration> replacements) {
    problems = found.problems();
    Map<String, Registration> replacing = new HashMap<>();
    replacements.forEach(registration -> add(replacing, registration));
    for (Registration registration : found.registrations()) {
      if (!replacing.containsKey(key(registration.kind(), registration.name()))) {
        add(givesWay(registration) ? yielding : byKey, registration);
      }
    }
    yielding.forEach(byKey::putIfAbsent);
    byKey.putAll(replacing);
  }

  private Registry(Registry other) {
    problems = other.problems;
    byKey.putAll(other.byKey);
    byKey.putAll(other.yielding);
  }

  private static boolean givesWay(Registration registration) {
    return registration.origin().isBuiltIn()
        && !List.of(RESERVED.getOrDefault(registration.kind(), "").split(" "))
            .contains(Suggestions.folded(registration.name()));
  }

  /**
   * For a default that a pipeline never names, which a user's plugin must not take over by chance.
   */
  public Registry withBuiltInsFirst() {
    return new Registry(this);
  }

  private static void add(Map<String, Registration> map, Registration registration) {
    Registration other =
        map.putIfAbsent(key(registration.kind(), registration.name()), registration);
    if (other != null && !other.provider().equals(registration.provider())) {
      throw new InputException(
          "two plugins have one name: "
              + other
              + " and "
              + registration
              + "; rename or remove one");
    }
  }

  private static String key(PluginKind kind, String name) {
    return kind + " " + Suggestions.folded(name);
  }

  public Optional<Registration> find(PluginKind kind, String name) {
    return Optional.ofNullable(byKey.get(key(kind, name)));
  }

  /** By kind, and then by name. */
  public List<Registration> all() {
    return byKey.values().stream().sorted(Comparator.comparing(Registration::kind)).toList();
  }

  /** The plugins that implement an interface, such as {@link Loss}, by name. */
  public List<Registration> implementing(Class<?> type) {
    PluginKind kind = PluginKind.of(type).orElseThrow();
    return byKey.values().stream()
        .filter(each ->
            each.kind() == kind && type.isAssignableFrom(Registration.typeOf(each.provider())))
        .toList();
  }

  public List<String> names(Class<?> type) {
    return implementing(type).stream().map(Registration::name).toList();
  }

  /** A message for each plugin or jar that could not be loaded. */
  public List<String> problems() {
    return problems;
  }

  /** What to say after "there is no such plugin": the names on offer, and why one may be absent. */
  public String alternatives(String name, List<String> names) {
    StringBuilder text = new StringBuilder(Suggestions.offer(name, names));
    if (!byKey.keySet().containsAll(EXPECTED)) {
      text.append(
          ". Some built-in plugins are missing: if this is a fat jar, merge the service files in"
              + " META-INF/services (with Maven Shade, add its ServicesResourceTransformer)");
    }
    problems.forEach(problem ->
        text.append("\n  It may be in a plugin that failed to load: ")
            .append(problem.replaceAll(":?\\s*\\R\\s*", ", ")));
    return text.toString();
  }
}
