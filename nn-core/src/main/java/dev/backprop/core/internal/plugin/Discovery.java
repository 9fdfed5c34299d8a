package dev.backprop.core.internal.plugin;

import static java.util.Objects.requireNonNull;

import dev.backprop.api.InputException;
import dev.backprop.api.Loss;
import dev.backprop.api.Plugin;
import dev.backprop.api.PluginFactory;
import dev.backprop.core.PluginKind;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds plugins with {@link ServiceLoader}. One that fails to load does not hide the others. */
final class Discovery {
  /** A broken services file can fail again on every step, so the search gives up on it. */
  private static final int MAX_PROBLEMS = 100;

  private final Function<Class<?>, Origin> origins;
  private final String place;
  private final Set<Class<?>> seen = new HashSet<>();
  private final List<Registration> registrations = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  /** Problems are reported as those of {@code place}. */
  Discovery(String place, Function<Class<?>, Origin> origins) {
    this.place = place;
    this.origins = origins;
  }

  /** The types under which plugins are listed in {@code META-INF/services}. */
  static List<Class<? extends Plugin>> services() {
    List<Class<? extends Plugin>> services = new ArrayList<>();
    Stream.of(PluginKind.values()).forEach(kind -> services.add(kind.type()));
    services.add(Loss.class);
    services.add(PluginFactory.class);
    return services;
  }

  /** Searches the framework's own loader first, so the built-ins never depend on the thread's. */
  static Found onClassPath() {
    Discovery discovery = new Discovery("the class path", Origin::of);
    ClassLoader own = Discovery.class.getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    discovery.search(own);
    if (context != null && !context.equals(own) && seesOurApi(context)) {
      discovery.search(context);
    }
    return discovery.found();
  }

  private static boolean seesOurApi(ClassLoader loader) {
    try {
      return Class.forName(Plugin.class.getName(), false, loader) == Plugin.class;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  Discovery search(ClassLoader loader) {
    for (Class<? extends Plugin> service : services()) {
      Iterator<? extends Plugin> providers = ServiceLoader.load(service, loader).iterator();
      boolean more = true;
      while (more && problems.size() < MAX_PROBLEMS) {
        try {
          more = providers.hasNext();
          if (more) {
            add(providers.next());
          }
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
          fail(e);
        }
      }
    }
    return this;
  }

  /** Makes each of the classes that is a plugin and can be made without arguments. */
  Discovery instantiate(ClassLoader loader, Set<String> classNames) {
    for (String name : classNames) {
      try {
        Class<?> type = Class.forName(name, false, loader);
        boolean usable =
            Plugin.class.isAssignableFrom(type)
                && !Modifier.isAbstract(type.getModifiers())
                && type.getCanonicalName() != null;
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
          if (usable
              && constructor.getParameterCount() == 0
              && !Modifier.isPrivate(constructor.getModifiers())) {
            constructor.setAccessible(true);
            add((Plugin) constructor.newInstance());
          }
        }
      } catch (InvocationTargetException e) {
        fail(requireNonNull(e.getCause()));
      } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
        fail(e);
      }
    }
    return this;
  }

  private void add(Plugin plugin) {
    if (seen.add(plugin.getClass())) {
      registrations.addAll(Registration.of(plugin, origins.apply(plugin.getClass())));
    }
  }

  private void fail(Throwable failure) {
    Throwable cause = failure.getCause();
    String what =
        failure instanceof ServiceConfigurationError
                || failure instanceof InputException
                || failure instanceof IllegalArgumentException
            ? failure.getMessage()
            : failure.toString();
    String hint =
        String.valueOf(what).endsWith("not a subtype")
            ? "; list it in META-INF/services under the type that it has, which for a factory is "
                + PluginFactory.class.getName()
                + ", and rebuild with mvn clean package"
            : "";
    problems.add(
        place
            + ": a plugin could not be loaded: "
            + what
            + (cause == null ? "" : " (" + cause + ")")
            + hint);
  }

  Found found() {
    return new Found(List.copyOf(registrations), List.copyOf(problems));
  }
}
