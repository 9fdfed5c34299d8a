package dev.backprop.core.internal.plugin;

import dev.backprop.api.Loss;
import dev.backprop.api.TransferFunction;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** Checks a plugin's hand-written slopes against finite differences. */
public final class Slopes {
  private static final double STEP = 1e-5;
  private static final double TOLERANCE = 1e-3;

  /** Irregular, so that few points land on a kink or on a zero of the error. */
  private static final double[] NETS = {
    0.53, -0.71, 1.37, -1.19, 0.11, -0.23, 2.41, -2.67, 3.89, -4.31, 6.73, -7.57, 0.029, -0.017
  };

  private static final double[] PROBABILITIES = {0.31, 0.77, 0.053, 0.94};

  private Slopes() {}

  /** The first point at which the function is not finite or its derivative is wrong. */
  public static Optional<String> faultOf(TransferFunction function) {
    return faultOf(function, NETS);
  }

  /** As {@link #faultOf(TransferFunction)}, among the given nets. */
  public static Optional<String> faultOf(TransferFunction function, double[] nets) {
    return nonFinite(function, nets)
        .or(() ->
            DoubleStream.of(nets)
                .filter(x -> !function.hasSurrogateDerivative())
                .boxed()
                .flatMap(x ->
                    mismatch(function::apply, x, function.derivative(x))
                        .map(fault ->
                            "its derivative is wrong: at x = "
                                + x
                                + " "
                                + fault
                                + ". derivative(x) takes the net, not the output; if it"
                                + " differs on purpose, override"
                                + " hasSurrogateDerivative")
                        .stream())
                .findFirst());
  }

  /** The first of the nets at which the output or the slope is not finite. */
  public static Optional<String> nonFinite(TransferFunction function, double[] nets) {
    return DoubleStream.of(nets)
        .filter(
            x -> !Double.isFinite(function.apply(x)) || !Double.isFinite(function.derivative(x)))
        .mapToObj(x ->
            "at x = "
                + x
                + " it gives "
                + function.apply(x)
                + " with a slope of "
                + function.derivative(x)
                + "; both must be finite for every net")
        .findFirst();
  }

  /**
   * The first point at which the gradient, or a claim to be a likelihood, is wrong, among outputs
   * and targets from 0 to 1.
   */
  public static Optional<String> faultOf(Loss loss) {
    return gradientFault(loss)
        .or(() -> loss.isLogLikelihood() ? likelihoodFault(loss) : Optional.empty());
  }

  /**
   * The engine computes such a loss itself, from the nets. A class that is not the true one may add
   * nothing.
   */
  private static Optional<String> likelihoodFault(Loss loss) {
    for (double output : PROBABILITIES) {
      for (double target : new double[] {1, 0}) {
        double given = loss.loss(output, target);
        double due = -Math.log(target == 1 ? output : 1 - output);
        if (!(Math.abs(given - due) <= TOLERANCE * due || (target == 0 && given == 0))) {
          return Optional.of(
              String.format(
                  Locale.ROOT,
                  "isLogLikelihood() is true, so cross-entropy would take its place, but at output"
                      + " = %s and target = %s it gives %.6g where minus the logarithm of the"
                      + " probability is %.6g; return false from isLogLikelihood()",
                  output,
                  target,
                  given,
                  due));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<String> gradientFault(Loss loss) {
    for (double output : PROBABILITIES) {
      for (double target : new double[] {0, 1, 0.6}) {
        Optional<String> fault =
            mismatch(y -> loss.loss(y, target), output, loss.gradient(output, target));
        if (fault.isPresent()) {
          return Optional.of(
              "its gradient is wrong: at output = "
                  + output
                  + " and target = "
                  + target
                  + " "
                  + fault.get());
        }
      }
    }
    return Optional.empty();
  }

  /**
   * A slope passes if it lies between the two one-sided ones, which allows for a kink. A wider step
   * gets a second say, for functions that round to float32 inside.
   */
  static Optional<String> mismatch(DoubleUnaryOperator function, double x, double claimed) {
    double value = function.applyAsDouble(x);
    for (double step : new double[] {STEP, 100 * STEP}) {
      double left = (value - function.applyAsDouble(x - step)) / step;
      double right = (function.applyAsDouble(x + step) - value) / step;
      double slack = TOLERANCE * (0.1 + Math.abs(claimed));
      if (claimed >= Math.min(left, right) - slack && claimed <= Math.max(left, right) + slack) {
        return Optional.empty();
      }
    }
    double measured =
        (function.applyAsDouble(x + STEP) - function.applyAsDouble(x - STEP)) / (2 * STEP);
    return Optional.of(
        String.format(
            Locale.ROOT, "it gives %.6g, but finite differences give %.6g", claimed, measured));
  }
}
