package dev.backprop.core.internal.contract;

import static dev.backprop.core.internal.contract.Rules.require;
import static dev.backprop.core.internal.contract.Rules.requireNone;

import dev.backprop.api.Range;
import dev.backprop.api.TransferFunction;
import dev.backprop.core.internal.plugin.Slopes;
import java.util.Random;
import java.util.stream.DoubleStream;

/** What {@link TransferFunction} promises. */
final class ActivationContract {
  private static final double[] EXTREMES =
      DoubleStream.of(0, 1e-300, 1e-12, 1, 40, 100, 400, 750, 1000, 1e6, 1e15)
          .flatMap(x -> DoubleStream.of(x, -x))
          .toArray();

  private ActivationContract() {}

  static void check(TransferFunction function, Rules rules) {
    double[] nets = nets(0);
    rules.check(
        "has the right derivative",
        () -> {
          requireNone(Slopes.faultOf(function));
          requireNone(Slopes.faultOf(function, nets));
        });
    rules.check("is finite at extremes", () -> requireNone(Slopes.nonFinite(function, EXTREMES)));
    rules.check(
        "stays within its range",
        () -> {
          Range range = function.range();
          for (double x : nets) {
            double y = function.apply(x);
            double slack = 0.01 * (1 + Math.abs(y));
            require(
                !(y < range.low() - slack || y > range.high() + slack),
                () ->
                    "at x = "
                        + x
                        + " it gives "
                        + y
                        + ", outside its range of "
                        + range.low()
                        + " to "
                        + range.high());
          }
          require(
              function.gain() > 0 && Double.isFinite(function.gain()),
              () -> "its gain is " + function.gain() + "; it must be a positive number");
        });
    function
        .formula()
        .ifPresent(formula ->
            rules.check(
                "agrees with its formula",
                () -> {
                  for (double x : nets) {
                    double stated =
                        formula.evaluate(name ->
                            name.equals("x")
                                ? x
                                : function.learnt().getOrDefault(name, Double.NaN));
                    require(
                        Math.abs(stated - function.apply(x)) <= 1e-6 * (1 + Math.abs(stated)),
                        () ->
                            "at x = "
                                + x
                                + " apply gives "
                                + function.apply(x)
                                + ", but the formula gives "
                                + stated);
                  }
                }));
    rules.checkRepeatable(
        "outputs",
        20,
        seed ->
            DoubleStream.of(nets(seed))
                .flatMap(x -> DoubleStream.of(function.apply(x), function.derivative(x)))
                .toArray());
  }

  /** Most lie where training spends its time. */
  private static double[] nets(int seed) {
    Random random = new Random(seed);
    return DoubleStream.generate(() -> random.nextGaussian() * (random.nextInt(4) == 0 ? 10 : 2))
        .limit(2000)
        .toArray();
  }
}
