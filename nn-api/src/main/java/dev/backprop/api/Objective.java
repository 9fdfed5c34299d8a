package dev.backprop.api;

import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A network, its training examples and its loss, as a {@link Trainer} sees them. It is used by one
 * thread, and spreads large jobs over the run's threads by itself.
 *
 * <p>Examples are addressed by their position in the current epoch's order, which the framework
 * shuffles unless the pipeline says otherwise. A method that reads examples ends with an unchecked
 * exception when the run is cancelled; let it pass.
 */
public interface Objective {

  /** The number of training examples. */
  int rows();

  /** The number of parameters, which is the length of every vector. */
  int size();

  /** The parts of every vector, in order. Those that come before any dense layer are the last. */
  List<Block> blocks();

  /** The network's parameters, which rules call {@code w}. */
  Vector parameters();

  /** What {@link #computeGradient} overwrites, which rules call {@code g}. */
  Vector gradient();

  /** A vector for the trainer's own use, which starts as zeros. Rules know it by the same name. */
  Vector state(String name);

  /** The mean loss of all examples. */
  double loss();

  /** Finds the mean loss of all examples, which it returns, and its gradient. */
  double computeGradient();

  /**
   * As {@link #computeGradient()}, for the examples at {@code from} up to {@code to}, exclusive.
   */
  double computeGradient(int from, int to);

  /**
   * Takes the classic step of steepest descent for each example in turn, from {@code from} up to
   * {@code to}, exclusive. Each correction also includes {@code momentum} times the one before it.
   *
   * @return the mean loss of those examples, each taken before its own step
   */
  double descend(int from, int to, double learningRate, double momentum);

  /**
   * Compiles a rule that changes each parameter on its own, into one pass of vector code.
   *
   * <p>The rule has one line {@code name = formula} for each assignment, run in order. A name is a
   * {@link Vector} if it is {@code w}, {@code g} or assigned by the rule. Any other is a number,
   * given by {@link Update#set}. State too small to matter (below 1e-30 in float32 and 1e-290 in
   * float64) is stored as zero, because subnormal numbers are slow.
   *
   * <pre>{@code
   * velocity = momentum * velocity - rate * g
   * w = w + velocity
   * }</pre>
   */
  Update compile(String rule);

  /**
   * Linearises the outputs of all examples around the current parameters, in float64. A trainer
   * that calls this declares {@link Trainer.Need#SQUARED_LOSS}.
   *
   * @param firstLayer only the parameters from this dense layer's first block on take part
   * @throws InputException if there are too many of those parameters
   */
  Curvature curvature(int firstLayer);

  /** The slope of one example's loss with respect to each of the network's encoded inputs. */
  double[] inputGradient(int position);

  /** Shows each example as the last dense layer sees it, for a trainer that solves that layer. */
  void eachExample(ExampleVisitor visitor);

  /** The most epochs that the run will take, which a schedule of learning rates can span. */
  int epochLimit();

  /** Random numbers that depend only on the run's seed and on {@code counter}. */
  RandomGenerator random(long counter);

  /**
   * The normal equations of the errors e = output − target, whose slopes with respect to the last
   * {@link #size} parameters are the Jacobian J. It is valid until the next one is asked for.
   */
  interface Curvature {
    int size();

    /** The number of errors: one for each output of each example. */
    long errors();

    /** An element of JᵀJ. */
    double product(int row, int column);

    /** An element of Jᵀe. */
    double slope(int parameter);
  }

  /** Receives examples. The arrays belong to the caller, who reuses them. */
  @FunctionalInterface
  interface ExampleVisitor {
    /** The inputs are the outputs of the last hidden layer, and the weight is 1 by default. */
    void accept(double[] inputs, double[] targets, double weight);
  }

  /** One value for each parameter, held in the run's precision. */
  interface Vector {
    /** Returns a copy of the values. */
    double[] read();

    /** Overwrites the values from an array of {@link Objective#size} numbers. */
    void write(double[] values);
  }

  /** A compiled rule. */
  interface Update {
    /** Gives one of the rule's numbers its value from now on. */
    void set(String name, double value);

    /** Runs the rule on every parameter. */
    void apply();

    /** Runs the rule on the parameters that have this role. */
    void apply(Role role);
  }

  /** What a parameter is for. */
  enum Role {
    /** A weight. Within a block they are in [from][to] order. */
    WEIGHTS,
    /** A unit's threshold K, where net = Σ W·X − K. */
    THRESHOLDS,
    /** Any other parameter, such as a learnt constant of an activation, or the gain of a norm. */
    CONSTANTS
  }

  /**
   * One parameter of the network, as a part of every vector.
   *
   * @param layer the dense layer that it belongs to or follows, counted from 0
   * @param name unique in the network, such as {@code dense1.weights} or {@code dense1.gain}
   * @param shape for weights, the numbers of inputs and of units; otherwise its length
   */
  record Block(int layer, Role role, int offset, String name, List<Integer> shape) {
    public Block {
      shape = List.copyOf(shape);
    }

    /** The number of its values. */
    public int length() {
      // A trainer may ask at every step of a loop over the parameters.
      int length = 1;
      for (int axis = 0; axis < shape.size(); axis++) {
        length *= shape.get(axis);
      }
      return length;
    }
  }
}
