package dev.backprop.core;

import java.util.Optional;

/**
 * Whether a plugin keeps one rule of its kind's contract.
 *
 * @param breach what went wrong, with the values that show it; empty if the rule is kept
 */
public record ContractResult(String rule, Optional<String> breach) {}
