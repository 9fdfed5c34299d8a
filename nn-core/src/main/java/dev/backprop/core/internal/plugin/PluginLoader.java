package dev.backprop.core.internal.plugin;

import dev.backprop.api.Plugin;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads one plugin and its libraries. Of the host it sees only the JDK, the SPI and SLF4J. */
final class PluginLoader extends URLClassLoader {
  private static final String API = Plugin.class.getPackageName() + ".";

  static {
    registerAsParallelCapable();
  }

  private final Map<String, byte[]> compiled;

  /** Takes classes from {@code compiled}, by name, and then from the class path. */
  PluginLoader(List<Path> classPath, Map<String, byte[]> compiled) throws MalformedURLException {
    super(urls(classPath), ClassLoader.getPlatformClassLoader());
    this.compiled = compiled;
  }

  private static URL[] urls(List<Path> classPath) throws MalformedURLException {
    URL[] urls = new URL[classPath.size()];
    for (int index = 0; index < urls.length; index++) {
      urls[index] = classPath.get(index).toUri().toURL();
    }
    return urls;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    boolean shared = name.startsWith(API) || name.startsWith("org.slf4j.");
    return shared
        ? Class.forName(name, false, PluginLoader.class.getClassLoader())
        : super.loadClass(name, resolve);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = compiled.get(name);
    return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
  }
}
