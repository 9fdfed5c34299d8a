package dev.backprop.core;

import dev.backprop.api.InputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The pipelines that {@code --vary KEY=A,B} makes of one. */
public final class Variations {
  private static final int MAX_PIPELINES = 1000;

  private Variations() {}

  /**
   * Every combination, by a name such as "relu" or "relu, 0.1". With nothing to vary, one unnamed.
   */
  public static Map<String, Pipeline> of(Pipeline base, List<String> variations) {
    Map<String, Pipeline> pipelines = Map.of("", base);
    for (String variation : variations) {
      String key = key(variation);
      List<String> values = values(variation.substring(variation.indexOf('=') + 1));
      if (key.isEmpty() || values.contains("") || new HashSet<>(values).size() < values.size()) {
        throw new InputException(
            "--vary "
                + variation
                + ": give a key and its different values, such as network.activation=sigmoid,tanh");
      }
      if (key.equals("seed")) {
        throw new InputException(
            "--vary "
                + variation
                + ": every pipeline is trained on the same seeds; give --seeds and --seed instead");
      }
      if ((long) pipelines.size() * values.size() > MAX_PIPELINES) {
        throw new InputException(
            "the values of --vary make more than "
                + MAX_PIPELINES
                + " pipelines, which is the limit");
      }
      Map<String, Pipeline> more = new LinkedHashMap<>();
      pipelines.forEach((name, pipeline) ->
          values.forEach(value ->
              more.put(
                  name.isEmpty() ? value : name + ", " + value, pipeline.set(key + "=" + value))));
      pipelines = more;
    }
    return pipelines;
  }

  /** The key of one variation. */
  public static String key(String variation) {
    return variation.substring(0, Math.max(0, variation.indexOf('='))).strip();
  }

  /** Splits at the commas that lie outside brackets and quotes. */
  private static List<String> values(String list) {
    List<String> values = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int at = 0; at < list.length(); at++) {
      char c = list.charAt(at);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == ',' && depth == 0) {
        values.add(list.substring(start, at).strip());
        start = at + 1;
      } else {
        depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      }
    }
    values.add(list.substring(start).strip());
    return values;
  }
}
