package io.rankgrove.model.internal.assemble;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The column that a view is about.
 *
 * @param exclusive its exclusive form, which may be itself; null if there is none that adds up
 * @param inclusive likewise
 */
public record MetricChoice(
    Measure chosen,
    @Nullable Measure exclusive,
    @Nullable Measure inclusive,
    List<String> warnings) {}
