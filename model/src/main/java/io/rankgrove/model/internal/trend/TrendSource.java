package io.rankgrove.model.internal.trend;

import io.rankgrove.model.scaling.internal.ScalingRun;

/**
 * A run of a series that is yet to be read.
 *
 * @param label a job's name, or a file's path below what all the series' files share
 * @param modifiedMs when its files were last written, since the epoch; 0 if that is unknown
 */
public record TrendSource(ScalingRun run, String label, long modifiedMs) {}
