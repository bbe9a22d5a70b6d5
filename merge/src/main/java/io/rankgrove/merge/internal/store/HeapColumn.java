package io.rankgrove.merge.internal.store;

import io.rankgrove.model.Layer;
import io.rankgrove.model.internal.tree.Cells;
import java.util.List;

/** One metric of a layer on the heap, as a snapshot holds it: its blocks, ascending. */
public record HeapColumn(Layer layer, int metricId, List<Cells> blocks) {}
