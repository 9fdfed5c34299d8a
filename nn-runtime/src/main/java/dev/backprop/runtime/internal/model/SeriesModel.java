package dev.backprop.runtime.internal.model;

import dev.backprop.runtime.internal.series.Forecaster;
import java.util.Optional;

/**
 * The part of a model that is about its series.
 *
 * @param multiples closed-loop errors on validation rows, as multiples of the spreads
 */
public record SeriesModel(Forecaster forecaster, Optional<Calibration> multiples) {}
