package dev.backprop.core.internal.plugin;

import static java.util.stream.Collectors.joining;

import com.google.inject.spi.Message;
import dev.backprop.api.InputException;
import dev.backprop.core.PluginException;
import java.util.Collection;

/** Restates Guice's errors in a line each, without its traces. */
public final class WiringFaults {
  private WiringFaults() {}

  public static RuntimeException explain(Collection<Message> messages) {
    for (Message message : messages) {
      if (message.getCause() instanceof InputException fault) {
        return fault;
      }
      if (message.getCause() != null) {
        return new PluginException("setting up a plugin", message.getCause());
      }
    }
    return new InputException(
        "the plugins cannot be wired: "
            + messages.stream().map(WiringFaults::line).distinct().collect(joining("; ")));
  }

  private static String line(Message message) {
    String first =
        message.getMessage().lines().findFirst().orElse("").replaceFirst("^\\[Guice/\\w+]: ", "");
    return message.getSources().isEmpty()
        ? first
        : first + " It is needed by " + message.getSource();
  }
}
