package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.Message;
import io.rankgrove.model.scaling.Point;
import java.util.List;

/**
 * The models of an experiment.
 *
 * @param target the point that predictions are for
 * @param ranked by metric, and within each with the worst first
 * @param smallPaths how many were dropped for their share
 */
public record Findings(
    Experiment experiment,
    Point target,
    List<Finding> ranked,
    int smallPaths,
    List<Message> warnings) {}
