package dev.backprop.api;

/** Why a run ended. */
public enum StopReason {
  /** It reached the epoch limit. */
  EPOCHS,
  /** The training error fell below the goal. */
  ERROR,
  /** The training loss no longer fell noticeably. */
  CONVERGENCE,
  /** The validation loss had not improved for too long. */
  PATIENCE,
  /** The program cancelled it. */
  CANCELLED
}
