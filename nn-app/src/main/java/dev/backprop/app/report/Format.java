package dev.backprop.app.report;

import static java.util.stream.Collectors.joining;

import dev.backprop.api.Task;
import dev.backprop.core.Model;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** How values and models are spelt for people, the same in every locale. */
public final class Format {
  private Format() {}

  /** Four significant digits. */
  public static String number(double value) {
    return number(value, 4);
  }

  public static String number(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "undefined" : Double.toString(value);
    }
    BigDecimal rounded = new BigDecimal(value).round(new MathContext(digits)).stripTrailingZeros();
    boolean everyday = value == 0 || (Math.abs(value) >= 1e-5 && Math.abs(value) < 1e12);
    return everyday
        ? rounded.toPlainString()
        : String.format(Locale.ROOT, "%." + (rounded.precision() - 1) + "e", value);
  }

  /** A number for a table, with a dash for none. */
  public static String figure(double value, int digits) {
    return Double.isNaN(value) ? "-" : number(value, digits);
  }

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** The first few items of a list. */
  public static String some(List<String> items) {
    int shown = 8;
    return items.stream().limit(shown).collect(joining(", "))
        + (items.size() > shown ? " and " + (items.size() - shown) + " more" : "");
  }

  public static String task(Model model) {
    return of(model.task())
        + " of "
        + some(
            model.targets().stream()
                .map(target ->
                    target
                        + (model.task() == Task.REGRESSION
                            ? ""
                            : " (" + model.classes(target).size() + " classes)"))
                .toList());
  }

  /**
   * The sizes of dense layers that may lie side by side would mislead, so listed layers go by name.
   */
  public static String network(Model model) {
    Map<?, ?> member =
        model.pipeline().get("blend") instanceof List<?> blend
            ? (Map<?, ?>) blend.get(0)
            : model.pipeline();
    Map<?, ?> network = member.get("network") instanceof Map<?, ?> keys ? keys : Map.of();
    Function<Object, String> name =
        choice ->
            String.valueOf(choice instanceof Map<?, ?> options ? options.get("type") : choice);
    return (model.networks() > 1 ? "a blend of " + model.networks() + ", the first " : "")
        + (network.get("layers") instanceof List<?> layers && !layers.isEmpty()
            ? "of the layers " + some(layers.stream().map(name).toList())
            : model.shape().stream().map(String::valueOf).collect(joining("-"))
                + ", "
                + String.join(", ", model.functions()))
        + (network.containsKey("head") ? ", with the head " + name.apply(network.get("head")) : "");
  }
}
