package dev.backprop.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.backprop.api.Cells;
import dev.backprop.api.Exporter;
import dev.backprop.api.InputException;
import dev.backprop.api.ModelGraph;
import dev.backprop.api.Operator;
import dev.backprop.api.Option;
import dev.backprop.api.PluginFactory;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The {@code java} exporter. A class file limits the size of a method and of a constant, so the
 * class holds the model as data, in many strings, and only each different formula as code.
 */
public record JavaExporter(
    @Option(help = "The package of the class; by default, none") Optional<String> packageName)
    implements Exporter {
  private static final String NAME = "java";

  /** A constant holds up to 65,535 characters, and these bytes make 60,000. */
  private static final int CHUNK_BYTES = 45_000;

  private static final int CHUNKS_A_METHOD = 1000;

  public JavaExporter {
    if (packageName.filter(name -> !javax.lang.model.SourceVersion.isName(name)).isPresent()) {
      throw new InputException(
          "package-name is " + Cells.quote(packageName.get()) + "; give one such as com.example");
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean wrote(String start) {
    return Templates.isExport(start);
  }

  @Override
  public void export(ModelGraph model, String title, OutputStream out) throws IOException {
    String template = template();
    String name = className(title, template);
    // Other packages could not use such a class, and a file such as Math.java would hide the JDK's.
    if (!name.equals(title)
        && (packageName.isPresent()
            || (name.equals(title + "_model") && Character.isUpperCase(title.charAt(0))))) {
      throw new InputException(
          Cells.quote(title)
              + " cannot name the exported class; give the file a name such as Prices.java");
    }
    List<String> formulas = new ArrayList<>();
    byte[] data = data(model, formulas);
    Templates.fill(
        template,
        Map.of(
            "package", packageName.map(given -> "package " + given + ";\n\n").orElse(""),
            "access", name.equals(title) ? "public " : "",
            "name", name,
            "inputs", Templates.listInputs(model.inputs()),
            "answers", Templates.listAnswers(model),
            "cases",
                numbered(
                    formulas.size(), i -> "      case " + i + ": return formula" + i + "(a);\n"),
            "formulas", numbered(formulas.size(), i -> method(i, formulas.get(i)).indent(2)),
            "data", chunks(data)),
        out);
  }

  /** With the source of the model's own {@link LabelMatcher} as a nested class. */
  private static String template() throws IOException {
    String matcher = Templates.read("LabelMatcher.java");
    String template = Templates.read("Model.txt");
    String imports =
        (template + matcher)
            .lines()
            .filter(line -> line.startsWith("import "))
            .distinct()
            .sorted()
            .collect(joining("\n"));
    return template
        .replaceAll("(?m)^import .*\\R", "")
        .replace("@imports@", imports)
        .replace(
            "@matcher@",
            matcher
                .substring(matcher.indexOf("public final class"))
                .replaceFirst("public final", "private static final")
                .indent(2));
  }

  /** A public class must be named as its file is, so one that cannot be is not public. */
  private static String className(String title, String template) {
    String name = Templates.identifier(title);
    boolean taken =
        javax.lang.model.SourceVersion.isKeyword(name)
            || name.matches("var|yield|record|sealed|permits")
            || Pattern.compile("\\b" + name + "\\b")
                .matcher(template.replaceAll("(?s)/\\*.*?\\*/|\"[^\"]*\"", ""))
                .find();
    return taken ? name + "_model" : name;
  }

  private static String numbered(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining());
  }

  private static String method(int number, String body) {
    return "private static double formula" + number + "(double[] a) {\n" + body + "}\n";
  }

  private static StringBuilder chunks(byte[] data) {
    int count = (data.length - 1) / CHUNK_BYTES + 1;
    StringBuilder code = new StringBuilder();
    for (int first = 0; first < count; first += CHUNKS_A_METHOD) {
      code.append("  private static void data" + first + "(List<String> chunks) {\n");
      for (int chunk = first; chunk < Math.min(count, first + CHUNKS_A_METHOD); chunk++) {
        int from = chunk * CHUNK_BYTES;
        byte[] bytes = Arrays.copyOfRange(data, from, Math.min(data.length, from + CHUNK_BYTES));
        code.append("    chunks.add(\"" + Base64.getEncoder().encodeToString(bytes) + "\");\n");
      }
      int next = first + CHUNKS_A_METHOD;
      code.append(next < count ? "    data" + next + "(chunks);\n" : "").append("  }\n");
    }
    return code;
  }

  /** In the order in which the template reads it. */
  private byte[] data(ModelGraph model, List<String> formulas) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    texts(model.inputs().stream().map(input -> input.column().name()).toList(), out);
    for (ModelGraph.Input input : model.inputs()) {
      texts(input.labels(), out);
      texts(input.markers(), out);
    }
    texts(model.targets().stream().map(ModelGraph.Target::name).toList(), out);
    for (ModelGraph.Target target : model.targets()) {
      texts(target.classes(), out);
    }
    integers(List.of(model.scores(), model.answers(), model.steps().size()), out);
    Map<List<?>, Integer> layers = new HashMap<>();
    for (ModelGraph.Step step : model.steps()) {
      step(step, formulas, layers, out);
    }
    return bytes.toByteArray();
  }

  /** The layers are those whose numbers have been written, each with its place among them. */
  private void step(
      ModelGraph.Step step,
      List<String> formulas,
      Map<List<?>, Integer> layers,
      DataOutputStream out)
      throws IOException {
    ModelGraph.Work work = step.work();
    char kind = 'i';
    List<Integer> integers = List.of();
    List<List<Double>> numbers = List.of();
    if (work instanceof ModelGraph.Opaque opaque) {
      throw opaque.refusal(this);
    } else if (work instanceof ModelGraph.Constants constants) {
      kind = 'c';
      numbers = List.of(constants.values());
    } else if (work instanceof ModelGraph.Gather gather) {
      kind = 'g';
      integers = gather.positions();
    } else if (work instanceof ModelGraph.Concatenate) {
      kind = 'j';
    } else if (work instanceof ModelGraph.Apply apply) {
      kind = 'f';
      integers = List.of(formula(apply, formulas));
    } else if (work instanceof ModelGraph.Reduce reduce) {
      kind = reduce.operator() == Operator.ADD ? 's' : 'm';
    } else if (work instanceof ModelGraph.Affine affine) {
      kind = 'a';
      List<List<Double>> own = List.of(affine.thresholds(), affine.weights());
      List<?> key = List.of(own, step.float32());
      numbers = layers.putIfAbsent(key, layers.size()) == null ? own : List.of();
      integers = List.of(requireNonNull(layers.get(key)));
    }
    out.writeChar(kind);
    out.writeInt(step.width());
    integers(work.sources(), out);
    integers(integers, out);
    out.writeBoolean(step.float32());
    out.writeInt(numbers.stream().mapToInt(List::size).sum());
    for (List<Double> values : numbers) {
      for (double value : values) {
        if (step.float32()) {
          out.writeFloat((float) value);
        } else {
          out.writeDouble(value);
        }
      }
    }
  }

  /** Returns the number of the formula's method. */
  private static int formula(ModelGraph.Apply apply, List<String> formulas) {
    String body =
        numbered(apply.variables().size(), i -> "  double a" + i + " = a[" + i + "];\n")
            + new Statements(
                    "double",
                    operator ->
                        (operator == Operator.ERF ? "" : "Math.")
                            + operator.name().toLowerCase(Locale.ROOT),
                    Double::toString)
                .body(apply);
    if (!formulas.contains(body)) {
      formulas.add(body);
    }
    return formulas.indexOf(body);
  }

  private static void texts(Collection<String> texts, DataOutputStream out) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private static void integers(Collection<Integer> values, DataOutputStream out)
      throws IOException {
    out.writeInt(values.size());
    for (int value : values) {
      out.writeInt(value);
    }
  }

  /** Makes the exporter from its options. */
  public static final class Factory extends PluginFactory<Exporter, JavaExporter> {
    public Factory() {
      super(NAME, "One Java class that needs only the JDK", Exporter.class, JavaExporter.class);
    }

    @Override
    public Exporter create(JavaExporter options) {
      return options;
    }
  }
}
