package dev.backprop.core.internal.encoding;

import dev.backprop.api.Column;
import dev.backprop.core.internal.data.Labels;

/**
 * A column that a model was trained on.
 *
 * @param labels for a text column, those seen in training, commonest first
 * @param used false if it has no effect, and so need not be supplied
 */
public record InputColumn(Column column, Labels labels, boolean used) {}
