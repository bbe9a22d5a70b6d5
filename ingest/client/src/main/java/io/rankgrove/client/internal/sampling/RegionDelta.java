package io.rankgrove.client.internal.sampling;

import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a thread's regions have gained between two flushes, by exact times.
 *
 * @param regions by node; null for one that only stands for the path of another thread
 */
public record RegionDelta(
    Shape shape,
    List<@Nullable SampledRegion> regions,
    MetricColumn inclusive,
    double[] exclusive,
    int openNode) {}
