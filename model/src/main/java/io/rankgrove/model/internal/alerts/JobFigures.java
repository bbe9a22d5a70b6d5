package io.rankgrove.model.internal.alerts;

import io.rankgrove.model.JobStatus;

/**
 * How a job is doing just now, in a few numbers. One that is not known is NaN.
 *
 * @param imbalance the most work of a rank over the mean
 * @param waitingShare the part of the ranks' time that they wait for each other
 * @param longestCallSeconds for how long a rank has stayed in the call that it is in
 */
public record JobFigures(
    JobStatus status, double imbalance, double waitingShare, double longestCallSeconds) {}
