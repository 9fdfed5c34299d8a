package dev.backprop.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Column;
import dev.backprop.api.ModelGraph;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the exporters of source code share. */
final class Templates {
  /** The first line of every template. */
  private static final String MARK = "/* Exported by Backprop.";

  private static final int LISTED = 200;
  private static final Pattern HOLE = Pattern.compile("@(\\w+)@");

  private Templates() {}

  static boolean isExport(String start) {
    return start.startsWith(MARK);
  }

  static String read(String name) throws IOException {
    try (InputStream in = requireNonNull(Templates.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Writes a template with each {@code @name@} replaced. No replacement is looked into. */
  static void fill(String template, Map<String, ? extends CharSequence> parts, OutputStream out)
      throws IOException {
    Writer writer = new OutputStreamWriter(out, UTF_8);
    int done = 0;
    for (Matcher hole = HOLE.matcher(template); hole.find(); done = hole.end()) {
      writer.append(template, done, hole.start()).append(requireNonNull(parts.get(hole.group(1))));
    }
    writer.append(template, done, template.length()).flush();
  }

  /** A title as an identifier. */
  static String identifier(String title) {
    String name = title.replaceAll("[^A-Za-z0-9_]", "_");
    return name.matches("[A-Za-z].*") ? name : "model_" + name;
  }

  /** Lines of a comment that list some inputs. */
  static String listInputs(List<ModelGraph.Input> inputs) {
    return list(
        inputs.stream()
            .map(input ->
                input.column().name()
                    + (input.column().type() == Column.Type.DATE ? " (days since 1970)" : "")));
  }

  /** Lines of a comment that list the answers. */
  static String listAnswers(ModelGraph model) {
    return list(
        model.targets().stream()
            .flatMap(target ->
                model.classifies()
                    ? target.classes().stream()
                        .map(label -> "p(" + target.name() + "=" + label + ")")
                    : Stream.of(target.name())));
  }

  /**
   * A character that could end a comment, start an escape or trouble a compiler is given by number.
   */
  private static String inComment(String text) {
    return Pattern.compile("[^\\w .,:=%+()\\[\\]-]")
        .matcher(text)
        .replaceAll(odd -> "<U+%04X>".formatted(odd.group().codePointAt(0)));
  }

  private static String list(Stream<String> items) {
    List<String> all = items.toList();
    return all.isEmpty()
        ? " *   none"
        : IntStream.range(0, Math.min(LISTED, all.size()))
                .mapToObj(index -> " *   " + index + "  " + inComment(all.get(index)))
                .collect(joining("\n"))
            + (all.size() > LISTED ? "\n *   and " + (all.size() - LISTED) + " more" : "");
  }
}
