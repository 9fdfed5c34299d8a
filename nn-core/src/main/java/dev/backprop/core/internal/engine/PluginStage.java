package dev.backprop.core.internal.engine;

import dev.backprop.api.Loss;
import dev.backprop.api.Plugin;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.internal.codegen.Code;
import dev.backprop.core.internal.codegen.Real;
import java.util.List;
import java.util.function.Function;

/**
 * Calls a plugin's own methods for every element. Each plugin class gets its own copy of the loop,
 * so the JIT sees one receiver there and inlines it.
 *
 * @param owner the interface that declares the methods
 * @param implementation tells plugin classes apart, without keeping them loaded
 * @param results the signal that each method's result goes to
 */
record PluginStage(
    Class<?> owner, String implementation, List<Signal> arguments, List<Result> results)
    implements Stage {
  record Result(String method, Signal signal) {}

  static PluginStage activation(TransferFunction function, boolean training) {
    Result output = new Result("apply", Signal.OUTPUT);
    return new PluginStage(
        TransferFunction.class,
        identity(function),
        List.of(Signal.NET),
        training ? List.of(output, new Result("derivative", Signal.SLOPE)) : List.of(output));
  }

  static PluginStage loss(Loss loss) {
    return new PluginStage(
        Loss.class,
        identity(loss),
        List.of(Signal.OUTPUT, Signal.TARGET),
        List.of(new Result("loss", Signal.LOSS), new Result("gradient", Signal.DELTA)));
  }

  private static String identity(Plugin plugin) {
    return plugin.getClass().getName() + "@" + System.identityHashCode(plugin.getClass());
  }

  @Override
  public String key() {
    return owner.getSimpleName() + " " + implementation + " " + results.size();
  }

  @Override
  public int cost() {
    return 0;
  }

  @Override
  public void emit(Code vector, Site site) {
    Code code = vector.scalar();
    int slot = owner == Loss.class ? site.lossSlot() : site.functionSlot();
    List<Function<List<Real>, Real>> methods =
        results.stream().map(result -> code.method(slot, owner, result.method())).toList();
    code.eachVector(
        site.count(),
        i -> {
          List<Real> values =
              arguments.stream().map(signal -> code.let(site.of(signal).at(i).load(code))).toList();
          for (int index = 0; index < methods.size(); index++) {
            site.of(results.get(index).signal()).at(i).store(methods.get(index).apply(values));
          }
        });
  }
}
