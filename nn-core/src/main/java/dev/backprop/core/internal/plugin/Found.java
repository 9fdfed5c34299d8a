package dev.backprop.core.internal.plugin;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a search for plugins turned up.
 *
 * @param problems a message for each plugin or jar that could not be loaded
 */
record Found(List<Registration> registrations, List<String> problems) {
  static final Found NOTHING = new Found(List.of(), List.of());

  static Found problem(String message) {
    return new Found(List.of(), List.of(message));
  }

  Found and(Found other) {
    return new Found(
        Stream.concat(registrations.stream(), other.registrations.stream()).toList(),
        Stream.concat(problems.stream(), other.problems.stream()).distinct().toList());
  }
}
