package dev.backprop.app;

import dev.backprop.core.Backprop;
import java.nio.file.Path;
import java.util.Map;

/** The archive, unpacked once as a user would, in a folder whose name has a space. */
final class Installed {
  static final Path HOME = unpack();
  static final Path NN = HOME.resolve("bin/nn");

  private Installed() {}

  private static Path unpack() {
    String name = "backprop-" + Backprop.version();
    Path target = Path.of("target").toAbsolutePath();
    Outcome.process(
            target,
            Map.of(),
            "sh",
            "-ec",
            "rm -rf \"$0\"; mkdir \"$0\"; tar xzf \"$1\" -C \"$0\"",
            "my programs",
            name + ".tar.gz")
        .succeeded();
    return target.resolve("my programs").resolve(name);
  }
}
